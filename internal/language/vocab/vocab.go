// Package vocab numbers the words of sentences and the symbols of forms.
package vocab

import (
	"fmt"
	"maps"
	"slices"
)

// The reserved ids. They have no text, so no user's token can collide with them.
const (
	Start       = iota // <s>
	End                // </s>
	Unknown            // <unk>
	Nonterminal        // <n>, a subtree in the tree decoder
	Reserved           // their number
)

// The ids of the brackets, which a vocabulary of symbols lists first.
const (
	Open = Reserved + iota
	Close
)

// A Vocabulary maps tokens to ids and back. It never changes.
type Vocabulary struct {
	tokens []string
	ids    map[string]int32
}

// New numbers the tokens in order, after the reserved ids.
func New(tokens []string) (*Vocabulary, error) {
	v := &Vocabulary{tokens: tokens, ids: make(map[string]int32, len(tokens))}
	for i, token := range tokens {
		if _, repeated := v.ids[token]; repeated {
			return nil, fmt.Errorf("the token %q is listed twice", token)
		}
		v.ids[token] = int32(Reserved + i)
	}
	return v, nil
}

// Frequent returns the vocabulary of the given first tokens and then, sorted,
// all others that were counted at least minCount times.
func Frequent(counts map[string]int, minCount int, first ...string) *Vocabulary {
	tokens := slices.Clone(first)
	for _, token := range slices.Sorted(maps.Keys(counts)) {
		if counts[token] >= minCount && !slices.Contains(first, token) {
			tokens = append(tokens, token)
		}
	}
	v, _ := New(tokens) // a map's keys are distinct
	return v
}

// Len returns the number of ids, the reserved ones included.
func (v *Vocabulary) Len() int { return Reserved + len(v.tokens) }

// Tokens returns what New needs to make the vocabulary again. It must not be changed.
func (v *Vocabulary) Tokens() []string { return v.tokens }

// ID returns a token's id, or Unknown.
func (v *Vocabulary) ID(token string) int32 {
	if id, ok := v.ids[token]; ok {
		return id
	}
	return Unknown
}

// Token returns the text of an id that is not reserved.
func (v *Vocabulary) Token(id int32) string { return v.tokens[id-Reserved] }

// DepthChange returns 1 for an opening bracket, -1 for a closing one, and else 0.
func DepthChange(symbol int32) int {
	switch symbol {
	case Open:
		return 1
	case Close:
		return -1
	}
	return 0
}

// ItemLength returns the length of the atom or bracket that symbols starts with.
func ItemLength(symbols []int32) int {
	depth := 0
	for i, symbol := range symbols {
		if depth += DepthChange(symbol); depth == 0 {
			return i + 1
		}
	}
	return len(symbols)
}
