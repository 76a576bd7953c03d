package kernel

import "math"

// Routines on the columns of a row-major matrix need no sum across a vector's lanes.

// The masks with which raiseToColumns compares values, or their magnitudes.
const signedValues, magnitudes = math.MaxUint32, math.MaxInt32

// SoftmaxColumns replaces each column by the softmax of it times a positive scale.
func (m *Multiplier) SoftmaxColumns(x View, scale float32) {
	both := m.rowScales.Take(2 * x.Cols)
	highest, sums := both[:x.Cols], both[x.Cols:]
	copy(highest, x.Row(0))
	clear(sums)
	m.set.raiseToColumns(highest, x.Data, x.Data, x.Rows, x.Cols, x.RowStep, signedValues)
	m.set.expColumns(x.Data, sums, highest, x.Rows, x.Cols, x.RowStep, scale)
	m.set.divideColumns(x.Data, sums, x.Rows, x.Cols, x.RowStep)
}

// raiseToColumnsPlain's twins fetch as many rows from ahead as they read.
func raiseToColumnsPlain(highest, x, _ []float32, rows, cols, stride int, mask uint32) {
	for i := range rows {
		for j, v := range x[i*stride:][:cols] {
			highest[j] = max(highest[j], math.Float32frombits(math.Float32bits(v)&mask))
		}
	}
}

func expColumnsPlain(x, sums, highest []float32, rows, cols, stride int, scale float32) {
	for i := range rows {
		row := x[i*stride:][:cols]
		for j := range row {
			row[j] = exp((row[j] - highest[j]) * scale)
			sums[j] += row[j]
		}
	}
}

func divideColumnsPlain(x, by []float32, rows, cols, stride int) {
	for i := range rows {
		for j := range cols {
			x[i*stride+j] /= by[j]
		}
	}
}

// roundColumnsPlain joins four arrays, times scales, in words, and cuts those into rows of dst.
func roundColumnsPlain(dst, w, x, y, z, scales []float32, rows, cols, dstStride int, rounder float32) {
	for at := range rows * cols {
		var word uint32
		for part, terms := range [...][]float32{w, x, y, z} {
			word |= math.Float32bits(fused(terms[at], scales[at], rounder)) & 0xff << (8 * part)
		}
		dst[at/cols*dstStride+at%cols] = math.Float32frombits(word)
	}
}
