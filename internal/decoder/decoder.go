// Package decoder turns an encoded sentence into a logical form, as a sequence
// or as a tree, and searches for the likeliest forms.
//
// The two decoders are one LSTM with the same attention and softmax. They differ
// in the order of their steps, and in which state each step continues.
package decoder

import (
	"fmt"

	"github.com/purport/purport/attention"
	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/graph"
	"github.com/purport/purport/internal/scope"
)

// Table is the name of the symbol embeddings.
const Table = "decoder.embedding"

// A Decoder is the shape of a decoder. Its weights are the graph's.
type Decoder struct {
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

// A Prediction is what a decoder says about the next symbol, for each row.
type Prediction struct {
	Logits  *graph.Value
	Scores  *graph.Value // of the pointer, or nil
	Weights *graph.Value // of the attention
}

// Loss is the cross entropy of a batch's gold forms, given the encoder's states
// for each layer.
func (d Decoder) Loss(g *graph.Graph, encoded []*graph.Value, b *Batch, dropout, smoothing float32) graph.Loss {
	top := encoded[len(encoded)-1]
	embedded := g.Embed(g.Weight(Table, d.Symbols, d.Embedding), &b.symbols, dropout)
	inputs := d.Project(g, embedded)
	if d.Copy {
		inputs = g.Add(g.Gather(inputs, &b.order.Input, 0), d.read(g, top, &b.reads, dropout))
	}
	var states *graph.Value
	for layer := range d.Layers {
		if layer > 0 {
			inputs = d.project(g, g.Steps(states, &b.order, dropout), layer)
		}
		states = g.Recur(graph.Recurrence{
			Inputs: inputs, U: d.recurrent(g, layer), Feed: d.feed(g, layer), Start: encoded[layer],
			Order: &b.order, Indexed: layer == 0 && !d.Copy,
		})
	}
	p := d.predict(g, states, top, &b.order, &b.spans, dropout)
	return g.CrossEntropy(p.Logits, p.Scores, &b.spans, &b.gold, smoothing)
}

// Project returns the first layer's input.
func (d Decoder) Project(g *graph.Graph, embedded *graph.Value) *graph.Value {
	return d.project(g, embedded, 0)
}

func (d Decoder) predict(g *graph.Graph, states, encoded *graph.Value, order *device.Order, spans *device.Spans, dropout float32) Prediction {
	var mechanism attention.Mechanism = attention.Dot{}
	if d.Attention != nil {
		// Dot reads only the steps' rows, but another might trip over the last states.
		mechanism, states = d.Attention, g.Steps(states, order, 0)
	}
	state := &scope.State{Graph: g, Spans: spans}
	result := mechanism.Attend(attention.Ops(scope.New(state)), attention.Matrix(scope.Wrap(states)), attention.Matrix(scope.Wrap(encoded)))
	attended := g.Dropout(scope.Matrix(result).Value(), dropout)
	p := Prediction{Logits: g.Project("output", attended, d.Symbols), Weights: state.Weights}
	if d.Copy {
		p.Scores = g.Match(g.Project("pointer", attended, encoded.Width()), encoded, spans)
	}
	return p
}

func (d Decoder) project(g *graph.Graph, x *graph.Value, layer int) *graph.Value {
	return g.Project(fmt.Sprint("decoder.", layer), x, 4*d.Hidden)
}

// read projects the given states of the encoder into the first layer's gates.
func (d Decoder) read(g *graph.Graph, encoded *graph.Value, rows *device.Ints, dropout float32) *graph.Value {
	return g.Linear(g.Gather(encoded, rows, dropout), d.gateWeight(g, 0, "read"), nil)
}

func (d Decoder) recurrent(g *graph.Graph, layer int) *graph.Value {
	return d.gateWeight(g, layer, "recurrent")
}

func (d Decoder) feed(g *graph.Graph, layer int) *graph.Value {
	if !d.Tree {
		return nil
	}
	return d.gateWeight(g, layer, "parent")
}

func (d Decoder) gateWeight(g *graph.Graph, layer int, name string) *graph.Value {
	return g.Weight(fmt.Sprintf("decoder.%d.%s", layer, name), d.Hidden, 4*d.Hidden)
}
