//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
)

func layerNorm(n device.LayerNorm) C.LayerNorm {
	return C.LayerNorm{
		y: matrix(n.Y), x: matrix(n.X), residual: matrix(n.Residual),
		gain: floats(n.Gain), bias: floats(n.Bias), epsilon: C.float(n.Epsilon),
	}
}

func (s *stream) LayerNorm(n device.LayerNorm) {
	s.layerNorm.launch(s, warpPerRow(n.X), new(layerNorm(n)))
}

func (s *stream) LayerNormGrad(n device.LayerNorm, d device.LayerNormGrad) {
	var dGains device.Matrix
	if !d.DGain.Empty() {
		dGains = s.Alloc(n.X.Rows, n.X.Cols)
	}
	arguments, ones := layerNorm(n), C.Factor{}
	arguments.d_y, arguments.d_x, arguments.d_gains = matrix(d.DY), matrix(d.DX), matrix(dGains)
	s.layerNormGrad.launch(s, warpPerRow(n.X), &arguments)
	s.runSums(&C.Sums{products: [C.MAX_PRODUCTS]C.Product{
		s.product(d.DGain, ones, byColumns(dGains, 0), n.X.Rows),
		s.product(d.DBias, ones, byColumns(d.DY, 0), n.X.Rows),
	}})
	s.Free(dGains)
}

func (s *stream) GELU(y, x device.Matrix) { s.GELUGrad(y, device.Matrix{}, x) }

func (s *stream) GELUGrad(dx, dy, x device.Matrix) {
	s.gelu.launch(s, threadPerElement(dx), &C.Gelu{out: matrix(dx), x: floats(x), d_y: floats(dy)})
}

// selfAttention gives each head a block for every tile of every lane, as Head in
// self_attention.cuh numbers them.
func selfAttention(a device.SelfAttention) (grid, C.SelfAttention) {
	width := a.QKV.Cols / 3 / a.Heads
	return grid{blocks: (a.Lanes.End()/C.TILE + a.Lanes.Spans()) * a.Heads}, C.SelfAttention{
		out: matrix(a.Out), qkv: matrix(a.QKV), bias: matrix(a.Bias), lanes: ints(a.Lanes), lane_count: C.int(a.Lanes.Spans()),
		heads: C.int(a.Heads), width: C.int(width), scale: C.float(1 / math.Sqrt(float64(width))),
	}
}

func (s *stream) selfAttending() *selfAttentionKernels {
	if s.precision == device.BFloat16 {
		return &s.tensorAttention
	}
	return &s.floatAttention
}

func (s *stream) SelfAttend(a device.SelfAttention) {
	tiles, arguments := selfAttention(a)
	s.selfAttending().forward.launch(s, tiles, &arguments)
}

func (s *stream) SelfAttendGrad(dQKV, dOut device.Matrix, a device.SelfAttention) {
	summaries := s.Alloc(a.Lanes.End()*a.Heads, C.sizeof_Summary/wordSize)
	tiles, arguments := selfAttention(a)
	arguments.d_qkv, arguments.d_out, arguments.summaries = matrix(dQKV), matrix(dOut), floats(summaries)
	s.selfAttending().queriesGrad.launch(s, tiles, &arguments)
	s.selfAttending().keysGrad.launch(s, tiles, &arguments)
	s.Free(summaries)
}
