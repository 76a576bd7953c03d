package calling

import (
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

// phrases embeds runs of one sentence's words, each once.
type phrases struct {
	witness  Witness
	sentence *calls.Sentence
	vectors  map[[2]int][]float32
}

func newPhrases(w Witness, s *calls.Sentence) *phrases { return &phrases{w, s, map[[2]int][]float32{}} }

// need embeds together those that are new.
func (p *phrases) need(spans ...[2]int) {
	var texts []string
	spans = slices.DeleteFunc(slices.Clone(spans), func(span [2]int) bool { return p.vectors[span] != nil })
	for _, span := range spans {
		texts = append(texts, p.sentence.Typed(span[0], span[1]))
	}
	for i, vector := range p.witness.Embed(texts) {
		p.vectors[spans[i]] = vector
	}
}

// scarce reports whether a slot has so few examples that its description has much to add.
func (x *search) scarce(slot *schema.Slot) bool {
	const enough = 30
	return x.box.Seen[x.tool.Name].Values[slot.Name] < enough
}

// novel reports whether that is also worth a pass of the encoder. In a tool with many examples,
// a slot that has only a few is rare rather than unknown.
func (x *search) novel(slot *schema.Slot) bool {
	seen := x.box.Seen[x.tool.Name]
	const many = 40
	return x.scarce(slot) && (seen.Examples < many || seen.Values[slot.Name] < halfSeen)
}

// cue is how much better the words round a mention suit a slot than its rivals of the same type.
func (x *search) cue(slot *schema.Slot, m calls.Mention) (cue float32) {
	rivals := slices.DeleteFunc(slices.Clone(x.tool.Slots), func(other *schema.Slot) bool { return other.Type != slot.Type })
	if len(rivals) == 1 || slot.Type == schema.Boolean {
		return 0
	}
	context := [2]int{max(0, m.From-3), min(len(x.sentence.Tokens), m.To+1)}
	var meaning []float32
	if x.novel(slot) {
		x.phrases.need(context)
		meaning = x.phrases.vectors[context]
	}
	suits := func(s *schema.Slot) (suits float32) {
		name := strings.Fields(text.InWords(s.Name))
		for _, beside := range []int{m.From - 1, m.To} {
			if beside >= 0 && beside < len(x.sentence.Tokens) && (beside < m.From || s.Type == schema.Number) && slices.Contains(name, x.sentence.Tokens[beside].Word) {
				suits += 0.2
			}
		}
		// With nothing else to go by, the first slot that is required comes first.
		if suits -= 0.02 * float32(slices.Index(rivals, s)); s.Required {
			suits += 0.03
		}
		return suits + cosine(meaning, x.meanings[s])
	}
	for _, rival := range rivals {
		cue -= suits(rival) / float32(len(rivals))
	}
	return cue + suits(slot)
}

// Words mean a value from a cosine of senseFloor on, if that leads the other values' by leadNeeded.
const senseFloor, senseSlope, leadNeeded = 0.55, 3, 0.15

// bySense returns the words and pairs of words that mean about the same as one of a slot's
// values, or that votes give to it.
func (x *search) bySense(slot *schema.Slot, ballots []ballot) (found []calls.Mention) {
	if slot.Values == nil || x.glossary == nil {
		return nil
	}
	var spans [][2]int
	for from, token := range x.sentence.Tokens {
		for to := from + 1; to <= min(from+2, len(ballots)) && !calls.IsFunctionWord(token.Word) && !calls.IsFunctionWord(x.sentence.Tokens[to-1].Word); to++ {
			spans = append(spans, [2]int{from, to})
		}
	}
	x.phrases.need(spans...)
	var nearest calls.Mention
	for _, span := range spans {
		m := calls.Mention{From: span[0], To: span[1], Strength: -1}
		var mean float32
		for _, value := range slot.Values {
			near := cosine(x.phrases.vectors[span], x.glossary[valueGloss(slot, value)])
			if mean += near / float32(len(slot.Values)); near > m.Strength {
				m.Values, m.Strength = []any{value}, near
			}
		}
		if m.Values == nil {
			continue
		}
		// Words that are as near to all values, as "flights" to airlines, choose none.
		if n := float32(len(slot.Values)); slot.Type == schema.Choice && n > 1 {
			lead := (m.Strength - mean) * n / (n - 1) // over the others' mean
			m.Strength += min(0, lead-leadNeeded) * 2
		}
		m.Strength = senseSlope * (m.Strength - senseFloor)
		if m.Strength = min(m.Strength, 0.7); slot.Type == schema.Boolean {
			m.Values = []any{!x.sentence.Negated(m.From)}
		}
		if own, _ := sum(ballots[m.From:m.To]); own > 0.3*float32(m.To-m.From) {
			found = append(found, m)
		} else if nearest.Values == nil || m.Strength > nearest.Strength {
			nearest = m
		}
	}
	if nearest.Values != nil {
		found = append(found, nearest)
	}
	return found
}

// A guess gains guessBase, guessCap for capitals, and guessCos times its cosine with the
// slot. The rest of a sentence, as a query or the like, starts from guessProse.
const guessBase, guessCap, guessCos, guessProse = -0.35, 0.35, 1.5, 0.6

// guessTexts scores the runs of words that could be a text, with no example to go by:
// those with capitals, and those between function words.
func (x *search) guessTexts(slot *schema.Slot) map[[2]int]float32 {
	s, guesses := x.sentence, map[[2]int]float32{}
	if !x.scarce(slot) && x.expected[slot] == 0 {
		return nil
	}
	var spans [][2]int
	runs := func(score float32, holds func(word int) bool) {
		for from := 0; from < len(s.Tokens); from++ {
			to := from
			for to < len(s.Tokens) && holds(to) && (to == from || !s.Stops(to) && (!slot.List || !s.Pauses(to))) {
				to++
			}
			if span := [2]int{from, to}; to > from {
				if _, known := guesses[span]; !known {
					guesses[span], spans = guessBase+score, append(spans, span)
				}
				from = to - 1
			}
		}
	}
	content := func(word int) bool { return !calls.IsFunctionWord(s.Tokens[word].Word) && !x.typed(word) }
	named := func(word int) bool {
		return !x.typed(word) && (s.Capitalised(word) || s.HasCapital(word) && content(word) && x.expected[slot] > 0 && !x.describes(s.Tokens[word].Word))
	}
	// A name may start with a number, and have small words inside.
	runs(guessCap, func(word int) bool {
		typed, inside := s.Tokens[word].Word, s.Capitalised(word+1) && named(word+1) && !x.typed(word)
		return named(word) || inside && (unicode.IsDigit(rune(typed[0])) || calls.JoinsNames(typed) && word > 0 && named(word-1))
	})
	runs(guessCap, named)
	runs(0, func(word int) bool { return content(word) && !x.describes(s.Tokens[word].Word) })
	// Whoever types capitals gives names theirs, and a verb comes after "to" more often than a name.
	capitals := slices.ContainsFunc(spans, func(span [2]int) bool { return s.Capitalised(span[0]) })
	spans = slices.DeleteFunc(spans, func(span [2]int) bool {
		if guesses[span] == guessBase && !capitals && x.isListed(slot, span[0]) {
			guesses[span] += guessCap
		}
		plain := guesses[span] == guessBase && x.expected[slot] == 0
		unlikely := plain && (capitals || !s.Introduces(span[0]) || s.Tokens[span[0]-1].Word == "to" && s.HasCapital(0))
		if unlikely {
			delete(guesses, span)
		}
		return unlikely
	})
	if prose := [2]int{s.ProseStart(slot), len(s.Tokens)}; prose[0] > 0 {
		spans = append(slices.DeleteFunc(spans, func(span [2]int) bool { return span == prose }), prose)
		guesses[prose] = guessProse
	}
	embedded := x.glossary != nil && (x.novel(slot) || x.expected[slot] > 0)
	if embedded {
		x.phrases.need(spans...)
	}
	for _, span := range spans {
		if embedded {
			guesses[span] += guessCos * cosine(x.phrases.vectors[span], x.meanings[slot])
		}
		if !embedded || x.expected[slot] > 0 {
			guesses[span] += 0.2
		}
	}
	return guesses
}

// isListed reports whether a list's text could start at a word: after the first word of
// the tool's name, as in "add milk", or after another.
func (x *search) isListed(slot *schema.Slot, word int) bool {
	verb, _, _ := strings.Cut(text.InWords(x.tool.Name), " ")
	lead := x.sentence.Lead(word)
	return slot.List && word > 0 && (lead == verb || lead == "and" || x.sentence.Pauses(word))
}

// typed reports whether a word surely gives a value to a slot that takes no text.
func (x *search) typed(word int) bool {
	if x.taken == nil {
		x.taken = make([]bool, len(x.sentence.Tokens))
		for _, slot := range append(slices.Clip(x.tool.Slots), &schema.Slot{Type: schema.Date}) {
			for _, m := range x.sentence.Mentions(slot) {
				for i := m.From; i < m.To && m.Strength >= 0.8 && slot.Type != schema.Text; i++ {
					x.taken[i] = true
				}
			}
		}
	}
	return x.taken[word]
}

// describes reports whether a word is one with which the tool itself is described.
func (x *search) describes(word string) bool {
	if x.description == nil {
		x.description = text.Words(strings.Join(calls.Descriptions(x.tool), " "))
		for _, slot := range x.tool.Slots {
			x.description = append(x.description, strings.Fields(text.InWords(slot.Name))...)
		}
	}
	return slices.ContainsFunc(x.description, func(own string) bool { return own == word || calls.Alike(own, word) })
}
