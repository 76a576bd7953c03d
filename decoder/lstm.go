package decoder

import (
	"fmt"

	"github.com/purport/purport/attention"
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
)

// An LSTM is the shape of the sequence decoder or of the tree decoder. They have the
// same attention and softmax, and differ in the order of their steps and in which
// state each step continues. Its weights are the graph's.
type LSTM struct {
	Symbols, Embedding, Hidden, Layers int
	// Tree decodes each bracketed node as a sequence of its own, with parent
	// feeding (Dong and Lapata 2016). Each layer is fed its own state.
	//
	// A node predicts each child's head before that child's <n>, as the notation
	// f(a, b) does, and ")" for a child with no head. Predicting bare <n>s instead
	// leaves it to count its children blindly, which costs many points on long forms.
	Tree bool
	// Copy adds a pointer into the sentence, and feeds the decoder the encoder's
	// state at the word that the form repeated last.
	Copy bool
	// Attention is nil for the default.
	Attention attention.Mechanism
}

// A prediction is what a decoder says about the next symbol, for each row.
type prediction struct {
	Logits  *graph.Value
	Scores  *graph.Value // of the pointer, or nil
	Weights *graph.Value // of the attention
}

// Loss is the cross entropy of a batch's gold forms, given the encoder's states
// for each layer.
func (d LSTM) Loss(g *graph.Graph, encoded encoder.States, b *layout.Forms, dropout, smoothing float32) graph.Loss {
	top := encoded.Top()
	embedded := g.Embed(g.Weight(layout.SymbolTable, d.Symbols, d.Embedding), &b.Symbols, dropout)
	inputs := d.project(g, embedded, 0)
	if d.Copy {
		inputs = g.Add(g.Gather(inputs, &b.Order.Input, 0), d.read(g, top, &b.Reads, dropout))
	}
	var states *graph.Value
	for layer := range d.Layers {
		if layer > 0 {
			inputs = d.project(g, g.Steps(states, &b.Order, dropout), layer)
		}
		states = g.Recur(graph.Recurrence{
			Inputs: inputs, U: d.recurrent(g, layer), Feed: d.feed(g, layer), Start: encoded[layer],
			Order: &b.Order, Indexed: layer == 0 && !d.Copy,
		})
	}
	p := d.predict(g, states, top, &b.Order, &b.Spans, dropout)
	return g.CrossEntropy(p.Logits, p.Scores, &b.Spans, &b.Gold, smoothing)
}

func (d LSTM) predict(g *graph.Graph, states, encoded *graph.Value, order *device.Order, spans *device.Spans, dropout float32) prediction {
	var mechanism attention.Mechanism = attention.Dot{}
	if d.Attention != nil {
		// Dot reads only the steps' rows, but another might trip over the last states.
		mechanism, states = d.Attention, g.Steps(states, order, 0)
	}
	result, weights := attention.Build(mechanism, g, states, encoded, spans)
	attended := g.Dropout(result, dropout)
	p := prediction{Logits: g.Project("output", attended, d.Symbols), Weights: weights}
	if d.Copy {
		p.Scores = g.Match(g.Project("pointer", attended, encoded.Width()), encoded, spans)
	}
	return p
}

func (d LSTM) project(g *graph.Graph, x *graph.Value, layer int) *graph.Value {
	return g.Project(fmt.Sprint("decoder.", layer), x, 4*d.Hidden)
}

// read projects the given states of the encoder into the first layer's gates.
func (d LSTM) read(g *graph.Graph, encoded *graph.Value, rows *device.Ints, dropout float32) *graph.Value {
	return g.Linear(g.Gather(encoded, rows, dropout), d.gateWeight(g, 0, "read"), nil)
}

func (d LSTM) recurrent(g *graph.Graph, layer int) *graph.Value {
	return d.gateWeight(g, layer, "recurrent")
}

func (d LSTM) feed(g *graph.Graph, layer int) *graph.Value {
	if !d.Tree {
		return nil
	}
	return d.gateWeight(g, layer, "parent")
}

func (d LSTM) gateWeight(g *graph.Graph, layer int, name string) *graph.Value {
	return g.Weight(fmt.Sprintf("decoder.%d.%s", layer, name), d.Hidden, 4*d.Hidden)
}
