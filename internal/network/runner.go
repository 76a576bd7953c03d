package network

import (
	"sync/atomic"

	"github.com/purport/purport/internal/decoder"
	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/encoder"
	"github.com/purport/purport/internal/graph"
)

// A Runner encodes one sentence and then decodes it step by step. It serves one
// goroutine.
type Runner struct {
	device         device.Device
	words, symbols projector

	encoder   *graph.Graph
	inputs    []*graph.Value // the results of the encoder's Project
	encoded   encoder.States
	sentence  encoder.Batch
	sentences encoder.Builder
	indices   graph.Indices
	stepper   *decoder.Stepper

	rows                      [][]float32
	projected, logits, scores []float32
}

// NewRunner returns a runner on d, a fork of the network's device. Closing d
// releases it.
func (f *Frozen) NewRunner(d device.Device) *Runner {
	r := &Runner{device: d, encoder: graph.New(d, f.roughSource)}
	r.words.build(f, d, encoder.Table, f.words, f.Encoder().Project)
	r.symbols.build(f, d, decoder.Table, f.symbols, func(g *graph.Graph, x *graph.Value) []*graph.Value {
		return []*graph.Value{f.Decoder().Project(g, x)}
	})
	for _, output := range r.words.outputs {
		r.inputs = append(r.inputs, r.encoder.Input(output.Width()))
	}
	r.encoded = f.Encoder().Run(r.encoder, r.inputs, &r.sentence, 0)
	r.stepper = f.Decoder().NewStepper(graph.New(d, f.roughSource), d)
	return r
}

// Encode starts on a sentence.
func (r *Runner) Encode(words []int32) encoder.Place {
	r.sentences.Add(words)
	r.sentences.Finish(&r.sentence, &r.indices)
	r.indices.Stage(r.device)
	r.rows = r.rows[:0]
	for _, word := range r.sentence.Words.Host {
		r.rows = append(r.rows, r.words.row(word))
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
	r.encoder.Forward()
	place := r.sentence.Place(0)
	r.stepper.Begin(r.encoded, place)
	return place
}

// Step returns a row of logits for each hypothesis and, with a pointer, a row of
// scores for the encoder's positions. The next call overwrites them.
func (r *Runner) Step(step *decoder.Step) (logits, scores []float32) {
	r.projected = r.projected[:0]
	for _, symbol := range step.Inputs {
		r.projected = append(r.projected, r.symbols.row(symbol)...)
	}
	r.stepper.Run(step, r.projected)
	r.logits = r.stepper.Logits.Download(r.logits)
	if r.stepper.Scores != nil {
		r.scores = r.stepper.Scores.Download(r.scores)
	}
	return r.logits, r.scores
}

// Attention returns the latest step's weights over the encoder's positions, a
// row for each hypothesis.
func (r *Runner) Attention() []float32 { return r.stepper.Weights.Download(nil) }

// A projector looks up what a token adds to the first layer's gates, which spares
// a parse half of that layer's products.
type projector struct {
	device   device.Device
	graph    *graph.Graph
	embedded *graph.Value
	outputs  []*graph.Value
	table    []float32
	cache    []atomic.Pointer[[]float32]
}

func (p *projector) build(f *Frozen, d device.Device, table string, cache []atomic.Pointer[[]float32], project func(*graph.Graph, *graph.Value) []*graph.Value) {
	p.device, p.graph, p.table, p.cache = d, graph.New(d, f.Source), f.Weights.Find(table).Data, cache
	p.embedded = p.graph.Input(f.Embedding)
	p.outputs = project(p.graph, p.embedded)
}

// row returns a token's outputs, one after another.
func (p *projector) row(token int32) []float32 {
	if cached := p.cache[token].Load(); cached != nil {
		return *cached
	}
	width := p.embedded.Width()
	p.embedded.Upload(p.table[int(token)*width:][:width])
	p.graph.Forward()
	var row []float32
	for _, output := range p.outputs {
		row = append(row, output.Download(nil)...)
	}
	if p.device.Sync() == nil {
		p.cache[token].Store(&row)
	}
	return row
}
