package graph

import (
	"sync"
	"sync/atomic"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/files/tensorfile"
)

// Frozen is trained weights on a device. It never changes, and any number of
// goroutines may use it, each with a fork of that device.
type Frozen struct {
	Weights tensorfile.Tensors

	matrices map[string]device.Matrix
	lookedUp sync.Map // the cache of each table's Lookups
}

// Freeze puts weights, which must not change afterwards, on d.
func Freeze(d device.Device, weights tensorfile.Tensors) (*Frozen, error) {
	f := &Frozen{Weights: weights, matrices: map[string]device.Matrix{}}
	for _, t := range weights {
		f.matrices[t.Name] = d.Freeze(t.Data, t.Rows, t.Cols)
	}
	return f, d.Sync()
}

// Source is the Source of these weights.
func (f *Frozen) Source(name string, _, _ int) (weights device.Matrix, trained bool) {
	return f.matrices[name], false
}

// Int8Source is Source for parsing, where every step reads all the weights for a
// row or two of results.
func (f *Frozen) Int8Source(name string, _, _ int) (weights device.Matrix, trained bool) {
	weights = f.matrices[name]
	weights.Int8 = true
	return weights, false
}

// A Lookup remembers a function of each row of a table. What a token adds to the
// first layer's gates is one, and spares a parse half of that layer's products.
type Lookup struct {
	// Outputs are the function's results, for their widths.
	Outputs []*Value

	graph *Graph
	input *Value
	table []float32
	cache []atomic.Pointer[[]float32]
}

// Lookup returns one for a goroutine that has d. All those of one table must have
// the same function, since they share their results.
func (f *Frozen) Lookup(d device.Device, table string, function func(*Graph, *Value) []*Value) *Lookup {
	t := f.Weights.Find(table)
	cache, _ := f.lookedUp.LoadOrStore(table, make([]atomic.Pointer[[]float32], t.Rows))
	l := &Lookup{graph: New(d, f.Source), table: t.Data, cache: cache.([]atomic.Pointer[[]float32])}
	l.input = l.graph.Input(t.Cols)
	l.Outputs = function(l.graph, l.input)
	return l
}

// Row returns the outputs for a row of the table, one after another.
func (l *Lookup) Row(id int32) []float32 {
	if cached := l.cache[id].Load(); cached != nil {
		return *cached
	}
	width := l.input.Width()
	l.input.Upload(l.table[int(id)*width:][:width])
	l.graph.Forward()
	var row []float32
	for _, output := range l.Outputs {
		row = append(row, output.Download(nil)...)
	}
	if l.graph.device.Sync() == nil {
		l.cache[id].Store(&row)
	}
	return row
}
