// Package corpus holds training examples as the parts of a pipeline learn from them.
package corpus

import (
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/text"
)

// Sample is an example, cut into tokens and symbols.
type Sample struct {
	Text    string
	Tokens  []text.Token
	Symbols []string
	Places  []notation.Place
	// Dates has the sentence's dates and times as names, if the forms have such.
	Dates []*data.Lexicon
}

// Slot returns where symbol i stands.
func (s Sample) Slot(i int) notation.Slot { return notation.SlotAt(s.Symbols, s.Places, i) }

// HasWord reports whether the sentence has a normalised word.
func (s Sample) HasWord(word string) bool {
	return slices.ContainsFunc(s.Tokens, func(t text.Token) bool { return t.Word == word })
}

// Locate returns the bytes of the sentence that hold the words in a row.
func (s Sample) Locate(words []string) (start, end int, ok bool) {
	for i := 0; len(words) > 0 && i+len(words) <= len(s.Tokens); i++ {
		if text.StartsWith(s.Tokens[i:], words...) {
			return s.Tokens[i].Start, s.Tokens[i+len(words)-1].End, true
		}
	}
	return 0, 0, false
}

// Thinned returns evenly spaced samples, few enough to count all their phrases.
func Thinned(samples []Sample) []Sample {
	const most = 20000
	if len(samples) <= most {
		return samples
	}
	kept := make([]Sample, most)
	for i := range kept {
		kept[i] = samples[i*len(samples)/most]
	}
	return kept
}
