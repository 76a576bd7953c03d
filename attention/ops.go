package attention

import (
	"strings"

	"github.com/purport/purport/internal/graph"
	"github.com/purport/purport/internal/scope"
)

// A Matrix is a value in the graph, with a row for each step or each word.
type Matrix scope.Matrix

// Width returns the number of columns.
func (m Matrix) Width() int { return m.value().Width() }

func (m Matrix) value() *graph.Value { return scope.Matrix(m).Value() }

func matrix(value *graph.Value) Matrix { return Matrix(scope.Wrap(value)) }

// Ops adds operations to the graph. Shapes that do not fit are a programming
// mistake, and panic.
type Ops scope.Scope

func (o Ops) state() *scope.State { return scope.Scope(o).State() }

// Linear returns x W + b, of the given width. W and b are trained, and stored
// under the name. Equal names share them.
func (o Ops) Linear(name string, x Matrix, width int) Matrix {
	return matrix(o.state().Graph.Project(weightName(name), x.value(), width))
}

// TanhLinear returns the tanh of what Linear would.
func (o Ops) TanhLinear(name string, x Matrix, width int) Matrix {
	return matrix(o.state().Graph.TanhProject(weightName(name), x.value(), width))
}

func weightName(name string) string { return strings.TrimSuffix("attention."+name, ".") }

// Add returns a + b.
func (o Ops) Add(a, b Matrix) Matrix { return matrix(o.state().Graph.Add(a.value(), b.value())) }

// Join returns a and b side by side.
func (o Ops) Join(a, b Matrix) Matrix { return matrix(o.state().Graph.Join(a.value(), b.value())) }

// Attend returns [r ; q] for each query q, where r is the mean of its sentence's
// keys, weighted by the softmax of their dot products with q. Explanations show the
// weights of the last call.
func (o Ops) Attend(queries, keys Matrix) Matrix {
	state := o.state()
	joined, weights := state.Graph.Attend(queries.value(), keys.value(), state.Spans)
	state.Weights = weights
	return matrix(joined)
}
