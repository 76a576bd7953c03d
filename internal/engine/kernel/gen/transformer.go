package main

import "math"

const signBit = 1 << 31

var transformerRoutines = []routine{
	{name: "GELU", signature: "(dst, src []float32)", count: "len(dst)", body: func(p *program) {
		x := p.read("src")
		size := x.boundedSize()
		p.number(0).with(maxFloat, x).minus(size.times(size.normalTail())).into("dst")
	}},
	{name: "GELUGrad", signature: "(dx, dy, x []float32)", count: "len(dx)", body: func(p *program) {
		x := p.read("x")
		size := x.boundedSize()
		density := size.times(size).times(p.number(-0.5)).exp().times(p.number(1 / (math.Sqrt2 * math.SqrtPi)))
		// The slope less a half is an odd function.
		odd := p.number(0.5).minus(size.normalTail()).plusProduct(size, density)
		odd.with(xor, x.with(and, p.word(signBit))).plus(p.number(0.5)).times(p.read("dy")).into("dx")
	}},
	{name: "AddProduct", signature: "(dst, base, a, b []float32, scale float32)", count: "len(dst)", body: func(p *program) {
		p.read("base").plusProduct(p.read("a").times(p.given("scale")), p.read("b")).into("dst")
	}},
}

// boundedSize returns |v|, up to where the normal distribution has no tail left.
func (v *value) boundedSize() *value {
	return v.number(8).with(minFloat, v.with(and, v.word(signBit-1)))
}

// normalTail returns Φ(−v) for v ≥ 0, by formula 26.2.19 of Abramowitz and Stegun,
// which is off by less than 1.5e-7.
func (v *value) normalTail() *value {
	sum := v.number(0.0000053830)
	for _, coefficient := range []float32{0.0000488906, 0.0000380036, 0.0032776263, 0.0211410061, 0.0498673470, 1} {
		sum = v.number(coefficient).plusProduct(sum, v)
	}
	for range 4 {
		sum = sum.times(sum)
	}
	return v.number(0.5).over(sum)
}
