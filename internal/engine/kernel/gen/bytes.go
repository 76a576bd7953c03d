package main

var byteRoutines = []routine{
	{name: "largest", signature: "(x []float32) float32", count: "len(x)", body: func(p *program) {
		p.read("x").with(and, p.word(0x7fffffff)).reduce(maxFloat, 0)
	}},
	{name: "roundToBytes", signature: "(dst, src []float32, scale, rounder float32)", count: "len(dst)", body: func(p *program) {
		rounded := func(part int) *value {
			return p.given("rounder").plusProduct(p.readPart("src", part), p.given("scale")).with(and, p.word(0xff))
		}
		word := rounded(0)
		for part := 1; part < 4; part++ {
			word = word.with(or, rounded(part).shifted(shiftLeft, 8*part))
		}
		word.into("dst")
	}},
	{name: "addSums", signature: "(dst, base, sums, scales []float32, scale float32)", count: "len(dst)", body: func(p *program) {
		p.read("base").plusProduct(p.read("sums").apply(intToFloat).times(p.given("scale")), p.read("scales")).into("dst")
	}},
}
