package graph

import "github.com/purport/purport/internal/engine/device"

// LayerNorm normalises each row of x + residual, with the weights name.gain and
// name.bias. The residual may be nil.
func (g *Graph) LayerNorm(name string, x, residual *Value, epsilon float32) *Value {
	gain, bias := g.Weight(name+".gain", 1, x.Width()), g.Weight(name+".bias", 1, x.Width())
	y := g.add("norm", x.Width(), x, residual, gain, bias)
	var call device.LayerNorm
	y.forward = func() {
		if residual != nil {
			mustMatch("LayerNorm", residual.matrix.Len(), x.matrix.Len())
		}
		call = device.LayerNorm{
			Y: y.result(x.matrix.Rows), X: x.matrix, Residual: residual.Matrix(),
			Gain: gain.matrix, Bias: bias.matrix, Epsilon: epsilon,
		}
		g.device.LayerNorm(call)
	}
	y.backward = func(dy device.Matrix) {
		dx, twin := y.dInput(0), y.dInput(1)
		if dx.Empty() {
			dx, twin = twin, dx
		}
		g.device.LayerNormGrad(call, device.LayerNormGrad{DY: dy, DX: dx, DGain: y.dInput(2), DBias: y.dInput(3)})
		if !twin.Empty() {
			g.device.Gather(twin, dx, device.Ints{}, device.Dropout{})
		}
	}
	return y
}

// GELU returns x Φ(x).
func (g *Graph) GELU(x *Value) *Value {
	y := g.add("gelu", x.Width(), x)
	y.forward = func() { g.device.GELU(y.result(x.matrix.Rows), x.matrix) }
	y.backward = func(dy device.Matrix) { g.device.GELUGrad(y.dInput(0), dy, x.matrix) }
	return y
}

// SelfAttend is attention within each lane, as device.SelfAttention describes. The
// bias may be nil, and is never trained.
func (g *Graph) SelfAttend(qkv, bias *Value, heads int, lanes *device.Ints) *Value {
	mustMatch("SelfAttend", qkv.Width(), qkv.Width()/(3*heads)*3*heads)
	if bias != nil && bias.learns {
		panic("graph: SelfAttend cannot train its bias")
	}
	y := g.add("self-attend", qkv.Width()/3, qkv, bias)
	var call device.SelfAttention
	y.forward = func() {
		mustMatch("SelfAttend", qkv.matrix.Rows, lanes.End())
		for lane := 0; bias != nil && lane < lanes.Spans(); lane++ {
			from, to := lanes.Span(lane)
			mustMatch("SelfAttend", to-from, min(to-from, bias.Width()/2+1))
		}
		call = device.SelfAttention{Out: y.result(lanes.End()), QKV: qkv.matrix, Heads: heads, Lanes: *lanes, Bias: bias.Matrix()}
		g.device.SelfAttend(call)
	}
	y.backward = func(dy device.Matrix) { g.device.SelfAttendGrad(y.dInput(0), dy, call) }
	return y
}
