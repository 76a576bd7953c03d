// Package lattice finds the names and numbers of a sentence. Its possible mentions
// form a lattice: a path from the first token to the last takes some that do not
// overlap, and leaves the other tokens as words. Its score is the sum of its
// mentions' scores.
package lattice

import (
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/lexicon"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/numeral"
	"github.com/purport/purport/internal/language/text"
)

// Finder is what is known of one data set's constants.
type Finder struct {
	Notation *notation.Notation
	Names    *data.Lexicon
	// Wrappers holds, by type, what forms put around the lexicon's constants.
	Wrappers map[string]string
	Numerals []numeral.Numeral
	Prior    Weights
	// Everyday, if set, reports the words that training has outside names.
	Everyday func(word string) bool
}

// Mention is a run of tokens that may stand for a constant.
type Mention struct {
	Start, End     int
	Kind, Constant string
	Rest           string           // what is left of the last token: "'s", or the "km" of "5km"
	rank           int              // among the meanings that its lexicon lists
	extra          bool             // it comes from a lexicon added after training
	numeral        *numeral.Numeral // how it was written, if it is a number
	shape          string           // what sort of number it is
	score          float64
}

// find returns all possible arguments, by their first token.
func (f Finder) find(tokens []text.Token, extra []*data.Lexicon) (mentions []Mention) {
	for start := range tokens {
		first := len(mentions)
		add := func(names *data.Lexicon, extra bool) {
			lexicon.Of(names).Find(tokens[start:], func(m lexicon.Match) {
				mentions = append(mentions, Mention{Start: start, End: start + m.Tokens, Kind: m.Type, Constant: m.Constant, Rest: m.Rest, rank: m.Rank, extra: extra})
			})
		}
		for _, names := range extra {
			add(names, true)
		}
		add(f.Names, false)
		if len(f.Numerals) > 0 {
			mentions = f.appendNumbers(mentions, tokens, start)
		}
		mentions = mentions[:first+len(mergeEqual(mentions[first:]))]
	}
	return mentions
}

// mergeEqual keeps one of the mentions that several sources agree on. All
// start at one token.
func mergeEqual(mentions []Mention) []Mention {
	kept := mentions[:0]
	for _, m := range mentions {
		twin := slices.IndexFunc(kept, func(k Mention) bool { return k.End == m.End && k.Constant == m.Constant && k.Kind == m.Kind })
		if twin < 0 {
			kept = append(kept, m)
		} else if kept[twin].shape == "" {
			kept[twin].shape = m.shape
		}
	}
	return kept
}

// Position returns the first position, from the one given, at which a form has the
// mention's symbols, or -1. A number counts only in the slots that its numeral allows.
func (m *Mention) Position(s corpus.Sample, symbols []string, from int) int {
	for i := from; i+len(symbols) <= len(s.Symbols); i++ {
		if s.Symbols[i] == symbols[0] && slices.Equal(s.Symbols[i:i+len(symbols)], symbols) && m.numeral.Allows(s.Slot(i)) {
			return i
		}
	}
	return -1
}
