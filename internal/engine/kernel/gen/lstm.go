package main

// The parts of an LSTM's gates.
const (
	inputGate = iota
	forgetGate
	candidate
	outputGate
)

var lstmRoutines = []routine{
	{name: "Tanh", signature: "(dst, src []float32)", count: "len(dst)", body: func(p *program) {
		p.read("src").tanh().into("dst")
	}},
	{name: "TanhGrad", signature: "(dx, dy, y []float32)", count: "len(dx)", body: func(p *program) {
		p.read("y").tanhSlope().times(p.read("dy")).into("dx")
	}},
	{name: "Gates", signature: "(gates, recurrent, input []float32, width int)", count: "width", body: func(p *program) {
		for part := range 4 {
			x := p.readPart("recurrent", part).plus(p.readPart("input", part))
			if part == candidate {
				x.tanh().intoPart("gates", part)
			} else {
				x.sigmoid().intoPart("gates", part)
			}
		}
	}},
	{name: "Cell", signature: "(h, c, cBefore, gates []float32)", count: "len(h)", body: func(p *program) {
		c := p.readPart("gates", forgetGate).times(p.read("cBefore")).
			plusProduct(p.readPart("gates", inputGate), p.readPart("gates", candidate)).into("c")
		c.tanh().times(p.readPart("gates", outputGate)).into("h")
	}},
	{name: "CellGrad", signature: "(gates, dcBefore, dh, dc, c, cBefore []float32)", count: "len(dh)", body: func(p *program) {
		squashed, dh, o := p.read("c").tanh(), p.read("dh"), p.readPart("gates", outputGate)
		dc := p.read("dc").plusProduct(dh.times(o), squashed.tanhSlope())
		dh.times(squashed).times(o.sigmoidSlope()).intoPart("gates", outputGate)
		i, g := p.readPart("gates", inputGate), p.readPart("gates", candidate)
		dc.times(g).times(i.sigmoidSlope()).intoPart("gates", inputGate)
		dc.times(i).times(g.tanhSlope()).intoPart("gates", candidate)
		f := p.readPart("gates", forgetGate)
		dc.times(p.read("cBefore")).times(f.sigmoidSlope()).intoPart("gates", forgetGate)
		p.read("dcBefore").plusProduct(dc, f).into("dcBefore")
	}},
}

func (v *value) sigmoid() *value {
	denominator := v.times(v.number(-1)).exp().plus(v.number(1))
	return v.number(1).over(denominator)
}

func (v *value) tanh() *value {
	denominator := v.plus(v).exp().plus(v.number(1))
	return v.number(1).minus(v.number(2).over(denominator))
}

// The slopes of the activations, from their results.
func (v *value) sigmoidSlope() *value { return v.minus(v.times(v)) }
func (v *value) tanhSlope() *value    { return v.number(1).minus(v.times(v)) }
