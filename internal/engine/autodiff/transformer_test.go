package autodiff

import (
	"testing"

	"github.com/purport/purport/internal/engine/graph"
)

func TestTransformerGradientsMatchFiniteDifferences(t *testing.T) {
	for name, build := range map[string]func(g *graph.Graph) *graph.Value{
		"norm": func(g *graph.Graph) *graph.Value { return g.LayerNorm("norm", g.Weight("x", 5, 7), nil, 0.1) },
		"norm with a residual": func(g *graph.Graph) *graph.Value {
			return g.LayerNorm("norm", g.Weight("x", 5, 7), g.Weight("residual", 5, 7), 0.1)
		},
		"norm of the residual alone": func(g *graph.Graph) *graph.Value {
			return g.LayerNorm("frozen norm", g.Weight("frozen", 5, 7), g.Weight("residual", 5, 7), 0.1)
		},
		"norm of frozen rows": func(g *graph.Graph) *graph.Value { return g.LayerNorm("norm", g.Weight("frozen", 5, 7), nil, 0.1) },
		"gelu":                func(g *graph.Graph) *graph.Value { return g.GELU(g.Weight("x", 5, 7)) },
		"self-attend":         func(g *graph.Graph) *graph.Value { return g.SelfAttend(g.Weight("qkv", 5, 18), nil, 2, ints(0, 1, 5)) },
		"self-attend with a bias": func(g *graph.Graph) *graph.Value {
			return g.SelfAttend(g.Weight("qkv", 5, 18), g.Weight("frozen", 3, 5), 3, ints(0, 3, 5))
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newTestGraph()
			machine, err := Differentiate(g, distance(g, build(g), 5))
			if err != nil {
				t.Fatal(err)
			}
			checkGradients(t, g, machine)
		})
	}
}
