// Package graph builds networks from a few fused Ops, each a whole layer over
// a whole batch. It runs them forward; package autodiff differentiates them.
//
// A graph is built once and serves batches of any size: an Op holds pointers to
// the index lists that describe the batch, which the caller replaces between
// runs, and owns buffers that grow as needed. A graph serves one goroutine.
package graph

import (
	"fmt"

	"github.com/purport/purport/internal/engine/device"
)

// A Source returns the weight matrix with the given name and shape, and whether
// it is to be trained.
type Source func(name string, rows, cols int) (weights device.Matrix, trained bool)

// A Graph is a list of values, each computed from earlier ones.
type Graph struct {
	// Seed selects the dropout masks of the next run.
	Seed uint32

	device  device.Device
	source  Source
	values  []*Value
	weights map[string]*Value
	buffers []*Buffer
}

// New returns an empty graph that takes its weights from source.
func New(d device.Device, source Source) *Graph {
	return &Graph{device: d, source: source, weights: map[string]*Value{}}
}

// A Value is a matrix in a graph. Its width is fixed; its rows are those of the
// latest run.
type Value struct {
	*Buffer
	name   string
	inputs []*Value // nil where an optional one is left out
	uses   int
	learns bool // whether a trained weight affects it

	forward func()
	// backward fills those of dInputs that are not nil, given dValue.
	backward func(dValue device.Matrix)
	dInputs  []*Buffer
}

// Matrix returns the value, which the next run overwrites. That of nil is empty.
func (v *Value) Matrix() device.Matrix {
	if v == nil {
		return device.Matrix{}
	}
	return v.matrix
}

// Width returns the number of columns.
func (v *Value) Width() int { return v.matrix.Cols }

// Weight returns the named weight matrix. Equal names share one.
func (g *Graph) Weight(name string, rows, cols int) *Value {
	if g.weights[name] == nil {
		v := g.add(name, cols)
		v.matrix, v.learns = g.source(name, rows, cols)
		v.matrix.Cols = cols
		g.weights[name] = v
	}
	return g.weights[name]
}

// Input returns a value that the caller provides, with Set or Upload.
func (g *Graph) Input(cols int) *Value { return g.add("input", cols) }

// Set makes an input stand for m.
func (v *Value) Set(m device.Matrix) { v.matrix = m }

// Upload makes an input a copy of values.
func (v *Value) Upload(values []float32) {
	v.device.Upload(v.resize(len(values)/v.Width(), v.Width()), values)
}

// Download returns a copy of the value in dst's memory, if it has room.
func (v *Value) Download(dst []float32) []float32 {
	dst = v.roomIn(dst)
	v.device.Download(dst, v.matrix)
	return dst
}

// DownloadLater is Download, but the copy is whole only after the device's next Download or Sync.
func (v *Value) DownloadLater(dst []float32) []float32 {
	dst = v.roomIn(dst)
	v.device.DownloadLater(dst, v.matrix)
	return dst
}

func (v *Value) roomIn(dst []float32) []float32 {
	if cap(dst) < v.matrix.Len() {
		return make([]float32, v.matrix.Len())
	}
	return dst[:v.matrix.Len()]
}

// add appends a value. Its Op has yet to set forward and backward.
func (g *Graph) add(name string, cols int, inputs ...*Value) *Value {
	v := &Value{Buffer: g.newBuffer(), name: name, inputs: inputs, dInputs: make([]*Buffer, len(inputs))}
	v.matrix.Cols = cols
	for i, input := range inputs {
		if input == nil {
			continue
		}
		input.uses++
		if input.learns {
			v.learns, v.dInputs[i] = true, g.newBuffer()
		}
	}
	g.values = append(g.values, v)
	return v
}

// result returns the value's matrix with the given number of rows.
func (v *Value) result(rows int) device.Matrix { return v.resize(rows, v.Width()) }

// dInput returns room for the gradient of input i, or nothing if none is wanted.
func (v *Value) dInput(i int) device.Matrix {
	if v.dInputs[i] == nil {
		return device.Matrix{}
	}
	return v.dInputs[i].resize(v.inputs[i].matrix.Rows, v.inputs[i].Width())
}

// dropout returns a function that gives the Op added last its mask for this run.
func (g *Graph) dropout(rate float32) func() device.Dropout {
	offset := uint32(len(g.values)) * 0x9e3779b9
	return func() device.Dropout { return device.Dropout{Rate: rate, Seed: g.Seed + offset} }
}

// Forward computes every value. It calls the Ops directly, because starting
// Gorgonia's machine takes as long as a whole step of decoding.
func (g *Graph) Forward() {
	for _, v := range g.values {
		if v.forward != nil {
			v.forward()
		}
	}
}

// Close releases the graph's memory, but not the weights or the device.
func (g *Graph) Close() {
	for _, b := range g.buffers {
		b.release()
	}
}

// mustMatch stops the construction of a graph whose shapes cannot work. The
// kernels check no bounds, so this is where such a mistake must be caught.
func mustMatch(op string, got, want int) {
	if got != want {
		panic(fmt.Sprintf("graph: %s needs a size of %d, not %d", op, want, got))
	}
}
