package induce

import (
	"cmp"
	"slices"

	"github.com/purport/purport/internal/lesson/rewrite"
)

// What a candidate gains in one use, in nats, beside the change in fluency.
const (
	// wordReward offsets the preference of any language model for fewer words.
	wordReward = 2
	// sharedReward is for each further word of the known side that the sentence has.
	sharedReward = 2
	// exactReward is for becoming the known side, word for word.
	exactReward = 8
	// nameReward is for supplying a name that the meaning needs.
	nameReward = 20
)

// cost is paid once for a rule with so many words on its two sides, so that a longer
// or stranger one needs more evidence.
func cost(from, to int) float64 {
	const perWord, forDeleting = 3, 8
	if to == 0 {
		return float64(perWord*(from-1) + forDeleting)
	}
	return float64(perWord * (from - 1 + to))
}

// A candidate is a phrase rule, and how plausible it is before the network is asked.
type candidate struct {
	finding
	at    span    // what it replaces in the first use
	prior float64 // the mean over the uses
}

// A wording is what a phrase may be replaced by.
type wording struct {
	text  string
	units []rewrite.Unit
	ids   []int32
}

// A setting is a phrase in one use.
type setting struct {
	*use
	places []span
	// lacking has the known side's units that the rest of the sentence does not.
	lacking, missing []rewrite.Unit
	// If isExact, these would make it the known side.
	exact      string
	exactUnits []rewrite.Unit
	isExact    bool
}

// propose returns the rules that would replace the target of the uses, alone or
// with words that stand beside it in all of them, the most plausible first.
func (l *learner) propose(uses []use) (candidates []candidate) {
	first, common := uses[0], l.knownWordings(uses)
	for left := range min(maxContext+1, first.at.From) + 1 {
		for right := range min(maxContext+1, len(first.sentence.Units)-first.at.To) + 1 {
			at := span{From: first.at.From - left, To: first.at.To + right}
			if at.Len() > maxPhrase || !canBePhrase(first.sentence, first.Known, at) {
				continue
			}
			key, units := first.sentence.Key(at), first.sentence.In(at)
			settings := l.settingsOf(key, uses)
			if settings == nil {
				continue
			}
			before := l.plausibility(l.wordingOf("", units), settings)
			for _, w := range l.wordings(common, settings) {
				if l.overreaches(first.analysis, units, w.units, len(uses)) {
					continue
				}
				gain := l.plausibility(w, settings) - before - cost(len(units), len(w.units))
				candidates = append(candidates, candidate{phrase(first.sentence, at, w.text, w.units), at, gain / float64(len(uses))})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.prior, a.prior) })
	return candidates
}

// settingsOf returns nil unless the phrase is in every use.
func (l *learner) settingsOf(key string, uses []use) []setting {
	rule, settings := rewrite.Phrase(key, ""), make([]setting, len(uses))
	for i := range uses {
		u := &uses[i]
		s := setting{use: u, places: rule.Find(u.sentence), missing: u.missing(u.sentence)}
		if s.places == nil {
			return nil
		}
		rest := slices.Clone(u.sentence.Units)
		for _, place := range slices.Backward(s.places) {
			rest = slices.Delete(rest, place.From, place.To)
		}
		s.lacking = slices.DeleteFunc(slices.Clone(u.Known.Units), func(k rewrite.Unit) bool { return has(rest, k) })
		// To give the known side, each place must take an equal share of what it has more.
		from, more := s.places[0].From, len(u.Known.Units)-len(rest)
		if to := from + more/len(s.places); more >= 0 && to <= len(u.Known.Units) && to-from <= maxPhrase {
			replaced := slices.Clone(u.sentence.Units)
			for _, place := range slices.Backward(s.places) {
				replaced = slices.Replace(replaced, place.From, place.To, u.Known.Units[from:to]...)
			}
			s.exact, s.isExact = u.Known.Typed(span{From: from, To: to}), slices.EqualFunc(replaced, u.Known.Units, rewrite.Unit.Same)
			s.exactUnits = u.Known.Units[from:to]
		}
		settings[i] = s
	}
	return settings
}

// knownWordings returns nothing at all, and each run of up to three words of the
// known sides.
func (l *learner) knownWordings(uses []use) []wording {
	wordings, seen := []wording{{}}, map[string]bool{}
	for _, u := range uses {
		for from := range u.Known.Units {
			for to := from + 1; to <= min(from+3, len(u.Known.Units)) && !u.Known.Units[to-1].IsName(); to++ {
				if at := (span{From: from, To: to}); !seen[u.Known.Key(at)] {
					seen[u.Known.Key(at)] = true
					wordings = append(wordings, l.wordingOf(u.Known.Typed(at), u.Known.In(at)))
				}
			}
		}
	}
	return wordings
}

func (l *learner) wordingOf(text string, units []rewrite.Unit) wording {
	ids := make([]int32, len(units))
	for i, u := range units {
		ids[i] = l.Corpus.id(u)
	}
	return wording{text, units, ids}
}

// wordings adds to the common ones those that suit a phrase's own places: what
// makes a pair exact, a missing name, and the words that training has there.
func (l *learner) wordings(common []wording, settings []setting) []wording {
	all := slices.Clip(common)
	add := func(text string, units ...rewrite.Unit) {
		if !slices.ContainsFunc(all, func(w wording) bool { return w.text == text }) {
			all = append(all, l.wordingOf(text, units))
		}
	}
	for _, s := range settings {
		place := s.places[0]
		left, right := l.Corpus.idAt(s.sentence, place.From-1), l.Corpus.idAt(s.sentence, place.To)
		if s.isExact {
			add(s.exact, s.exactUnits...)
		}
		for _, name := range s.missing {
			if id := l.Corpus.id(name); (l.Corpus.follows(left, id) || l.Corpus.follows(id, right)) && !s.standsForOtherWords(name) {
				add(s.typed(name), name)
			}
		}
		for _, id := range l.Corpus.between(left, right) {
			add(l.Corpus.words[id].typed, rewrite.Unit{Key: l.Corpus.words[id].key})
		}
	}
	return all
}

// standsForOtherWords reports whether the phrase has an evident counterpart on the
// known side which is not the name, as in "kill the lights" for "turn off the hall lights".
func (s *setting) standsForOtherWords(name rewrite.Unit) bool {
	return slices.ContainsFunc(differences(s.sentence, s.Known), func(d Link) bool {
		return d.New == s.places[0] && d.Known.Len() > 0 && !has(s.Known.In(d.Known), name)
	})
}

// plausibility scores a wording in the places of a phrase, summed over the uses.
func (l *learner) plausibility(w wording, settings []setting) (score float64) {
	for i := range settings {
		s := &settings[i]
		for _, place := range s.places {
			score += l.Corpus.fluency(l.Corpus.idAt(s.sentence, place.From-1), w.ids, l.Corpus.idAt(s.sentence, place.To))
			score += wordReward * float64(len(w.units))
		}
		for _, u := range w.units {
			if has(s.missing, u) {
				score += nameReward
			} else if has(s.lacking, u) {
				score += sharedReward
			}
		}
		if s.isExact && slices.EqualFunc(w.units, s.exactUnits, rewrite.Unit.Same) {
			score += exactReward
		}
	}
	return score
}
