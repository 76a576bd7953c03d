package encoder

import (
	"slices"

	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/graph"
	"github.com/purport/purport/internal/vocab"
)

// A Batch is some sentences, laid out for the device.
type Batch struct {
	Words device.Ints // the distinct ones
	order device.Order
	slots device.Ints // for each row of the states, its place in Words
}

// A Place is where one sentence lies in the states of its batch.
type Place struct {
	From, To int32 // its positions: <s>, the words in reverse order, </s>
	Context  int32 // its last h; the last c is the next row
}

// Word returns the row of word i. That of -1 is </s>, which is read after word 0.
func (p Place) Word(i int) int32 { return p.To - 2 - int32(i) }

// Place returns where the batch's ith sentence lies.
func (b *Batch) Place(i int) Place { return place(b.order.Lanes.Host, i) }

func place(lanes []int32, i int) Place {
	return Place{From: lanes[i], To: lanes[i+1], Context: lanes[len(lanes)-1] + int32(2*i)}
}

// A Builder lays out batches. The zero value is ready for use.
type Builder struct {
	tokens graph.Tokens
	lanes  []int32
}

// Add appends a sentence of word ids and returns its number in the batch.
func (l *Builder) Add(words []int32) int {
	if len(l.lanes) == 0 {
		l.lanes = append(l.lanes, 0)
	}
	l.tokens.Add(vocab.Start)
	for _, word := range slices.Backward(words) {
		l.tokens.Add(word)
	}
	l.tokens.Add(vocab.End)
	l.lanes = append(l.lanes, int32(len(l.tokens.Slots)))
	return len(l.lanes) - 2
}

// Place returns where sentence i will lie, once all have been added.
func (l *Builder) Place(i int) Place { return place(l.lanes, i) }

// Finish has the next staging of x fill b, and starts a new batch.
func (l *Builder) Finish(b *Batch, x *graph.Indices) {
	x.Set(&b.Words, l.tokens.Distinct)
	x.Set(&b.order.Input, l.tokens.Slots)
	x.Set(&b.order.Lanes, l.lanes)
	// A context has no word of its own. It takes that of slot 0, which is <s>.
	l.tokens.Slots = append(l.tokens.Slots, make([]int32, 2*(len(l.lanes)-1))...)
	x.Set(&b.slots, l.tokens.Slots)
	l.tokens.Reset()
	l.lanes = l.lanes[:0]
}
