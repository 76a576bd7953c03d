package rewrite

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A position says where a rule is in a book.
type position struct{ lesson, rule int }

// An index files each rule under one word without which it cannot match, so that a
// sentence costs no more for the lessons that have nothing to do with it.
type index struct {
	byWord   map[string][]position
	wordless []position
}

func newIndex(lessons [][]Rule) *index {
	counts := map[string]int{}
	for _, rules := range lessons {
		for i := range rules {
			for word := range rules[i].words() {
				counts[word]++
			}
		}
	}
	x := &index{byWord: map[string][]position{}}
	for lesson, rules := range lessons {
		for i := range rules {
			if words := slices.Collect(rules[i].words()); words == nil {
				x.wordless = append(x.wordless, position{lesson, i})
			} else {
				rarest := slices.MinFunc(words, func(a, b string) int { return counts[a] - counts[b] })
				x.byWord[rarest] = append(x.byWord[rarest], position{lesson, i})
			}
		}
	}
	return x
}

// words yields what a sentence's keys must hold for the rule to match.
func (r *Rule) words() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, part := range r.From {
			for word := range strings.FieldsSeq(part.Text) {
				if !yield(word) {
					return
				}
			}
		}
	}
}

// candidates returns the rules that may match a sentence, in the order in which they apply.
func (x *index) candidates(s Sentence) []position {
	found := slices.Clone(x.wordless)
	for _, u := range s.Units {
		for word := range strings.FieldsSeq(u.Key) {
			found = append(found, x.byWord[word]...)
		}
	}
	slices.SortFunc(found, func(a, b position) int { return cmp.Or(b.lesson-a.lesson, a.rule-b.rule) })
	return slices.Compact(found)
}
