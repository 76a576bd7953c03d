package conformance

import (
	"slices"

	"github.com/purport/purport/internal/engine/device"
)

func transformerChecks() []Check {
	return slices.Concat(
		checksOf("LayerNorm",
			layerNorm{rows: 1, h: 1, wants: all},
			layerNorm{rows: 3, h: 7, residual: true, wants: all},
			layerNorm{rows: 7, h: 33, wants: "DX"},
			layerNorm{rows: 17, h: 3, residual: true, wants: "DGain"},
			layerNorm{rows: 5, h: 64, residual: true, wants: "DBias"},
			layerNorm{rows: 203, h: 389, residual: true, wants: all}),
		checksOf("GELU", gelu{rows: 1, cols: 1}, gelu{rows: 7, cols: 33}, gelu{rows: 67, cols: 1031}),
		checksOf("SelfAttend",
			selfAttend{heads: 1, d: 1, lanes: 1, longest: 1},
			selfAttend{heads: 3, d: 7, lanes: 3, longest: 5},
			selfAttend{heads: 2, d: 8, lanes: 7, longest: 17, bias: true},
			selfAttend{heads: 12, d: 32, lanes: 5, longest: 33},
			selfAttend{heads: 2, d: 64, lanes: 3, longest: 301, bias: true}),
		inBytes(checksOf("FreezeBytes",
			byteLinear{rows: 1, in: 1, out: 1},
			byteLinear{rows: 1, in: 33, out: 150},
			byteLinear{rows: 7, in: 18, out: 33},
			byteLinear{rows: 67, in: 384, out: 131})))
}

type layerNorm struct {
	rows, h  int
	residual bool
	wants    wishList
}

func (s layerNorm) work() int { return 4 * s.rows * s.h }

func (s layerNorm) calls(t *trial) {
	n := device.LayerNorm{
		Y: t.output("Y", s.rows, s.h), X: t.place("X", argument, s.rows, s.h, t.uniform(s.rows*s.h, -1, 5)),
		Gain: t.input("Gain", 1, s.h, 2), Bias: t.input("Bias", 1, s.h, 1), Epsilon: 0.01,
	}
	if s.residual {
		n.Residual = t.input("Residual", s.rows, s.h, 2)
	}
	t.LayerNorm(n)
	d := device.LayerNormGrad{
		DY: t.input("DY", s.rows, s.h, 1), DX: t.gradient("DX", n.X, s.wants),
		DGain: t.gradient("DGain", n.Gain, s.wants), DBias: t.gradient("DBias", n.Bias, s.wants),
	}
	t.LayerNormGrad(n, d)
}

type gelu struct{ rows, cols int }

func (s gelu) work() int { return 10 * s.rows * s.cols }

func (s gelu) calls(t *trial) {
	x := t.input("x", s.rows, s.cols, float32(min(s.cols, 9)))
	t.GELU(t.output("y", s.rows, s.cols), x)
	t.GELUGrad(t.output("dx", s.rows, s.cols), t.input("dy", s.rows, s.cols, 1), x)
}

type selfAttend struct {
	heads, d, lanes, longest int
	bias                     bool
}

func (s selfAttend) work() int { return s.lanes * s.longest * s.longest * s.heads * s.d }

func (s selfAttend) calls(t *trial) {
	lanes := t.ints(offsets(t.lengths(s.lanes, s.longest)))
	rows, h := lanes.End(), s.heads*s.d
	a := device.SelfAttention{Out: t.output("Out", rows, h), QKV: t.input("QKV", rows, 3*h, 2), Heads: s.heads, Lanes: lanes}
	if s.bias {
		a.Bias = t.input("Bias", s.heads, 2*s.longest-1, 2)
	}
	t.SelfAttend(a)
	t.SelfAttendGrad(t.output("dQKV", rows, 3*h), t.input("dOut", rows, h, 1), a)
}

type byteLinear struct{ rows, in, out int }

func (s byteLinear) work() int { return s.rows * s.in * s.out }

func (s byteLinear) calls(t *trial) {
	b := device.Bytes{Rows: s.in, Cols: s.out, Scales: t.uniform(s.out, 0.001, 0.01)}
	for _, v := range t.draw(s.in*s.out, -127, 128) {
		b.Values = append(b.Values, int8(v))
	}
	w := t.FreezeBytes(b)
	t.frozen = append(t.frozen, w)
	t.Linear(device.Linear{Y: t.output("Y", s.rows, s.out), X: t.input("X", s.rows, s.in, 1), W: w, Bias: t.input("Bias", 1, s.out, 1)})
}
