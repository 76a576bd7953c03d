package encoder

import (
	"fmt"

	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
)

// An LSTM is a stack of layers that reads <s>, the words in reverse order and </s>.
type LSTM struct {
	Hidden, Layers int
	// Bidirectional gives half of each state to an LSTM that runs the other way.
	Bidirectional bool
	// Lexical adds a projection of each word's embedding to its top state. It
	// helps attention learn which word a symbol comes from.
	Lexical bool
}

// Project returns the first layer's input for each direction, and then
// the lexical term if there is one.
func (e LSTM) Project(g *graph.Graph, embedded *graph.Value) []*graph.Value {
	projected := e.project(g, embedded, 0)
	if e.Lexical {
		projected = append(projected, g.Project("encoder.lexical", embedded, e.Hidden))
	}
	return projected
}

// Encode implements Encoder.
func (e LSTM) Encode(g *graph.Graph, projected []*graph.Value, b *layout.Sentences, dropout float32) States {
	return e.run(g, projected, b, dropout, true)
}

// run takes a row of each projection for each distinct word, or else for each state.
func (e LSTM) run(g *graph.Graph, projected []*graph.Value, b *layout.Sentences, dropout float32, distinct bool) States {
	states, inputs := make(States, e.Layers), projected
	if e.Lexical {
		inputs = projected[:len(projected)-1]
	}
	for layer := range states {
		if layer > 0 {
			inputs = e.project(g, g.Steps(states[layer-1], &b.Order, dropout), layer)
		}
		for direction, input := range inputs {
			half := g.Recur(graph.Recurrence{
				Inputs: input, U: g.Weight(name(layer, direction)+".recurrent", input.Width()/4, input.Width()),
				Order: &b.Order, Indexed: distinct && layer == 0, Reverse: direction == 1,
			})
			if direction == 0 {
				states[layer] = half
			} else {
				states[layer] = g.Join(states[layer], half)
			}
		}
	}
	if e.Lexical {
		lexical := projected[len(projected)-1]
		if distinct {
			lexical = g.Gather(lexical, &b.Slots, 0)
		}
		states[e.Layers-1] = g.Add(states.Top(), lexical)
	}
	return states
}

func (e LSTM) project(g *graph.Graph, x *graph.Value, layer int) []*graph.Value {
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
