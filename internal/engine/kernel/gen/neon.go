package main

// neon writes Arm's Advanced SIMD. A sweep keeps its index in R20 and what
// remains in R21, and goes through its tail one element at a time. R22 holds
// addresses.
type neon struct{ assembly }

func newNEON() *neon {
	return &neon{assembly{
		name: "NEON", arch: "arm64", lanes: 4, vectors: 31, tileRows: 6, panelVectors: 4,
		generals: []general{"R0", "R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8", "R9", "R10", "R11"},
	}}
}

// An instruction is one that Go's assembler may lack, with its registers zero.
type instruction struct {
	mnemonic string
	bits     uint32
}

var (
	neonInstructions = map[operation]instruction{
		addFloat: {"FADD", 0x4e20d400}, subtractFloat: {"FSUB", 0x4ea0d400},
		multiplyFloat: {"FMUL", 0x6e20dc00}, divideFloat: {"FDIV", 0x6e20fc00},
		maxFloat: {"FMAX", 0x4e20f400}, minFloat: {"FMIN", 0x4ea0f400},
		squareRoot: {"FSQRT", 0x6ea1f800}, intToFloat: {"SCVTF", 0x4e21d800},
		addInt: {"ADD", 0x4ea08400}, multiplyInt: {"MUL", 0x4ea09c00},
		and: {"AND", 0x4e201c00}, or: {"ORR", 0x4ea01c00}, xor: {"EOR", 0x6e201c00},
	}
	neonPairwise = map[operation]instruction{addFloat: {"FADDP", 0x6e20d400}, maxFloat: {"FMAXP", 0x6e20f400}}
	neonShifts   = map[operation]string{shiftLeft: "VSHL", shiftRight: "VUSHR"}
)

func (m *neon) encode(in instruction, dst, a, b vector) {
	m.emit("WORD $0x%08x // %s V%d, V%d, V%d", in.bits|uint32(b<<16|a<<5|dst), in.mnemonic, b, a, dst)
}

func (m *neon) ret()                              { m.emit("RET") }
func (m *neon) argument(dst general, p parameter) { m.emit("MOVD %s, %s", p, dst) }
func (m *neon) offset(dst, base, words general)   { m.emit("ADD %s<<2, %s, %s", words, base, dst) }
func (m *neon) advance(pointer general, words int) {
	m.emit("ADD $%d, %s", 4*words, pointer)
}

func (m *neon) offsetTimes(dst, base, words general, times int) {
	m.emit("MOVD $%d, %s", times, dst)
	m.emit("MUL %s, %s", words, dst)
	m.offset(dst, base, dst)
}

func (m *neon) repeat(count general, body func()) {
	again := m.newLabel("repeat")
	m.place(again)
	body()
	m.emit("SUBS $1, %s", count)
	m.emit("BGT %s", again)
}

func (m *neon) sweep(count parameter, body func(tail bool)) {
	m.argument("R21", count)
	m.emit("MOVD ZR, R20")
	for _, step := range []int{m.lanes, 1} {
		again, done := m.newLabel("sweep"), m.newLabel("done")
		m.place(again)
		m.emit("CMP $%d, R21", step)
		m.emit("BLT %s", done)
		body(step == 1)
		m.emit("ADD $%d, R20", step)
		m.emit("SUB $%d, R21", step)
		m.emit("B %s", again)
		m.place(done)
	}
}

// element points R22 at an array's current element, and returns the
// instruction that moves one vector of the sweep.
func (m *neon) element(array general, tail bool) string {
	m.offset("R22", array, "R20")
	if tail {
		return "FMOVS"
	}
	return "FMOVQ"
}

func (m *neon) load(dst vector, array general, tail bool) {
	m.emit("%s (R22), F%d", m.element(array, tail), dst)
}

func (m *neon) store(array general, src vector, tail bool) {
	m.emit("%s F%d, (R22)", m.element(array, tail), src)
}

// The prefetches do nothing, for want of a processor to measure them on.
func (m *neon) prefetch(general, int)   {}
func (m *neon) prefetchAt(general, int) {}

func (m *neon) keep(dst, src vector, tail bool) {
	if tail {
		m.emit("VMOV V%d.S[0], V%d.S[0]", src, dst)
		return
	}
	m.move(dst, src)
}

func (m *neon) position(dst vector) {
	laneNumbers := vector(m.vectors)
	m.emit("MOVD $pool<>(SB), R22")
	m.loadAt(laneNumbers, "R22", 0)
	m.emit("VDUP R20, V%d.S4", dst)
	m.binary(addInt, dst, dst, laneNumbers)
}

func (m *neon) loadAt(dst vector, pointer general, words int) {
	m.emit("FMOVQ %d(%s), F%d", 4*words, pointer, dst)
}

func (m *neon) storeAt(pointer general, words int, src vector) {
	m.emit("FMOVQ F%d, %d(%s)", src, 4*words, pointer)
}

func (m *neon) broadcast(dst vector, pointer, stride general, times int) {
	if times > 0 {
		m.emit("ADD %s<<%d, %s, R22", stride, 1+times, pointer)
		pointer = "R22"
	}
	m.emit("VLD1R (%s), [V%d.S4]", pointer, dst)
}

func (m *neon) broadcastAt(dst vector, pointer general, words int) {
	m.emit("ADD $%d, %s, R22", 4*words, pointer)
	m.broadcast(dst, "R22", "", 0)
}

// signedDot needs the dot-product extension, and multiplies by A's first lane.
func (m *neon) signedDot() byteDot {
	return byteDot{
		suffix: "Dot",
		word:   func(dst vector, pointer general, words int) { m.emit("FMOVS %d(%s), F%d", 4*words, pointer, dst) },
		add:    func(sum, a, b vector) { m.encode(instruction{"SDOT", 0x4f80e000}, sum, b, a) },
	}
}

func (m *neon) constant(dst vector, bits uint32) {
	m.emit("MOVD $pool<>+%d(SB), R22", m.constantOffset(bits))
	m.broadcast(dst, "R22", "", 0)
}

func (m *neon) scalar(dst vector, p parameter) {
	m.emit("MOVWU %s, R22", p)
	m.emit("VDUP R22, V%d.S4", dst)
}

func (m *neon) move(dst, src vector)                  { m.emit("VMOV V%d.B16, V%d.B16", src, dst) }
func (m *neon) binary(op operation, dst, a, b vector) { m.encode(neonInstructions[op], dst, a, b) }
func (m *neon) multiplyAdd(sum, a, b vector)          { m.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", b, a, sum) }

func (m *neon) unary(op operation, dst, a vector) {
	in := neonInstructions[op]
	m.emit("WORD $0x%08x // %s V%d, V%d", in.bits|uint32(a<<5|dst), in.mnemonic, a, dst)
}

func (m *neon) shift(op operation, dst, a vector, bits int) {
	m.emit("%s $%d, V%d.S4, V%d.S4", neonShifts[op], bits, a, dst)
}

func (m *neon) result(op operation, v, _ vector, p parameter) {
	m.encode(neonPairwise[op], v, v, v)
	m.encode(neonPairwise[op], v, v, v)
	m.emit("FMOVS F%d, %s", v, p)
}
