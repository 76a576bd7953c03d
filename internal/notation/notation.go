// Package notation reads and prints logical forms.
//
// Whatever the notation, a form becomes one kind of sequence: atoms and
// balanced "(" and ")", with each node's head first inside its bracket. A
// quoted string is one atom, quotes included.
package notation

import (
	"fmt"
	"strings"
)

// The symbols that begin and end a node.
const (
	Open  = "("
	Close = ")"
)

// Limits on one form.
const (
	MaxSymbols = 4096
	MaxDepth   = 128
)

// Kind is a family of notations.
type Kind string

// The notations.
const (
	SExpression Kind = "s-expression" // (f a "b c")
	Call        Kind = "call"         // f(a, 'b c')
	Bracket     Kind = "bracket"      // [IN:F a [SL:G b c ] ]
)

// Notation is a kind of form with the habits of one data set.
type Notation struct {
	Kind Kind `json:"kind"`
	// Spaces says, for two classes of token, whether a space lies between them.
	Spaces map[string]bool `json:"spaces,omitempty"`
	// Padded decides for the pairs that Spaces lacks.
	Padded bool `json:"padded,omitempty"`
	// Escape is how a string holds its own quotation mark.
	Escape Escape `json:"escape,omitempty"`
}

// Validate checks a notation that was read from a file.
func (n *Notation) Validate() error {
	if n.Kind != SExpression && n.Kind != Call && n.Kind != Bracket {
		return fmt.Errorf("unknown notation %q", n.Kind)
	}
	return nil
}

// DetectKind returns the notation that most forms are in. Forms without
// brackets fit any notation and have no vote.
func DetectKind(forms []string) Kind {
	votes := map[Kind]int{}
	for _, form := range forms {
		form = strings.TrimSpace(form)
		switch {
		case strings.HasPrefix(form, "[") && isLabelled(form[1:]):
			votes[Bracket]++
		case strings.HasPrefix(form, "("):
			votes[SExpression]++
		case strings.ContainsAny(form, "([{"):
			votes[Call]++
		}
	}
	best := SExpression
	for _, kind := range []Kind{Call, Bracket} {
		if votes[kind] > votes[best] {
			best = kind
		}
	}
	return best
}

// isLabelled tells "[IN:X word" from a list such as "[f(a), b]".
func isLabelled(rest string) bool {
	label, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	return !strings.ContainsAny(label, `(,'"{`)
}

// Detect returns the notation of forms, with their spacing and quoting.
func Detect(forms []string) *Notation {
	n := &Notation{Kind: DetectKind(forms), Spaces: map[string]bool{}}
	spaced, escapes := map[[2]string]int{}, map[Escape]int{}
	var tokens []token
	for _, form := range forms {
		tokens, _ = lex(tokens[:0], form, n.Kind, false) // Parse reports what is wrong
		for i, t := range tokens {
			if i > 0 && t.spaced {
				spaced[[2]string{classOf(tokens[i-1].text), classOf(t.text)}]++
			} else if i > 0 {
				spaced[[2]string{classOf(tokens[i-1].text), classOf(t.text)}]--
			}
			if escape, ok := escapeIn(t.text); ok && n.Kind != Bracket {
				escapes[escape]++
			}
		}
	}
	padding := 0
	for pair, votes := range spaced {
		n.Spaces[pair[0]+" "+pair[1]] = votes > 0
		if pair[1] == ")" || pair[1] == "]" {
			padding += votes
		}
	}
	n.Padded = padding > 0
	for _, escape := range []Escape{Doubled, Unescaped} {
		if escapes[escape] > escapes[n.Escape] {
			n.Escape = escape
		}
	}
	return n
}
