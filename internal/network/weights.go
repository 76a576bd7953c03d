package network

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/graph"
	"github.com/purport/purport/internal/tensorfile"
)

// Weights is one network's matrices, in the host's memory.
type Weights []tensorfile.Tensor

// Find returns the named matrix, or nil.
func (w Weights) Find(name string) *tensorfile.Tensor {
	for i := range w {
		if w[i].Name == name {
			return &w[i]
		}
	}
	return nil
}

// Count returns the number of parameters.
func (w Weights) Count() (n int) {
	for _, t := range w {
		n += t.Rows * t.Cols
	}
	return n
}

// Prefixed returns the same matrices with prefix before their names.
func (w Weights) Prefixed(prefix string) Weights {
	w = slices.Clone(w)
	for i := range w {
		w[i].Name = prefix + w[i].Name
	}
	return w
}

// shapes returns the weights that the forward pass asks for, with no data.
func (a Architecture) shapes() (w Weights) {
	a.Loss(graph.New(nil, func(name string, rows, cols int) (device.Matrix, bool) {
		w = append(w, tensorfile.Tensor{Name: name, Rows: rows, Cols: cols})
		return device.Matrix{}, false
	}), new(Batch), 0, 0)
	return w
}

// Parameters returns the number of weights.
func (a Architecture) Parameters() int { return a.shapes().Count() }

// Random returns weights drawn uniformly from ±bound.
func (a Architecture) Random(random *rand.Rand, bound float32) Weights {
	w := a.shapes()
	for i := range w {
		w[i].Data = make([]float32, w[i].Rows*w[i].Cols)
		for j := range w[i].Data {
			w[i].Data[j] = bound * (2*random.Float32() - 1)
		}
	}
	return w
}

// Take returns the architecture's weights from among stored ones, where their
// names have the given prefix. It fails if any is missing or has another shape.
func (a Architecture) Take(stored Weights, prefix string) (Weights, error) {
	w := a.shapes()
	for i, want := range w {
		got := stored.Find(prefix + want.Name)
		if got == nil || got.Rows != want.Rows || got.Cols != want.Cols {
			return nil, fmt.Errorf("there is no %d×%d tensor %s", want.Rows, want.Cols, prefix+want.Name)
		}
		w[i].Data = got.Data
	}
	return w, nil
}
