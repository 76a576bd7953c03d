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

// product makes a job that takes no blocks if out is not wanted.
func product(out device.Matrix, a, b C.Factor, depth int) C.Product {
	tiles := ceilDiv(out.Rows, C.TILE) * ceilDiv(out.Cols, C.TILE)
	return C.Product{out: matrix(out), a: a, b: b, depth: C.int(depth), blocks: C.int(tiles)}
}

// scatter makes a job that takes no blocks if out is not wanted.
func scatter(out, in device.Matrix, rows device.Ints, group int, drop device.Dropout) C.Scatter {
	return C.Scatter{
		out: matrix(out), in: matrix(in), rows: ints(rows), group: C.int(group), drop: dropout(drop),
		blocks: C.int(out.Rows * ceilDiv(out.Cols, C.STRIP)),
	}
}

func (s *stream) runSums(jobs *C.Sums) {
	blocks := 0
	for i := range jobs.products {
		blocks += int(jobs.products[i].blocks)
	}
	for i := range jobs.scatters {
		blocks += int(jobs.scatters[i].blocks)
	}
	s.sums.launch(s, grid{blocks: blocks}, jobs)
}

func (s *stream) Scatter(dSrc, dDst device.Matrix, rows device.Ints, drop device.Dropout) {
	s.runSums(&C.Sums{scatters: [C.MAX_SCATTERS]C.Scatter{scatter(dSrc, dDst, rows, 1, drop)}})
}

func (s *stream) Linear(l device.Linear) {
	y := product(l.Y, byRows(l.X), byColumns(l.W, 0), l.W.Rows)
	y.bias, y.tanh = floats(l.Bias), flag(l.Tanh)
	s.runSums(&C.Sums{products: [C.MAX_PRODUCTS]C.Product{y}})
}

func (s *stream) LinearGrad(l device.Linear, d device.LinearGrad) {
	dyRows, dyColumns, ones := byRows(d.DY), byColumns(d.DY, 0), C.Factor{}
	if l.Tanh {
		dyRows.tanh, dyColumns.tanh = floats(l.Y), floats(l.Y)
	}
	s.runSums(&C.Sums{products: [...]C.Product{
		product(d.DX, dyRows, byRows(l.W), l.W.Cols),
		product(d.DW, byColumns(l.X, 0), dyColumns, d.DY.Rows),
		product(d.DBias, ones, dyColumns, d.DY.Rows),
	}})
}
