// Package layout arranges sentences and forms as the rows and index lists that
// encoders and decoders compute on. There is no padding: each token is one row.
package layout

import (
	"slices"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/language/vocab"
)

// WordTable and SymbolTable name the embeddings that a batch's ids index.
const (
	WordTable   = "encoder.embedding"
	SymbolTable = "decoder.embedding"
)

// Pretrained begins the names of the weights that read a batch's vectors.
const Pretrained = "encoder.pretrained"

// Sentences is a batch of them, laid out for the device.
type Sentences struct {
	Words device.Ints // the distinct ones
	Order device.Order
	Slots device.Ints // for each row of the states, its place in Words
	// Vectors has, for each row of the states, its word's pretrained vector or nil.
	Vectors [][]float32
}

// A Place is where one sentence lies in the states of its batch.
type Place struct {
	From, To int32 // its positions: <s>, the words in reverse order, </s>
	Context  int32 // its last h; the last c is the next row
}

// Word returns the row of word i. That of -1 is </s>, which is read after word 0.
func (p Place) Word(i int) int32 { return p.To - 2 - int32(i) }

// Place returns where the batch's ith sentence lies.
func (b *Sentences) Place(i int) Place { return place(b.Order.Lanes.Host, i) }

// Alone returns where a sentence of so many words lies in a batch of its own.
func Alone(words int) Place { return place([]int32{0, int32(words + 2)}, 0) }

func place(lanes []int32, i int) Place {
	return Place{From: lanes[i], To: lanes[i+1], Context: lanes[len(lanes)-1] + int32(2*i)}
}

// A SentenceBuilder lays out batches. The zero value is ready for use.
type SentenceBuilder struct {
	tokens  graph.Tokens
	lanes   []int32
	vectors [][]float32
}

// Add appends a sentence of word ids, with their pretrained vectors if the encoder
// takes any, and returns its number in the batch.
func (l *SentenceBuilder) Add(words []int32, vectors [][]float32) int {
	if len(l.lanes) == 0 {
		l.lanes = append(l.lanes, 0)
	}
	l.tokens.Add(vocab.Start)
	for _, word := range slices.Backward(words) {
		l.tokens.Add(word)
	}
	l.tokens.Add(vocab.End)
	if vectors != nil {
		l.vectors = append(append(append(l.vectors, nil), vectors...), nil)
		slices.Reverse(l.vectors[len(l.vectors)-len(vectors)-2:])
	}
	l.lanes = append(l.lanes, int32(len(l.tokens.Slots)))
	return len(l.lanes) - 2
}

// Place returns where sentence i will lie, once all have been added.
func (l *SentenceBuilder) Place(i int) Place { return place(l.lanes, i) }

// Finish has the next staging of x fill b, and starts a new batch.
func (l *SentenceBuilder) Finish(b *Sentences, x *graph.Indices) {
	x.Set(&b.Words, l.tokens.Distinct)
	x.Set(&b.Order.Input, l.tokens.Slots)
	x.Set(&b.Order.Lanes, l.lanes)
	// A context has no word of its own. It takes that of slot 0, which is <s>.
	l.tokens.Slots = append(l.tokens.Slots, make([]int32, 2*(len(l.lanes)-1))...)
	x.Set(&b.Slots, l.tokens.Slots)
	if l.vectors != nil {
		b.Vectors, l.vectors = slices.Concat(l.vectors, make([][]float32, 2*(len(l.lanes)-1))), nil
	}
	l.tokens.Reset()
	l.lanes = l.lanes[:0]
}
