package pipeline

import (
	"strconv"

	"github.com/purport/purport/internal/notation"
)

// slot is where a symbol stands in a form.
type slot struct {
	head     string // of the enclosing node; empty at the top level
	index    int    // among the node's items, of which the head is 0
	previous string // the item before it, if that is an atom
}

func (s slot) isHead() bool { return s.index == 0 }

// name is the same for all symbols in one argument of one operator.
func (s slot) name() string { return s.head + "/" + strconv.Itoa(min(s.index, 9)) }

// label returns the atom that says what this one is, as name does in
// keyval('name', 'Paris'), f(name = 'Paris') and (f :name "Paris").
func (s slot) label() string {
	if notation.IsString(s.previous) || len(s.previous) > 1 && (s.previous[0] == ':' || s.previous[len(s.previous)-1] == ':') {
		return s.previous
	}
	return ""
}

// cursor follows a form symbol by symbol.
type cursor struct {
	slot  // where the next symbol will stand
	outer []slot
}

func newCursor() cursor { return cursor{slot: slot{index: 1}} }

func (c *cursor) pass(symbol string) {
	switch {
	case symbol == notation.Open:
		c.outer = append(c.outer, c.slot)
		c.slot = slot{}
	case symbol == notation.Close && len(c.outer) > 0:
		c.slot, c.outer = c.outer[len(c.outer)-1], c.outer[:len(c.outer)-1]
		c.index, c.previous = c.index+1, ""
	case c.isHead():
		c.head, c.index = symbol, 1
	case symbol == "=" && c.previous != "":
		c.index, c.previous = c.index+1, c.previous+":"
	default:
		c.index, c.previous = c.index+1, symbol
	}
}

// nesting returns how a symbol changes the depth of brackets.
func nesting(symbol string) int {
	switch symbol {
	case notation.Open:
		return 1
	case notation.Close:
		return -1
	}
	return 0
}

func slotsOf(symbols []string) []slot {
	slots, c := make([]slot, len(symbols)), newCursor()
	for i, symbol := range symbols {
		slots[i] = c.slot
		c.pass(symbol)
	}
	return slots
}

// isLeaf reports whether symbol i is an atom that heads no node.
func (s sample) isLeaf(i int) bool {
	return s.symbols[i] != notation.Open && s.symbols[i] != notation.Close && !s.slots[i].isHead()
}
