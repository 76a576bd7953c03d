//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import "github.com/purport/purport/internal/engine/device"

// byRows makes a factor that is summed along m's rows: its (i, k) is m[i,k].
func byRows(m device.Matrix) C.Factor {
	return C.Factor{data: floats(m), stride: C.int(m.Cols), depth_stride: 1}
}

// byColumns makes a factor whose (i, k) is m[k, first+i].
func byColumns(m device.Matrix, first int) C.Factor {
	return C.Factor{data: floats(m) + C.Floats(first*wordSize), stride: 1, depth_stride: C.int(m.Cols)}
}

// product makes a job that takes no blocks if out is not wanted. A factor of ones
// makes it a sum, and those are float32 at either precision.
func (s *stream) product(out device.Matrix, a, b C.Factor, depth int) C.Product {
	narrow, side := s.precision == device.BFloat16 && a.data != 0, C.TILE
	if narrow {
		side = C.TENSOR_TILE
	}
	tiles := ceilDiv(out.Rows, side) * ceilDiv(out.Cols, side)
	return C.Product{out: matrix(out), a: a, b: b, depth: C.int(depth), blocks: C.int(tiles), narrow: flag(narrow)}
}

// scatter makes a job that takes no blocks if out is not wanted.
func scatter(out, in device.Matrix, rows device.Ints, group int, drop device.Dropout) C.Scatter {
	return C.Scatter{
		out: matrix(out), in: matrix(in), rows: ints(rows), group: C.int(group), drop: dropout(drop),
		blocks: C.int(out.Rows * ceilDiv(out.Cols, C.STRIP)),
	}
}

func (s *stream) runSums(jobs *C.Sums) {
	sums, blocks := s.sums, 0
	for i := range jobs.products {
		blocks += int(jobs.products[i].blocks)
		if jobs.products[i].narrow != 0 {
			sums = s.tensorSums
		}
	}
	for i := range jobs.scatters {
		blocks += int(jobs.scatters[i].blocks)
	}
	sums.launch(s, grid{blocks: blocks}, jobs)
}

func (s *stream) Scatter(dSrc, dDst device.Matrix, rows device.Ints, drop device.Dropout) {
	s.runSums(&C.Sums{scatters: [C.MAX_SCATTERS]C.Scatter{scatter(dSrc, dDst, rows, 1, drop)}})
}

func (s *stream) Linear(l device.Linear) {
	y := s.product(l.Y, byRows(l.X), byColumns(l.W, 0), l.W.Rows)
	y.bias, y.tanh = floats(l.Bias), flag(l.Tanh)
	s.runSums(&C.Sums{products: [C.MAX_PRODUCTS]C.Product{y}})
}

func (s *stream) LinearGrad(l device.Linear, d device.LinearGrad) {
	dyRows, dyColumns, ones := byRows(d.DY), byColumns(d.DY, 0), C.Factor{}
	if l.Tanh {
		dyRows.tanh, dyColumns.tanh = floats(l.Y), floats(l.Y)
	}
	s.runSums(&C.Sums{products: [...]C.Product{
		s.product(d.DX, dyRows, byRows(l.W), l.W.Cols),
		s.product(d.DW, byColumns(l.X, 0), dyColumns, d.DY.Rows),
		s.product(d.DBias, ones, dyColumns, d.DY.Rows),
	}})
}
