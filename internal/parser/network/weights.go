package network

import (
	"fmt"
	"math/rand/v2"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/files/tensorfile"
)

// shapes returns the weights that the forward pass asks for, with no data.
func (a Architecture) shapes() (w tensorfile.Tensors) {
	a.Loss(graph.New(nil, func(name string, rows, cols int) (device.Matrix, bool) {
		w = append(w, tensorfile.Tensor{Name: name, Rows: rows, Cols: cols})
		return device.Matrix{}, false
	}), new(Batch), 0, 0)
	return w
}

// Parameters returns the number of weights.
func (a Architecture) Parameters() int { return a.shapes().Count() }

// Random returns weights drawn uniformly from ±bound.
func (a Architecture) Random(random *rand.Rand, bound float32) tensorfile.Tensors {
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
func (a Architecture) Take(stored tensorfile.Tensors, prefix string) (tensorfile.Tensors, error) {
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
