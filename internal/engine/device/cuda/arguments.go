//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import "github.com/purport/purport/internal/engine/device"

// An empty slice of a matrix or list has an address, but kernels take null for
// "left out".

func floats(m device.Matrix) C.Floats {
	if m.Empty() {
		return 0
	}
	return C.Floats(m.Addr)
}

func ints(v device.Ints) C.Ints {
	if v.Empty() {
		return 0
	}
	return C.Ints(v.Addr)
}

func matrix(m device.Matrix) C.Matrix {
	if m.Empty() {
		return C.Matrix{}
	}
	return C.Matrix{data: C.Floats(m.Addr), rows: C.int(m.Rows), cols: C.int(m.Cols)}
}

func dropout(d device.Dropout) C.Dropout {
	return C.Dropout{seed: C.uint(d.Seed), threshold: C.uint(d.Threshold()), scale: C.float(d.Scale())}
}

func spans(s device.Spans) C.Spans {
	return C.Spans{lanes: ints(s.Lanes), ranges: ints(s.Ranges), lane_count: C.int(s.Lanes.Spans())}
}

func flag(set bool) C.int {
	if set {
		return 1
	}
	return 0
}
