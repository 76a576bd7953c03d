package main

var byteRoutines = []routine{
	{name: "largest", signature: "(x []float32) float32", count: "len(x)", body: func(p *program) {
		p.read("x").with(and, p.word(0x7fffffff)).reduce(maxFloat, 0)
	}},
	{name: "roundToBytes", signature: "(dst, src []float32, scale, rounder float32)", count: "len(dst)", body: func(p *program) {
		p.joinBytes(p.word(0xff), func(part int) *value {
			return p.given("rounder").plusProduct(p.readPart("src", part), p.given("scale"))
		}).into("dst")
	}},
	{name: "addSums", signature: "(dst, base, sums, scales []float32, scale float32)", count: "len(dst)", body: func(p *program) {
		p.read("base").plusProduct(p.read("sums").apply(intToFloat).times(p.given("scale")), p.read("scales")).into("dst")
	}},
}
