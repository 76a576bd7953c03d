package network

import (
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
)

// A Runner encodes one sentence at a time with trained weights. It serves one
// goroutine.
type Runner struct {
	graph     *graph.Graph
	words     *graph.Lookup
	inputs    []*graph.Value // the results of the encoder's Project
	encoded   encoder.States
	sentence  layout.Sentences
	sentences layout.SentenceBuilder
	indices   graph.Indices

	rows      [][]float32
	projected []float32
}

// NewRunner returns a runner on d, a fork of the weights' device. Closing d
// releases it.
func (a Architecture) NewRunner(d device.Device, weights *graph.Frozen) *Runner {
	r := &Runner{graph: graph.New(d, weights.Int8Source), words: weights.Lookup(d, layout.WordTable, a.Encoder().Project)}
	for _, output := range r.words.Outputs {
		r.inputs = append(r.inputs, r.graph.Input(output.Width()))
	}
	r.encoded = a.Encoder().Encode(r.graph, r.inputs, &r.sentence, 0)
	return r
}

// Encode returns a sentence's states, which the next call overwrites.
func (r *Runner) Encode(words []int32, vectors [][]float32) encoder.States {
	r.sentences.Add(words, vectors)
	r.sentences.Finish(&r.sentence, &r.indices)
	r.indices.Stage(r.graph.Device())
	r.rows = r.rows[:0]
	for _, word := range r.sentence.Words.Host {
		r.rows = append(r.rows, r.words.Row(word))
	}
	from := 0
	for _, input := range r.inputs {
		r.projected = r.projected[:0]
		for _, row := range r.rows {
			r.projected = append(r.projected, row[from:from+input.Width()]...)
		}
		input.Upload(r.projected)
		from += input.Width()
	}
	r.graph.Forward()
	return r.encoded
}
