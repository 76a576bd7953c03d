package decoder

import (
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
)

// A step asks for the next symbol of some hypotheses about one sentence.
//
// States are numbered as they arise: 0 is the sentence's context, and each
// hypothesis of each step yields the next number.
type step struct {
	Inputs    []int32 // the symbol that each reads
	States    []int32 // the state that it continues
	Parents   []int32 // the state that its node started from
	Positions []int   // the word that it repeated last, or -1
}

// A stepper is the graph of a decoder that takes one step at a time.
type stepper struct {
	prediction
	decoder LSTM
	symbols *graph.Lookup
	graph   *graph.Graph

	inputs, encoded *graph.Value
	history         []graph.Log    // for each layer, the h and c of every state
	states          []*graph.Value // for each layer, the latest step's

	place          layout.Place
	order          device.Order
	spans          device.Spans
	parents, reads device.Ints
	indices        graph.Indices
	list           []int32
	projected      []float32

	logits, scores []float32 // the latest step's, once the device has been waited for
}

func (d LSTM) newStepper(on device.Device, weights *graph.Frozen) *stepper {
	g := graph.New(on, weights.Int8Source)
	s := &stepper{decoder: d, graph: g, inputs: g.Input(4 * d.Hidden), encoded: g.Input(d.Hidden)}
	s.symbols = weights.Lookup(on, layout.SymbolTable, func(g *graph.Graph, embedded *graph.Value) []*graph.Value {
		return []*graph.Value{d.project(g, embedded, 0)}
	})
	inputs := s.inputs
	if d.Copy {
		inputs = g.Add(inputs, d.read(g, s.encoded, &s.reads, 0))
	}
	for layer := range d.Layers {
		history := g.Log(d.Hidden)
		if layer > 0 {
			inputs = d.project(g, g.Steps(s.states[layer-1], &s.order, 0), layer)
		}
		if d.Tree {
			inputs = g.Add(inputs, g.Linear(g.Gather(history.Value, &s.parents, 0), d.feed(g, layer), nil))
		}
		s.history = append(s.history, history)
		s.states = append(s.states, g.Recur(graph.Recurrence{Inputs: inputs, U: d.recurrent(g, layer), Start: history.Value, Order: &s.order}))
	}
	s.prediction = d.predict(g, s.states[d.Layers-1], s.encoded, &s.order, &s.spans, 0)
	return s
}

// begin starts on the sentence at the given place in the encoder's states.
func (s *stepper) begin(encoded encoder.States, at layout.Place) {
	s.place = at
	s.encoded.Set(encoded.Top().Matrix())
	for layer, history := range s.history {
		history.Clear()
		history.Append(encoded[layer].Matrix().Slice(int(at.Context), int(at.Context)+2))
	}
}

func (s *stepper) run(step *step) {
	count := len(step.Inputs)
	s.set(&s.order.Lanes, count+1, func(i int) int32 { return int32(i) })
	s.set(&s.order.First, count, func(i int) int32 { return 2 * step.States[i] })
	s.set(&s.spans.Lanes, 2, func(i int) int32 { return int32(i * count) })
	s.indices.Set(&s.spans.Ranges, []int32{s.place.From, s.place.To})
	s.spans.Width = int(s.place.To - s.place.From)
	if s.decoder.Tree {
		s.set(&s.parents, count, func(i int) int32 { return 2 * step.Parents[i] })
	}
	if s.decoder.Copy {
		s.set(&s.reads, count, func(i int) int32 { return s.place.Word(step.Positions[i]) })
	}
	s.indices.Stage(s.graph.Device())
	s.projected = s.projected[:0]
	for _, symbol := range step.Inputs {
		s.projected = append(s.projected, s.symbols.Row(layout.Embeddable(symbol, s.decoder.Symbols))...)
	}
	s.inputs.Upload(s.projected)
	s.graph.Forward()
	for layer, history := range s.history {
		history.Append(s.states[layer].Matrix().Slice(count, 3*count))
	}
	if s.logits = s.Logits.DownloadLater(s.logits); s.Scores != nil {
		s.scores = s.Scores.DownloadLater(s.scores)
	}
}

func (s *stepper) set(dst *device.Ints, n int, value func(i int) int32) {
	s.list = s.list[:0]
	for i := range n {
		s.list = append(s.list, value(i))
	}
	s.indices.Set(dst, s.list)
}
