package transformer

import "github.com/purport/purport/internal/engine/graph"

// Layers adds the layers from one up to another, and returns the result of each:
// given state from, the states from+1 to to. The weights are the graph's. Dropout
// acts before each residual sum, and not on the weights of attention.
func (c Config) Layers(g *graph.Graph, x *graph.Value, b *Batch, from, to int, dropout float32) (states []*graph.Value) {
	var distances *graph.Value
	if c.Architecture == MPNet && from < to {
		distances = g.Weight(distancesName, c.Heads, 2*c.Length-1)
	}
	for layer := from; layer < to; layer++ {
		name := func(part string) string { return layerName(layer, part) }
		attended := g.SelfAttend(g.Project(name(qkv), x, 3*c.Hidden), distances, c.Heads, &b.Lanes)
		x = g.LayerNorm(name(mixNorm), g.Dropout(g.Project(name(mix), attended, c.Hidden), dropout), x, c.Epsilon)
		wide := g.GELU(g.Project(name(widen), x, c.Intermediate))
		x = g.LayerNorm(name(narrowingNorm), g.Dropout(g.Project(name(narrow), wide, c.Hidden), dropout), x, c.Epsilon)
		states = append(states, x)
	}
	return states
}
