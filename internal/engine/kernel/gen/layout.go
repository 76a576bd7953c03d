package main

// Packing reads a narrow strip of many rows, which the processor does not foresee.
// The next strip lies this many words to the right.
const nextPanel = 32

var layoutRoutines = []routine{
	{
		name:      "copyRows",
		signature: "(dst, src []float32, rows, cols, dstStride, srcStride int)",
		count:     "cols",
		strides:   map[string]string{"dst": "dstStride", "src": "srcStride"},
		body:      func(p *program) { p.readAhead("src", nextPanel).into("dst") },
	},
	{name: "prefetch", signature: "(x []float32)", count: "len(x)", body: func(p *program) { p.fetch("x", 0) }},
	{
		name:      "pairRows",
		signature: "(dst, low, high []float32, rows, cols, dstStride, srcStride int)",
		count:     "cols",
		strides:   map[string]string{"dst": "dstStride", "low": "srcStride", "high": "srcStride"},
		body: func(p *program) {
			half := p.word(0x8000)
			low := p.readAhead("low", nextPanel).with(addInt, half).shifted(shiftRight, 16)
			p.readAhead("high", nextPanel).with(addInt, half).with(and, p.word(0xffff0000)).with(or, low).into("dst")
		},
	},
}

// emitTranspose writes the transposition of a strip of 8×8 blocks, where the
// machine has one, and returns the name of the function to use.
func emitTranspose(target machine) string {
	m, ok := target.(*x86)
	if !ok {
		return "transposeStripPlain"
	}
	name, parameters := m.function("transposeStrip", "(dst, src []float32, blocks, dstStride, srcStride int)")
	dst, src := loadArgument(m, parameters["dst"]), loadArgument(m, parameters["src"])
	dstStride, srcStride := loadArgument(m, parameters["dstStride"]), loadArgument(m, parameters["srcStride"])
	row := m.newGeneral()
	m.repeat(loadArgument(m, parameters["blocks"]), func() {
		m.emit("MOVQ %s, %s", src, row)
		for i := range 8 {
			m.emit("VMOVUPS (%s), Y%d", row, i)
			m.offset(row, row, srcStride)
		}
		// Three rounds exchange single words, pairs, and halves of a vector.
		for i := 0; i < 8; i += 2 {
			m.emit("VUNPCKLPS Y%d, Y%d, Y%d", i+1, i, 8+i)
			m.emit("VUNPCKHPS Y%d, Y%d, Y%d", i+1, i, 9+i)
		}
		for i := range 4 {
			from := 8 + i/2*4 + i%2
			m.emit("VUNPCKLPD Y%d, Y%d, Y%d", from+2, from, 2*i)
			m.emit("VUNPCKHPD Y%d, Y%d, Y%d", from+2, from, 2*i+1)
		}
		for i := range 8 {
			m.emit("VPERM2F128 $0x%x, Y%d, Y%d, Y8", 0x20+i/4*0x11, 4+i%4, i%4)
			m.emit("VMOVUPS Y8, (%s)", dst)
			m.offset(dst, dst, dstStride)
		}
		m.advance(src, 8)
	})
	m.ret()
	return name
}
