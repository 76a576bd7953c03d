package decoder

import "github.com/purport/purport/internal/language/vocab"

// A Constraint says which symbols may come next. It sees them in the order of
// decoding, the marks for a subtree and for the end included. It serves one search
// at a time.
type Constraint interface {
	// Start begins a search, and returns the state of the empty form.
	Start() State
	Permits(s State, symbol int32) bool
	// Next returns the state after a symbol that was permitted. Hypotheses share
	// states, so s must stay valid.
	Next(s State, symbol int32) State
}

// A State is what a constraint remembers of a hypothesis, or the index of that in a
// list of the constraint's own.
type State int

// Placeholders keeps a form to the names and numbers of its sentence. It says of
// each symbol whether the sentence may yield it.
type Placeholders []bool

// Start implements Constraint.
func (Placeholders) Start() State { return 0 }

// Permits implements Constraint.
func (p Placeholders) Permits(_ State, symbol int32) bool { return symbol <= vocab.Close || p[symbol] }

// Next implements Constraint.
func (Placeholders) Next(State, int32) State { return 0 }
