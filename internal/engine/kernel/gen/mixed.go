package main

var mixedRoutines = []routine{
	{name: "roundToPairs", signature: "(dst, src []float32, scale float32)", count: "len(dst)", body: func(p *program) {
		rounded := func(part int) *value {
			return p.number(1.5*(1<<23)).plusProduct(p.readPart("src", part), p.given("scale"))
		}
		rounded(0).with(and, p.word(0xffff)).with(or, rounded(1).shifted(shiftLeft, 16)).into("dst")
	}},
}
