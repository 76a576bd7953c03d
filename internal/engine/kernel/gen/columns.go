package main

var columnRoutines = []routine{
	{
		name:      "raiseToColumns",
		signature: "(highest, x, ahead []float32, rows, cols, stride int, mask uint32)",
		count:     "cols",
		strides:   map[string]string{"x": "stride", "ahead": "stride"},
		body: func(p *program) {
			p.fetch("ahead", 0)
			p.read("highest").with(maxFloat, p.read("x").with(and, p.given("mask"))).into("highest")
		},
	},
	{
		name:      "expColumns",
		signature: "(x, sums, highest []float32, rows, cols, stride int, scale float32)",
		count:     "cols",
		strides:   map[string]string{"x": "stride"},
		body: func(p *program) {
			p.read("x").minus(p.read("highest")).times(p.given("scale")).exp().into("x").plus(p.read("sums")).into("sums")
		},
	},
	{
		name:      "divideColumns",
		signature: "(x, by []float32, rows, cols, stride int)",
		count:     "cols",
		strides:   map[string]string{"x": "stride"},
		body:      func(p *program) { p.read("x").over(p.read("by")).into("x") },
	},
	{
		name:      "roundColumns",
		signature: "(dst, w, x, y, z, scales []float32, rows, cols, dstStride int, rounder float32)",
		count:     "cols",
		strides:   map[string]string{"dst": "dstStride", "w": "cols", "x": "cols", "y": "cols", "z": "cols", "scales": "cols"},
		body: func(p *program) {
			scales := p.read("scales")
			p.joinBytes(p.word(0xff), func(part int) *value {
				return p.given("rounder").plusProduct(p.read("wxyz"[part:part+1]), scales)
			}).into("dst")
		},
	},
}
