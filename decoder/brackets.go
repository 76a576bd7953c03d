package decoder

import "github.com/purport/purport/internal/language/vocab"

// A Grammar is what all training forms had in common. The zero value forbids nothing.
type Grammar struct {
	// OneRoot says that a form is one atom or one bracket.
	OneRoot bool `json:"one_root,omitempty"`
	// Flat says that no form has a bracket.
	Flat bool `json:"flat,omitempty"`
	// KnownHeads says that a bracket starts with a symbol of the vocabulary, so that
	// the pointer cannot make a new operator of a word.
	KnownHeads bool `json:"known_heads,omitempty"`
}

// Brackets is the constraint that makes forms well formed: not empty, balanced,
// within a grammar, and with an end in sight.
type Brackets struct {
	Grammar
	// Tree and Symbols are the decoder's.
	Tree    bool
	Symbols int
	// MaxSteps is about the longest that a form may grow. From there on, the only
	// choices are those that finish it.
	MaxSteps int

	states []nesting
}

// A nesting is how far a form has come.
type nesting struct {
	steps   int
	last    int32
	depth   int  // sequence: brackets that are open
	waiting int  // tree: nodes yet to be decoded
	inside  bool // tree: past the top level
}

// Start implements Constraint.
func (b *Brackets) Start() State {
	b.states = append(b.states[:0], nesting{last: vocab.Start})
	return 0
}

// Permits implements Constraint.
func (b *Brackets) Permits(s State, symbol int32) bool {
	n := &b.states[s]
	growing := n.steps+n.depth+n.waiting < max(b.MaxSteps, 1)
	deepening := growing && !b.Flat
	complete := b.OneRoot && n.steps > 0 && n.depth == 0 && !n.inside
	switch {
	case b.Tree && n.last == vocab.Close:
		return symbol == vocab.Nonterminal
	case symbol == vocab.Nonterminal:
		return b.Tree && deepening && n.last > vocab.Close && b.mayHead(n.last)
	case symbol == vocab.End:
		return n.depth == 0 && n.steps > 0
	case complete || symbol < vocab.Reserved:
		return false
	case symbol == vocab.Open:
		return !b.Tree && deepening
	case symbol == vocab.Close:
		return n.depth > 0 || b.Tree && deepening
	default:
		return growing && (b.Tree || n.last != vocab.Open || b.mayHead(symbol))
	}
}

func (b *Brackets) mayHead(symbol int32) bool { return !b.KnownHeads || int(symbol) < b.Symbols }

// Next implements Constraint.
func (b *Brackets) Next(s State, symbol int32) State {
	n := b.states[s]
	n.steps, n.last = n.steps+1, symbol
	switch {
	case !b.Tree:
		n.depth += vocab.DepthChange(symbol)
	case symbol == vocab.Nonterminal:
		n.waiting++
	case symbol == vocab.End:
		n.waiting, n.last, n.inside = n.waiting-1, vocab.Open, true
	}
	b.states = append(b.states, n)
	return State(len(b.states) - 1)
}
