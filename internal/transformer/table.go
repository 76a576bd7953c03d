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
	// Sizes compare as their bits do, which is quicker.
	largest := make([]uint32, len(r.scales))
	for i := range t.rows {
		row := t.floats[i*t.cols:][:t.cols]
		if t.rounding == byRow {
			var own uint32
			for _, v := range row {
				own = max(own, math.Float32bits(v)&math.MaxInt32)
			}
			largest[i] = own
			continue
		}
		for j, v := range row[:len(largest)] {
			largest[j] = max(largest[j], math.Float32bits(v)&math.MaxInt32)
		}
	}
	const tiny = 1e-20 // stands in for the size of zeros
	for i, size := range largest {
		r.scales[i] = max(math.Float32frombits(size), tiny) / math.MaxInt8
	}
	const rounder = 1.5 * (1 << 23) // adding it rounds a float32 into its lowest byte
	for i := range t.rows {
		row, scales, step := r.bytes[i*t.cols:][:t.cols], r.scales, 1
		if t.rounding == byRow {
			scales, step = scales[i:], 0
		}
		for j, v := range t.floats[i*t.cols:][:t.cols] {
			row[j] = int8(math.Float32bits(v/scales[j*step] + rounder))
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
