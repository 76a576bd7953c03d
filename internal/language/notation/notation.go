// Package notation reads and prints logical forms.
//
// Whatever the notation, a form becomes one kind of sequence: atoms and
// balanced "(" and ")", with each node's head first inside its bracket. A
// quoted string is one atom, quotes included, and so is a label.
package notation

import (
	"slices"
	"strings"
)

// The symbols that begin and end a node.
const (
	Open  = "("
	Close = ")"
)

// Limits on one form.
const (
	MaxSymbols    = 4096
	MaxDepth      = 128
	MaxLabelBytes = 1024
)

// Kind is the name under which a syntax is stored.
type Kind string

// The kinds.
const (
	SExpression Kind = "s-expression" // (f a "b c")
	Call        Kind = "call"         // f(a, 'b c')
	Bracket     Kind = "bracket"      // [IN:F a [SL:G b c ] ]
	Label       Kind = "label"        // order status
	JSON        Kind = "json"         // {"f": ["a", "b c"]}
)

// Syntax is a family of notations.
type Syntax interface {
	Kind() Kind
	// Recognises reports whether a trimmed form can only be in this syntax.
	Recognises(form string) bool
	// HasProse reports whether leaves are running text, which may repeat the sentence.
	HasProse() bool
	// Learn returns the habits of a data set's forms, of which some may be malformed.
	Learn(forms []string) Habits
	// Parse returns the symbols of a form.
	Parse(form string) ([]string, error)
	// Print writes any trees as a form.
	Print(trees []Tree, h *Habits) string
}

// syntaxes lists all there are. Of those that fit a data set equally, the first is taken.
var syntaxes = []Syntax{sExpressions, jsonSyntax{}, calls, brackets, labelSyntax{}}

// Notation is a syntax with the habits of one data set.
type Notation struct {
	Kind Kind `json:"kind"`
	Habits
}

// Syntax returns nil if the kind is unknown.
func (n *Notation) Syntax() Syntax {
	for _, s := range syntaxes {
		if s.Kind() == n.Kind {
			return s
		}
	}
	return nil
}

// Parse returns the symbols of a form.
func (n *Notation) Parse(form string) ([]string, error) { return n.Syntax().Parse(form) }

// Print writes symbols as the training data would. Brackets that do not
// balance are repaired as by Trees.
func (n *Notation) Print(symbols []string) string { return n.Syntax().Print(Trees(symbols), &n.Habits) }

// DetectSyntax returns the syntax that recognises the most forms.
func DetectSyntax(forms []string) Syntax {
	votes := make([]int, len(syntaxes))
	for _, form := range forms {
		for i, s := range syntaxes {
			if s.Recognises(strings.TrimSpace(form)) {
				votes[i]++
			}
		}
	}
	return syntaxes[slices.Index(votes, slices.Max(votes))]
}

// Detect returns the notation of forms, with their spacing and quoting.
func Detect(forms []string) *Notation {
	s := DetectSyntax(forms)
	return &Notation{s.Kind(), s.Learn(forms)}
}
