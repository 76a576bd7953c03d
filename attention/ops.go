package attention

import (
	"strings"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
)

// A Matrix is a value in the graph, with a row for each step or each word.
type Matrix struct{ value *graph.Value }

// Width returns the number of columns.
func (m Matrix) Width() int { return m.value.Width() }

// Ops adds operations to the graph. Shapes that do not fit are a programming
// mistake, and panic.
type Ops struct {
	graph   *graph.Graph
	spans   *device.Spans
	weights **graph.Value // of the last attention
}

// Build is how a decoder adds a mechanism to its graph. It returns the mechanism's
// result, and the weights of its last attention.
func Build(m Mechanism, g *graph.Graph, decoded, encoded *graph.Value, spans *device.Spans) (result, weights *graph.Value) {
	result = m.Attend(Ops{g, spans, &weights}, Matrix{decoded}, Matrix{encoded}).value
	return result, weights
}

// Linear returns x W + b, of the given width. W and b are trained, and stored
// under the name. Equal names share them.
func (o Ops) Linear(name string, x Matrix, width int) Matrix {
	return Matrix{o.graph.Project(weightName(name), x.value, width)}
}

// TanhLinear returns the tanh of what Linear would.
func (o Ops) TanhLinear(name string, x Matrix, width int) Matrix {
	return Matrix{o.graph.TanhProject(weightName(name), x.value, width)}
}

func weightName(name string) string { return strings.TrimSuffix("attention."+name, ".") }

// Add returns a + b.
func (o Ops) Add(a, b Matrix) Matrix { return Matrix{o.graph.Add(a.value, b.value)} }

// Join returns a and b side by side.
func (o Ops) Join(a, b Matrix) Matrix { return Matrix{o.graph.Join(a.value, b.value)} }

// Attend returns [r ; q] for each query q, where r is the mean of its sentence's
// keys, weighted by the softmax of their dot products with q. Explanations show the
// weights of the last call.
func (o Ops) Attend(queries, keys Matrix) Matrix {
	joined, weights := o.graph.Attend(queries.value, keys.value, o.spans)
	*o.weights = weights
	return Matrix{joined}
}
