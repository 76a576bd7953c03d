package calling

import (
	"slices"

	"github.com/purport/purport/internal/language/calls"
)

// mostCuts bounds the parts that are tried, which are about half its square.
const mostCuts = 9

// cutCost returns how much more familiar two parts must be together than their whole. It
// is high where single commands often have such a cut.
func (c *Caller) cutCost(s *calls.Sentence, cut calls.Cut) float32 {
	return min(0.35+3*c.box.Usual(s, cut), 0.95)
}

// commands cuts a sentence into the parts that are most like whole examples, and returns
// the meanings of each.
func (c *Caller) commands(w Witness, s *calls.Sentence, wanted int) (choices [][]Command) {
	cuts := s.Cuts()
	cuts = slices.Concat([]calls.Cut{{}}, cuts[:min(len(cuts), mostCuts)], []calls.Cut{{End: len(s.Tokens)}})
	type span struct{ from, to int } // of cuts
	numbers := map[span]int{}
	var parts []*calls.Sentence
	for to := range cuts {
		for from := range to {
			numbers[span{from, to}], parts = len(parts), append(parts, s.Part(cuts[from].Start, cuts[to].End))
		}
	}
	votes := w.Heads(parts...)
	meanings := make([][]Command, len(parts))
	mean := func(at span) []Command {
		i := numbers[at]
		if meanings[i] == nil {
			meanings[i] = c.command(w, parts[i], votes[i], wanted)
			for k := range meanings[i] {
				meanings[i][k].First = cuts[at.from].Start
			}
		}
		return meanings[i]
	}
	// The best way to cut the words up to each cut.
	scores, ways := make([]float32, len(cuts)), make([][]span, len(cuts))
	for to := range cuts {
		for from := range to {
			own := votes[numbers[span{from, to}]]
			head := c.heads(own)[0]
			score := scores[from] + min(own[head], 1)
			if from > 0 {
				score -= c.cutCost(s, cuts[from])
			}
			if from > 0 && (head == calls.NoTool || cuts[to].End-cuts[from].Start < 2 || ways[to] != nil && score <= scores[to]) {
				continue
			}
			// Parts of one command often look like its tool, but fill different slots.
			if from > 0 {
				before := mean(ways[from][len(ways[from])-1])[0]
				if before.Head == calls.NoTool || before.Head == head && !clash(before, mean(span{from, to})[0]) {
					continue
				}
			}
			scores[to], ways[to] = score, append(slices.Clip(ways[from]), span{from, to})
		}
	}
	for _, at := range ways[len(cuts)-1] {
		choices = append(choices, mean(at))
	}
	return choices
}

// clash reports whether two commands give different values to a slot that takes one.
func clash(a, b Command) bool {
	return slices.ContainsFunc(a.Fillings, func(f calls.Filling) bool {
		return slices.ContainsFunc(b.Fillings, func(g calls.Filling) bool {
			return f.Slot == g.Slot && (!f.Slot.List || f.Slot.Bare) && f.From < f.To && g.From < g.To && calls.InWords(f.Value.Value) != calls.InWords(g.Value.Value)
		})
	})
}
