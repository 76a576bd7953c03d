package confidence

import "github.com/purport/purport/internal/language/vocab"

// evidence is how a parse departs from the habits.
type evidence struct {
	novelty
	// namePlaces is how many of an unknown phrase's three surroundings are usual for names.
	namePlaces int
	// ignoredName says that the form leaves out a name or number that was found.
	ignoredName bool
	// rivalOrder says that training forms have the same symbols in several orders.
	rivalOrder bool
}

// novelty counts a sentence's words and its pairs of known words. Quoted text may
// be anything, and a taught word is as good as known, so neither is counted.
type novelty struct{ words, unknownWords, pairs, newPairs int }

func (n *novelty) add(p Parse, vocabulary int, seen func(key) bool) {
	previous := true // the start is a known word
	for i := range len(p.Words) + 1 {
		counted, known := true, true
		if i < len(p.Words) {
			w := p.Words[i]
			counted, known = w.Role != Quoted && int(w.ID) < vocabulary, w.ID != vocab.Unknown
			if counted {
				n.words++
			}
			if w.Unknown() {
				n.unknownWords++
			}
		}
		if previous && counted && known {
			if n.pairs++; !seen(p.pair(i)) {
				n.newPairs++
			}
		}
		previous = counted && known
	}
}

func (h *Habits) observe(p Parse) evidence {
	e := evidence{rivalOrder: h.Seen.has(p.bag())}
	e.add(p, h.Vocabulary, h.Seen.has)
	for first, last := range p.phrases(Word.Unknown) {
		if w := p.Words[first]; w.Unknown() {
			usual := 0
			for _, k := range p.surroundings(first, last) {
				if h.Seen.has(k) {
					usual++
				}
			}
			e.namePlaces = max(e.namePlaces, usual)
		} else if w.Role == Ignored {
			e.ignoredName = true
		}
	}
	return e
}
