package encoder

import (
	"fmt"

	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
)

// Pretrained is an LSTM that reads, beside each word's own embedding, the vector that
// a frozen transformer gave that word in its sentence.
type Pretrained struct {
	LSTM
	// Width is that of the vectors, and Projection that to which they are narrowed.
	Width, Projection int
}

// Encode implements Encoder.
func (e Pretrained) Encode(g *graph.Graph, projected []*graph.Value, b *layout.Sentences, dropout float32) States {
	vectors := g.Dropout(g.Rows(e.Width, &b.Vectors), dropout/2)
	narrowed := g.TanhProject(layout.Pretrained, vectors, e.Projection)
	inputs := make([]*graph.Value, len(projected))
	for i, ofWords := range projected {
		weights := g.Weight(fmt.Sprint(layout.Pretrained, ".", i), e.Projection, ofWords.Width())
		inputs[i] = g.Add(g.Gather(ofWords, &b.Slots, 0), g.Linear(narrowed, weights, nil))
	}
	return e.run(g, inputs, b, dropout, false)
}
