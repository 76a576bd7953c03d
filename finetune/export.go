package finetune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/text"
)

// A Tally counts what many users have taught, as examples for the next training. The zero
// value has none.
type Tally struct {
	places   map[[2]string]int
	examples []Tallied
}

// A Tallied example is one that some users taught.
type Tallied struct {
	Example
	Users int `json:"users"`
}

// Add counts one user's lessons. A pair is its new sentence with the form that it was understood
// as. Of a sentence that was taught again only the latest counts, and no lesson with a problem does.
func (t *Tally) Add(l *Lessons) {
	if t.places == nil {
		t.places = map[[2]string]int{}
	}
	counted := map[string]bool{}
	for _, e := range slices.Backward(l.orEmpty().entries) {
		if e.Problem != "" {
			continue
		}
		examples := slices.Clone(e.Examples)
		for i, pair := range e.Pairs {
			if examples = append(examples, Example{Sentence: pair.New, Form: e.Forms[i]}); e.Kept != nil {
				examples[i].Now = e.Kept[i].Now
			}
		}
		for _, x := range slices.Backward(examples) {
			key := [2]string{strings.Join(text.Words(x.Sentence), " "), x.Form}
			if counted[key[0]] && x.Pending == nil {
				continue
			}
			if _, known := t.places[key]; !known {
				t.places[key], t.examples = len(t.examples), append(t.examples, Tallied{Example: x})
			}
			counted[key[0]] = true
			t.examples[t.places[key]].Users++
		}
	}
}

// Examples returns them, those of the most users first.
func (t *Tally) Examples() []Tallied {
	return slices.SortedStableFunc(slices.Values(t.examples), func(a, b Tallied) int {
		return cmp.Or(b.Users-a.Users, strings.Compare(a.Sentence, b.Sentence))
	})
}
