package transformer

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
)

// A rounding says which elements of a matrix share a scale in eight bits.
type rounding int

const (
	never    rounding = iota
	byRow             // embeddings, which are read a row at a time
	byColumn          // projections, whose sums can then be made in whole numbers
)

// A table is a row-major matrix, as floats or else as bytes and their scales.
type table struct {
	shape
	floats []float32
	bytes  []int8
	scales []float32
}

func (s shape) scaleCount() int {
	if s.rounding == byRow {
		return s.rows
	}
	return s.cols
}

// rounded returns the table in eight bits, if it is of a kind that is rounded.
func (t table) rounded() table {
	if t.rounding == never || t.floats == nil {
		return t
	}
	r := table{shape: t.shape, bytes: make([]int8, len(t.floats)), scales: make([]float32, t.scaleCount())}
	rowStep, colStep := 0, 1
	if t.rounding == byRow {
		rowStep, colStep = 1, 0
	}
	// Sizes compare as their bits do, which is quicker.
	largest := make([]uint32, len(r.scales))
	for i := range t.rows {
		for j, v := range t.floats[i*t.cols:][:t.cols] {
			if size, at := math.Float32bits(v)&math.MaxInt32, i*rowStep+j*colStep; size > largest[at] {
				largest[at] = size
			}
		}
	}
	const tiny = 1e-20 // stands in for the size of zeros
	for i, size := range largest {
		r.scales[i] = max(math.Float32frombits(size), tiny) / math.MaxInt8
	}
	const rounder = 1.5 * (1 << 23) // adding it rounds a float32 into its lowest byte
	for i := range t.rows {
		row := r.bytes[i*t.cols:][:t.cols]
		for j, v := range t.floats[i*t.cols:][:t.cols] {
			row[j] = int8(math.Float32bits(v/r.scales[i*rowStep+j*colStep] + rounder))
		}
	}
	return r
}

// asBytes returns a projection in eight bits.
func (t table) asBytes() device.Bytes {
	t = t.rounded()
	return device.Bytes{Rows: t.rows, Cols: t.cols, Values: t.bytes, Scales: t.scales}
}

// asFloats returns any table but the pieces', perhaps in the same memory.
func (t table) asFloats() []float32 {
	if t.floats != nil {
		return t.floats
	}
	return t.asBytes().Floats()
}

// row copies one row of the pieces' or the positions' table to dst.
func (t table) row(dst []float32, i int) {
	if t.floats != nil {
		copy(dst, t.floats[i*t.cols:][:t.cols])
		return
	}
	for j, v := range t.bytes[i*t.cols:][:t.cols] {
		dst[j] = float32(v) * t.scales[i]
	}
}
