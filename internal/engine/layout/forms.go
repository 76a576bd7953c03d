package layout

import (
	"slices"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/language/vocab"
)

// Forms is a batch of gold forms, laid out for the device with a row for each step.
type Forms struct {
	Symbols device.Ints // the distinct inputs
	Reads   device.Ints // with a pointer: the encoder's row that each step is fed
	Order   device.Order
	Spans   device.Spans
	Gold    graph.Gold
}

// Steps returns the rows of the batch's ith form.
func (b *Forms) Steps(i int) (from, to int) { return b.Order.Lanes.Span(i) }

// A Target is a gold form and the encoded sentences that it is decoded from.
type Target struct {
	// Symbols has balanced brackets. An id beyond the vocabulary is a symbol that
	// only the pointer can produce.
	Symbols []int32
	// The decoder starts from one sentence's context and attends to another's
	// top states. They differ for paraphrase attention.
	Context, Attended Place
	Copies            []int32 // with a pointer: the symbol of each attended word
}

// A FormBuilder lays out batches for a decoder of the given shape.
type FormBuilder struct {
	Symbols    int
	Tree, Copy bool

	tokens                                                  graph.Tokens
	lanes, first, ranges, nodes, parents, gold, reads, copy []int32
	width                                                   int
	queue                                                   []node
	target                                                  Target
	position                                                int // of the word repeated last
}

// A node is the inside of a bracket, and the row that predicted it.
type node struct {
	symbols []int32
	parent  int32
}

// Add appends a form.
func (l *FormBuilder) Add(t Target) {
	l.target, l.position = t, -1
	l.lanes = append(l.lanes, l.row())
	l.first = append(l.first, t.Context.Context)
	l.ranges = append(l.ranges, t.Attended.From, t.Attended.To)
	l.width = max(l.width, int(t.Attended.To-t.Attended.From))
	if l.Copy {
		for len(l.copy) < int(t.Attended.To) {
			l.copy = append(l.copy, -1)
		}
		for i, symbol := range t.Copies {
			l.copy[t.Attended.Word(i)] = symbol
		}
	}
	if l.Tree {
		l.addTree(t.Symbols)
	} else {
		l.addSequence(t.Symbols)
	}
}

func (l *FormBuilder) addSequence(symbols []int32) {
	input := int32(vocab.Start)
	for _, symbol := range symbols {
		l.step(input, symbol)
		input = symbol
	}
	l.step(input, vocab.End)
}

// addTree goes through the nodes first in, first out. Each is a sequence in which
// a head and <n> stand for every subtree.
func (l *FormBuilder) addTree(symbols []int32) {
	l.queue = append(l.queue[:0], node{symbols, -1})
	input := int32(vocab.Start)
	for next := 0; next < len(l.queue); next++ {
		rest := l.queue[next].symbols
		l.nodes, l.parents = append(l.nodes, l.row()), append(l.parents, l.queue[next].parent)
		for len(rest) > 0 {
			symbol, length := rest[0], vocab.ItemLength(rest)
			if symbol == vocab.Open {
				head, inside := int32(vocab.Close), rest[1:length-1]
				if len(inside) > 0 && inside[0] != vocab.Open {
					head, inside = inside[0], inside[1:]
				}
				l.step(input, head)
				input = head
				symbol, l.queue = vocab.Nonterminal, append(l.queue, node{inside, l.row()})
			}
			l.step(input, symbol)
			input, rest = symbol, rest[length:]
		}
		l.step(input, vocab.End)
		input = vocab.Open
	}
}

func (l *FormBuilder) row() int32 { return int32(len(l.gold)) }

func (l *FormBuilder) step(input, gold int32) {
	l.tokens.Add(Embeddable(input, l.Symbols))
	l.gold = append(l.gold, gold)
	if l.Copy {
		l.reads = append(l.reads, l.target.Attended.Word(l.position))
		if at := Locate(l.target.Copies, gold, l.position); at >= 0 {
			l.position = at
		}
	}
}

// Embeddable returns the symbol whose embedding stands for the given one, in a
// vocabulary of that size.
func Embeddable(symbol int32, size int) int32 {
	if int(symbol) >= size {
		return vocab.Unknown
	}
	return symbol
}

// Locate returns the word that a symbol repeats, or -1: the first after the
// given one, or else the first of all.
func Locate(copies []int32, symbol int32, after int) int {
	if i := slices.Index(copies[after+1:], symbol); i >= 0 {
		return after + 1 + i
	}
	return slices.Index(copies, symbol)
}

// Finish has the next staging of x fill b, and starts a new batch.
func (l *FormBuilder) Finish(b *Forms, x *graph.Indices) {
	b.Spans.Width, b.Gold.Scale = l.width, 1/float32(len(l.lanes))
	l.lanes = append(l.lanes, l.row())
	if l.Tree {
		l.nodes = append(l.nodes, l.row())
	}
	x.Set(&b.Symbols, l.tokens.Distinct)
	x.Set(&b.Order.Input, l.tokens.Slots)
	x.Set(&b.Spans.Lanes, l.lanes)
	for _, list := range [...]struct {
		dst    *device.Ints
		values *[]int32
	}{
		{&b.Order.Lanes, &l.lanes}, {&b.Order.First, &l.first}, {&b.Order.Nodes, &l.nodes}, {&b.Order.Parents, &l.parents},
		{&b.Spans.Ranges, &l.ranges}, {&b.Gold.Symbols, &l.gold}, {&b.Gold.Copies, &l.copy}, {&b.Reads, &l.reads},
	} {
		x.Set(list.dst, *list.values)
		*list.values = (*list.values)[:0]
	}
	l.tokens.Reset()
	l.width = 0
}
