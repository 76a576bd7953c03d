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
	// Blocks is that of Int8Source's matrices. It is set before any use.
	Blocks bool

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
	weights.Int8, weights.Blocks = true, f.Blocks
	return weights, false
}

// A Lookup remembers a function of each row of a table. What a token adds to the
// first layer's gates is one, and spares a parse half of that layer's products.
type Lookup struct {
	// Outputs are the function's results, for their widths.
	Outputs []*Value

	graph    *Graph
	input    *Value
	table    []float32
	cache    []atomic.Pointer[[]float32]
	together int // the rows that are computed at once
}

// Lookup returns one for a goroutine that has d. All those of one table must have
// the same function, since they share their results.
func (f *Frozen) Lookup(d device.Device, table string, function func(*Graph, *Value) []*Value) *Lookup {
	t := f.Weights.Find(table)
	cache, _ := f.lookedUp.LoadOrStore(table, make([]atomic.Pointer[[]float32], t.Rows))
	l := &Lookup{graph: New(d, f.Source), table: t.Data, cache: cache.([]atomic.Pointer[[]float32]), together: 1}
	if f.matrices[table].Addr != 0 {
		l.together = rowsPerWait
	}
	l.input = l.graph.Input(t.Cols)
	l.Outputs = function(l.graph, l.input)
	return l
}

// rowsPerWait is how many rows a card computes when one is missing. They take it
// little longer than the wait for that one does.
const rowsPerWait = 1024

// Row returns the outputs for a row of the table, one after another.
func (l *Lookup) Row(id int32) []float32 {
	if cached := l.cache[id].Load(); cached != nil {
		return *cached
	}
	first := int(id) / l.together * l.together
	rows, ok := l.compute(first, min(first+l.together, len(l.cache)))
	for i := 0; ok && i < len(rows); i++ {
		l.cache[first+i].Store(&rows[i])
	}
	return rows[int(id)-first]
}

// compute returns the outputs for some rows, and whether the device is still sound.
func (l *Lookup) compute(from, to int) (rows [][]float32, ok bool) {
	l.input.Upload(l.table[from*l.input.Width() : to*l.input.Width()])
	l.graph.Forward()
	results := make([][]float32, len(l.Outputs))
	for i, output := range l.Outputs {
		results[i] = output.DownloadLater(nil)
	}
	ok = l.graph.device.Sync() == nil
	rows = make([][]float32, to-from)
	for i, output := range l.Outputs {
		for row := range rows {
			rows[row] = append(rows[row], results[i][row*output.Width():][:output.Width()]...)
		}
	}
	return rows, ok
}
