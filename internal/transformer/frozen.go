package transformer

import (
	"context"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/threads"
)

// Frozen is a model on a device. It never changes, and any number of goroutines may
// use it, each with a Reader.
type Frozen struct {
	Model *Model

	matrices map[string]device.Matrix
	layers   [][]device.Matrix // in the order of layerShapes
}

// Freeze puts all but the embeddings on d, which keeps them until it is closed. With
// inBytes the projections are rounded, if they are not yet, and multiplied as whole
// numbers where d can; no gradient then passes through them.
func (m *Model) Freeze(d device.Device, inBytes bool) (*Frozen, error) {
	var tables []table
	for _, s := range m.Config.shapes() {
		if s.name != piecesName && s.name != positionsName {
			tables = append(tables, m.tables[s.name])
		}
	}
	_ = threads.Each(context.Background(), len(tables), 0, func(i int) error {
		if t := tables[i]; inBytes {
			tables[i] = t.rounded()
		} else {
			tables[i] = table{shape: t.shape, floats: t.asFloats()}
		}
		return nil
	})
	f := &Frozen{Model: m, matrices: map[string]device.Matrix{}, layers: make([][]device.Matrix, m.Config.Depth)}
	for _, t := range tables {
		if t.floats == nil {
			f.matrices[t.name] = d.FreezeBytes(t.asBytes())
		} else {
			f.matrices[t.name] = d.Freeze(t.floats, t.rows, t.cols)
		}
	}
	for layer := range f.layers {
		for _, s := range m.Config.layerShapes(layer) {
			f.layers[layer] = append(f.layers[layer], f.matrices[s.name])
		}
	}
	m.mapping.Evict() // from now on, only the embeddings of pieces that occur are read
	return f, d.Sync()
}

// Source is the graph.Source of these weights.
func (f *Frozen) Source(name string, _, _ int) (weights device.Matrix, trained bool) {
	return f.matrices[name], false
}
