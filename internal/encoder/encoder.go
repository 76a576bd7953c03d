// Package encoder is the LSTM that reads sentences. One set of weights reads a
// sentence and its paraphrase: they are two lanes of the same batch.
package encoder

import (
	"fmt"

	"github.com/purport/purport/internal/graph"
)

// Table is the name of the word embeddings. All the encoder's weights have names
// that start with "encoder.".
const Table = "encoder.embedding"

// An Encoder is the shape of a stack of LSTM layers. Its weights are the graph's.
type Encoder struct {
	Words, Embedding, Hidden, Layers int
	// Bidirectional gives half of each state to an LSTM that runs the other way.
	Bidirectional bool
	// Lexical adds a projection of each word's embedding to its top state. It
	// helps attention learn which word a symbol comes from.
	Lexical bool
}

// States holds each layer's result, from the bottom up: the h at every position
// and then each sentence's last h and c, its context. A Place finds them.
type States []*graph.Value

// Top returns the last layer's.
func (s States) Top() *graph.Value { return s[len(s)-1] }

// Forward encodes a batch.
func (e Encoder) Forward(g *graph.Graph, b *Batch, dropout float32) States {
	embedded := g.Embed(g.Weight(Table, e.Words, e.Embedding), &b.Words, dropout)
	return e.Run(g, e.Project(g, embedded), b, dropout)
}

// Project returns all that depends on a word alone: the first layer's input for
// each direction, and then the lexical term if there is one.
func (e Encoder) Project(g *graph.Graph, embedded *graph.Value) []*graph.Value {
	projected := e.project(g, embedded, 0)
	if e.Lexical {
		projected = append(projected, g.Project("encoder.lexical", embedded, e.Hidden))
	}
	return projected
}

// Run is Forward from the result of Project, which has a row for each of b.Words.
func (e Encoder) Run(g *graph.Graph, projected []*graph.Value, b *Batch, dropout float32) States {
	states, inputs := make(States, e.Layers), projected
	if e.Lexical {
		inputs = projected[:len(projected)-1]
	}
	for layer := range states {
		if layer > 0 {
			inputs = e.project(g, g.Steps(states[layer-1], &b.order, dropout), layer)
		}
		for direction, input := range inputs {
			half := g.Recur(graph.Recurrence{
				Inputs: input, U: g.Weight(name(layer, direction)+".recurrent", input.Width()/4, input.Width()),
				Order: &b.order, Indexed: layer == 0, Reverse: direction == 1,
			})
			if direction == 0 {
				states[layer] = half
			} else {
				states[layer] = g.Join(states[layer], half)
			}
		}
	}
	if e.Lexical {
		states[e.Layers-1] = g.Add(states.Top(), g.Gather(projected[len(projected)-1], &b.slots, 0))
	}
	return states
}

func (e Encoder) project(g *graph.Graph, x *graph.Value, layer int) []*graph.Value {
	if !e.Bidirectional {
		return []*graph.Value{g.Project(name(layer, 0), x, 4*e.Hidden)}
	}
	half := e.Hidden / 2
	return []*graph.Value{g.Project(name(layer, 0), x, 4*(e.Hidden-half)), g.Project(name(layer, 1), x, 4*half)}
}

// name tells the directions apart by the way in which they meet the words.
func name(layer, direction int) string {
	return fmt.Sprintf("encoder.%d.%s", layer, [...]string{"leftward", "rightward"}[direction])
}
