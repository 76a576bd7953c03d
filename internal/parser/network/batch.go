package network

import (
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
)

// An Example is a sentence and its form, as ids.
type Example struct {
	Words, Symbols []int32
	// Copies has the symbol that each word yields when pointed at, if there is a
	// pointer. Those beyond the vocabulary are numbered for this sentence alone.
	Copies []int32
	// Context, if given, is a paraphrase of Words. The decoder then starts from
	// its context while attending to Words: that is paraphrase attention.
	Context []int32
	// Vectors and ContextVectors have a pretrained encoder's for each word of the two.
	Vectors, ContextVectors [][]float32
}

// A Batch is what Loss reads. Assigning another to it changes the next run.
type Batch struct {
	Sentences layout.Sentences
	Forms     layout.Forms
}

// A Batcher lays out batches and stages them on a device.
type Batcher struct {
	device    device.Device
	sentences layout.SentenceBuilder
	forms     layout.FormBuilder
	indices   graph.Indices
	batches   []Batch
}

// NewBatcher returns a batcher for the architecture's Loss.
func (a Architecture) NewBatcher(d device.Device) *Batcher {
	return &Batcher{device: d, forms: layout.FormBuilder{Symbols: a.Symbols, Tree: a.Tree, Copy: a.Copy}}
}

// Stage returns a batch for each group of examples, after one copy to the
// device. They are valid until the next call.
func (l *Batcher) Stage(groups ...[]Example) []Batch {
	l.batches = append(l.batches[:0], make([]Batch, len(groups))...)
	for i, examples := range groups {
		for _, e := range examples {
			l.sentences.Add(e.Words, e.Vectors)
			if e.Context != nil {
				l.sentences.Add(e.Context, e.ContextVectors)
			}
		}
		lane := 0
		for _, e := range examples {
			attended := l.sentences.Place(lane)
			if e.Context != nil {
				lane++
			}
			l.forms.Add(layout.Target{Symbols: e.Symbols, Copies: e.Copies, Attended: attended, Context: l.sentences.Place(lane)})
			lane++
		}
		l.sentences.Finish(&l.batches[i].Sentences, &l.indices)
		l.forms.Finish(&l.batches[i].Forms, &l.indices)
	}
	l.indices.Stage(l.device)
	return l.batches
}
