package main

var vectorRoutines = []routine{
	{name: "Add", signature: "(dst, a, b []float32)", count: "len(dst)", body: func(p *program) {
		p.read("a").plus(p.read("b")).into("dst")
	}},
	{name: "AddScaled", signature: "(dst, src []float32, scale float32)", count: "len(dst)", body: func(p *program) {
		p.read("dst").plusProduct(p.read("src"), p.given("scale")).into("dst")
	}},
	{name: "Affine", signature: "(dst, src []float32, scale, shift float32)", count: "len(dst)", body: func(p *program) {
		p.given("shift").plusProduct(p.read("src"), p.given("scale")).into("dst")
	}},
	{name: "Sum", signature: "(x []float32) float32", count: "len(x)", body: func(p *program) {
		p.read("x").reduce(addFloat, 0)
	}},
	{name: "Dot", signature: "(a, b []float32) float32", count: "len(a)", body: func(p *program) {
		p.read("a").times(p.read("b")).reduce(addFloat, 0)
	}},
	{name: "Dropout", signature: "(dst, src []float32, seed uint32, threshold, scale float32)", count: "len(dst)", body: func(p *program) {
		x := p.index().with(addInt, p.given("seed"))
		x = x.with(xor, x.shifted(shiftRight, 16)).with(multiplyInt, p.word(0x7feb352d))
		x = x.with(xor, x.shifted(shiftRight, 15)).with(multiplyInt, p.word(0x846ca68b))
		// Whole numbers, so clamping gives exactly 0 or 1 with no comparison.
		margin := x.shifted(shiftRight, 8).apply(intToFloat).minus(p.given("threshold")).plus(p.number(1))
		margin.clamped(p.number(0), p.number(1)).times(p.given("scale")).times(p.read("src")).into("dst")
	}},
}
