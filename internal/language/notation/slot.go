package notation

import (
	"iter"
	"strconv"
)

// Slot is where a symbol stands in a form.
type Slot struct {
	Head     string // of the enclosing node; empty at the top level
	Index    int    // among the node's items, of which the head is 0
	previous string // the item before it, if that is an atom
}

// IsHead reports whether the symbol is the first of its node.
func (s Slot) IsHead() bool { return s.Index == 0 }

// Name is the same for all symbols in one argument of one operator.
func (s Slot) Name() string { return s.Head + "/" + strconv.Itoa(min(s.Index, 9)) }

// Label returns the atom that says what this one is, as name does in
// keyval('name', 'Paris'), f(name = 'Paris') and (f :name "Paris").
func (s Slot) Label() string {
	if IsString(s.previous) || len(s.previous) > 1 && (s.previous[0] == ':' || s.previous[len(s.previous)-1] == ':') {
		return s.previous
	}
	return ""
}

// Cursor follows a form symbol by symbol.
type Cursor struct {
	Slot  // where the next symbol will stand
	outer []Slot
}

// NewCursor returns a cursor at the start of a form.
func NewCursor() Cursor { return Cursor{Slot: Slot{Index: 1}} }

// Pass moves over a symbol.
func (c *Cursor) Pass(symbol string) {
	switch {
	case symbol == Open:
		c.outer = append(c.outer, c.Slot)
		c.Slot = Slot{}
	case symbol == Close && len(c.outer) > 0:
		c.Slot, c.outer = c.outer[len(c.outer)-1], c.outer[:len(c.outer)-1]
		c.Index, c.previous = c.Index+1, ""
	case c.IsHead():
		c.Head, c.Index = symbol, 1
	case symbol == "=" && c.previous != "":
		c.Index, c.previous = c.Index+1, c.previous+":"
	default:
		c.Index, c.previous = c.Index+1, symbol
	}
}

// Nesting returns how a symbol changes the depth of brackets.
func Nesting(symbol string) int {
	switch symbol {
	case Open:
		return 1
	case Close:
		return -1
	}
	return 0
}

// A Place is a Slot in a fifth of the room, for forms that are kept by the hundred thousand.
type Place struct{ head, index int32 } // head is one more than its number among the symbols

// Places returns where each symbol stands.
func Places(symbols []string) []Place {
	places, outer, at := make([]Place, len(symbols)), make([]Place, 0, 16), Place{index: 1}
	for i, symbol := range symbols {
		switch places[i] = at; {
		case symbol == Open:
			outer, at = append(outer, at), Place{}
			continue
		case symbol == Close && len(outer) > 0:
			at, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case at.index == 0:
			at.head = int32(i + 1)
		}
		at.index++
	}
	return places
}

// SlotAt returns what a Cursor would have before symbol i.
func SlotAt(symbols []string, places []Place, i int) Slot {
	s := Slot{Index: int(places[i].index)}
	if head := places[i].head; head > 0 {
		s.Head = symbols[head-1]
	}
	if s.Index < 2 || symbols[i-1] == Close {
		return s
	}
	if s.previous = symbols[i-1]; s.previous == "=" {
		if label := SlotAt(symbols, places, i-1).previous; label != "" {
			s.previous = label + ":"
		}
	}
	return s
}

// IsLeaf reports whether symbol i is an atom that heads no node.
func IsLeaf(symbols []string, i int) bool {
	return symbols[i] != Open && symbols[i] != Close && (i == 0 || symbols[i-1] != Open)
}

// Leaves yields each leaf with its position.
func Leaves(symbols []string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, symbol := range symbols {
			if IsLeaf(symbols, i) && !yield(i, symbol) {
				return
			}
		}
	}
}
