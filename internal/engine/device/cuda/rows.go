//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import "github.com/purport/purport/internal/engine/device"

func threadPerElement(m device.Matrix) grid { return grid{blocks: ceilDiv(m.Len(), C.THREADS)} }

func three(whole, a, b device.Matrix) *C.Three {
	return &C.Three{whole: matrix(whole), a: matrix(a), b: matrix(b)}
}

func (s *stream) Gather(dst, src device.Matrix, rows device.Ints, drop device.Dropout) {
	s.gather.launch(s, threadPerElement(dst), &C.Gather{dst: matrix(dst), src: matrix(src), rows: ints(rows), drop: dropout(drop)})
}

func (s *stream) Add(dst, a, b device.Matrix) {
	s.add.launch(s, threadPerElement(dst), three(dst, a, b))
}

func (s *stream) Join(dst, a, b device.Matrix) {
	s.join.launch(s, threadPerElement(dst), three(dst, a, b))
}

func (s *stream) Split(a, b, src device.Matrix) {
	s.split.launch(s, threadPerElement(src), three(src, a, b))
}

func (s *stream) Accumulate(total, x device.Matrix) {
	s.accumulate.launch(s, grid{blocks: 1}, &C.Accumulate{total: matrix(total), x: matrix(x)})
}
