package main

import "math"

var softmaxRoutines = []routine{
	{name: "Max", signature: "(x []float32) float32", count: "len(x)", body: func(p *program) {
		p.read("x").reduce(maxFloat, -math.MaxFloat32)
	}},
	{name: "ExpSum", signature: "(dst, src []float32, shift float32) float32", count: "len(dst)", body: func(p *program) {
		p.read("src").plus(p.given("shift")).exp().into("dst").reduce(addFloat, 0)
	}},
}

// exp writes v as n ln 2 + r and returns 2ⁿ times a Taylor polynomial of r.
// Its argument stops at ±60, which keeps later products clear of denormals.
func (v *value) exp() *value {
	// Adding this rounds to a whole number and leaves its exponent field, n+127,
	// in the low bits.
	const rounder = 1.5*(1<<23) + 127
	x := v.clamped(v.number(-60), v.number(60))
	rounded := v.number(rounder).plusProduct(x, v.number(math.Log2E))
	r := x.plusProduct(rounded.minus(v.number(rounder)), v.number(-math.Ln2))
	sum := v.number(1.0 / 720)
	for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1} {
		sum = v.number(coefficient).plusProduct(sum, r)
	}
	return sum.times(rounded.shifted(shiftLeft, 23))
}
