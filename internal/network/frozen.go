package network

import (
	"sync/atomic"

	"github.com/purport/purport/internal/device"
)

// Frozen is a trained network on a device. It never changes, and any number of
// goroutines may use it, each with a fork of that device.
type Frozen struct {
	Architecture
	Weights Weights

	matrices map[string]device.Matrix
	// The first layers' inputs for each token, computed when first needed.
	words, symbols []atomic.Pointer[[]float32]
}

// Freeze puts weights, which must not change afterwards, on d.
func (a Architecture) Freeze(d device.Device, weights Weights) (*Frozen, error) {
	f := &Frozen{
		Architecture: a, Weights: weights, matrices: map[string]device.Matrix{},
		words: make([]atomic.Pointer[[]float32], a.Words), symbols: make([]atomic.Pointer[[]float32], a.Symbols),
	}
	for _, t := range weights {
		f.matrices[t.Name] = d.Freeze(t.Data, t.Rows, t.Cols)
	}
	return f, d.Sync()
}

// Source is the graph.Source of these weights.
func (f *Frozen) Source(name string, _, _ int) (weights device.Matrix, trained bool) {
	return f.matrices[name], false
}

// roughSource is Source for parsing, where every step reads all the weights for a
// row or two of results.
func (f *Frozen) roughSource(name string, _, _ int) (weights device.Matrix, trained bool) {
	weights = f.matrices[name]
	weights.Rough = true
	return weights, false
}
