package kernel

import "math"

// A View is a matrix whose element (i, j) is Data[i*RowStep + j*ColStep]. One
// of the steps is 1.
type View struct {
	Data             []float32
	Rows, Cols       int
	RowStep, ColStep int
}

// Dense returns the row-major view of data.
func Dense(data []float32, rows, cols int) View { return View{data, rows, cols, cols, 1} }

// T returns the transpose.
func (v View) T() View { return View{v.Data, v.Cols, v.Rows, v.ColStep, v.RowStep} }

// Slice returns the rows from i up to j.
func (v View) Slice(i, j int) View {
	v.Data, v.Rows = v.Data[i*v.RowStep:], j-i
	return v
}

// Columns returns the columns from i up to j.
func (v View) Columns(i, j int) View {
	v.Data, v.Cols = v.Data[i*v.ColStep:], j-i
	return v
}

// Row returns row i of a row-major view.
func (v View) Row(i int) []float32 { return v.Data[i*v.RowStep:][:v.Cols] }

func (v View) at(i, j int) *float32 { return &v.Data[i*v.RowStep+j*v.ColStep] }

// Copy copies src to dst, which is row-major. Neither is empty.
func (s *Set) Copy(dst, src View) {
	if src.ColStep == 1 {
		s.copyRows(dst.Data, src.Data, src.Rows, src.Cols, dst.RowStep, src.RowStep)
		return
	}
	const block = 8
	if src.Rows < block || src.Cols < block {
		for i := range src.Rows {
			row := dst.Row(i)[:src.Cols]
			for j := range row {
				row[j] = src.Data[i+j*src.ColStep]
			}
		}
		return
	}
	// The last block of each dimension overlaps the one before it.
	lastRow := src.Rows - block
	for j := 0; j < src.Cols; j += block {
		j := min(j, src.Cols-block)
		to, from := dst.Data[j:], src.Data[j*src.ColStep:]
		s.transposeStrip(to, from, src.Rows/block, dst.RowStep, src.ColStep)
		if src.Rows%block != 0 {
			s.transposeStrip(to[lastRow*dst.RowStep:], from[lastRow:], 1, dst.RowStep, src.ColStep)
		}
	}
}

// pair rounds src to bfloat16 and joins column j with column j + dst.Cols in
// one word of dst, which has half the columns and lies the same way round. A
// product may pair its terms in any order, and this one needs no shuffling.
func (s *Set) pair(dst, src View) {
	if pairs := src.Cols / 2; pairs > 0 {
		high := src.Data[dst.Cols*src.ColStep:]
		if src.ColStep == 1 && dst.ColStep == 1 {
			s.pairRows(dst.Data, src.Data, high, src.Rows, pairs, dst.RowStep, src.RowStep)
		} else {
			s.pairRows(dst.Data, src.Data, high, pairs, src.Rows, dst.ColStep, src.ColStep)
		}
	}
	if last := src.Cols / 2; last < dst.Cols {
		for i := range src.Rows {
			*dst.at(i, last) = pairWord(*src.at(i, last), 0)
		}
	}
}

func pairWord(low, high float32) float32 {
	const half = 0x8000
	return math.Float32frombits((math.Float32bits(high)+half)&0xffff0000 | (math.Float32bits(low)+half)>>16)
}

func copyRowsPlain(dst, src []float32, rows, cols, dstStride, srcStride int) {
	for i := range rows {
		copy(dst[i*dstStride:][:cols], src[i*srcStride:])
	}
}

func pairRowsPlain(dst, low, high []float32, rows, cols, dstStride, srcStride int) {
	for i := range rows {
		for j := range cols {
			dst[i*dstStride+j] = pairWord(low[i*srcStride+j], high[i*srcStride+j])
		}
	}
}

// transposeStripPlain transposes 8 rows of 8×blocks columns.
func transposeStripPlain(dst, src []float32, blocks, dstStride, srcStride int) {
	for j := range 8 * blocks {
		row := dst[j*dstStride:][:8]
		for i := range row {
			row[i] = src[i*srcStride+j]
		}
	}
}
