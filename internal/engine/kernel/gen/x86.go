package main

import "fmt"

// x86 writes AVX-512 or AVX2. A sweep keeps its index in AX and what remains
// in CX; its tail is masked by K1, or by Y15.
type x86 struct {
	assembly
	masks  bool   // whether there are mask registers
	prefix string // of a vector register's name
}

var x86Generals = []general{"BX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}

func newAVX512() *x86 {
	return &x86{masks: true, prefix: "Z", assembly: assembly{
		name: "AVX512", arch: "amd64", lanes: 16, vectors: 31, generals: x86Generals, tileRows: 12, panelVectors: 2,
	}}
}

func newAVX2() *x86 {
	return &x86{prefix: "Y", assembly: assembly{
		name: "AVX2", arch: "amd64", lanes: 8, vectors: 15, generals: x86Generals, tileRows: 6, panelVectors: 2,
	}}
}

var x86Mnemonics = map[operation]string{
	addFloat: "VADDPS", subtractFloat: "VSUBPS", multiplyFloat: "VMULPS", divideFloat: "VDIVPS",
	maxFloat: "VMAXPS", minFloat: "VMINPS", squareRoot: "VSQRTPS", intToFloat: "VCVTDQ2PS",
	addInt: "VPADDD", multiplyInt: "VPMULLD", and: "VANDPS", or: "VORPS", xor: "VXORPS",
	shiftLeft: "VPSLLD", shiftRight: "VPSRLD",
}

func (m *x86) v(register vector) string { return fmt.Sprint(m.prefix, register) }

func (m *x86) ret() {
	m.emit("VZEROUPPER")
	m.emit("RET")
}

func (m *x86) argument(dst general, p parameter) { m.emit("MOVQ %s, %s", p, dst) }
func (m *x86) offset(dst, base, words general)   { m.emit("LEAQ (%s)(%s*4), %s", base, words, dst) }
func (m *x86) advance(pointer general, words int) {
	m.emit("ADDQ $%d, %s", 4*words, pointer)
}

func (m *x86) offsetTimes(dst, base, words general, times int) {
	m.emit("IMUL3Q $%d, %s, %s", times, words, dst)
	m.offset(dst, base, dst)
}

func (m *x86) repeat(count general, body func()) {
	again := m.newLabel("repeat")
	m.emit("PCALIGN $32")
	m.place(again)
	body()
	m.emit("DECQ %s", count)
	m.emit("JGT %s", again)
}

func (m *x86) sweep(count parameter, body func(tail bool)) {
	whole, tail, done := m.newLabel("whole"), m.newLabel("tail"), m.newLabel("done")
	m.argument("CX", count)
	m.emit("XORQ AX, AX")
	m.emit("SUBQ $%d, CX", m.lanes)
	m.emit("JLT %s", tail)
	m.place(whole)
	body(false)
	m.emit("ADDQ $%d, AX", m.lanes)
	m.emit("SUBQ $%d, CX", m.lanes)
	m.emit("JGE %s", whole)
	m.place(tail)
	m.emit("ADDQ $%d, CX", m.lanes)
	m.emit("JEQ %s", done)
	mask := vector(m.vectors)
	m.spread(mask, "CX")
	if m.masks {
		m.emit("VPCMPGTD pool<>(SB), %s, K1", m.v(mask))
	} else {
		m.emit("VPCMPGTD pool<>(SB), Y15, Y15")
	}
	body(true)
	m.place(done)
}

// spread copies a general register to every lane.
func (m *x86) spread(dst vector, src general) {
	if m.masks {
		m.emit("VPBROADCASTD %s, %s", src, m.v(dst))
		return
	}
	m.emit("VMOVD %s, X%d", src, dst)
	m.emit("VPBROADCASTD X%d, %s", dst, m.v(dst))
}

func (m *x86) load(dst vector, array general, tail bool) {
	switch {
	case !tail:
		m.emit("VMOVUPS (%s)(AX*4), %s", array, m.v(dst))
	case m.masks:
		m.emit("VMOVUPS.Z (%s)(AX*4), K1, %s", array, m.v(dst))
	default:
		m.emit("VMASKMOVPS (%s)(AX*4), Y15, %s", array, m.v(dst))
	}
}

func (m *x86) store(array general, src vector, tail bool) {
	switch {
	case !tail:
		m.emit("VMOVUPS %s, (%s)(AX*4)", m.v(src), array)
	case m.masks:
		m.emit("VMOVUPS %s, K1, (%s)(AX*4)", m.v(src), array)
	default:
		m.emit("VMASKMOVPS %s, Y15, (%s)(AX*4)", m.v(src), array)
	}
}

func (m *x86) prefetch(array general, wordsAhead int) {
	m.emit("PREFETCHT1 %d(%s)(AX*4)", 4*wordsAhead, array)
}

func (m *x86) keep(dst, src vector, tail bool) {
	switch {
	case !tail:
		m.move(dst, src)
	case m.masks:
		m.emit("VMOVAPS %s, K1, %s", m.v(src), m.v(dst))
	default:
		m.emit("VBLENDVPS Y15, %s, %s, %s", m.v(src), m.v(dst), m.v(dst))
	}
}

func (m *x86) position(dst vector) {
	m.spread(dst, "AX")
	m.emit("VPADDD pool<>(SB), %s, %s", m.v(dst), m.v(dst))
}

func (m *x86) loadAt(dst vector, pointer general, words int) {
	m.emit("VMOVUPS %d(%s), %s", 4*words, pointer, m.v(dst))
}

func (m *x86) prefetchAt(pointer general, words int) { m.emit("PREFETCHT0 %d(%s)", 4*words, pointer) }

func (m *x86) storeAt(pointer general, words int, src vector) {
	m.emit("VMOVUPS %s, %d(%s)", m.v(src), 4*words, pointer)
}

func (m *x86) broadcast(dst vector, pointer, stride general, times int) {
	if times == 0 {
		m.emit("VBROADCASTSS (%s), %s", pointer, m.v(dst))
		return
	}
	m.emit("VBROADCASTSS (%s)(%s*%d), %s", pointer, stride, 4*times, m.v(dst))
}

func (m *x86) broadcastAt(dst vector, pointer general, words int) {
	m.emit("VBROADCASTSS %d(%s), %s", 4*words, pointer, m.v(dst))
}

func (m *x86) constant(dst vector, bits uint32) {
	m.emit("VBROADCASTSS pool<>+%d(SB), %s", m.constantOffset(bits), m.v(dst))
}

func (m *x86) scalar(dst vector, p parameter) { m.emit("VBROADCASTSS %s, %s", p, m.v(dst)) }
func (m *x86) move(dst, src vector)           { m.emit("VMOVAPS %s, %s", m.v(src), m.v(dst)) }

func (m *x86) unary(op operation, dst, a vector) {
	m.emit("%s %s, %s", x86Mnemonics[op], m.v(a), m.v(dst))
}

func (m *x86) binary(op operation, dst, a, b vector) {
	m.emit("%s %s, %s, %s", x86Mnemonics[op], m.v(b), m.v(a), m.v(dst))
}

func (m *x86) shift(op operation, dst, a vector, bits int) {
	m.emit("%s $%d, %s, %s", x86Mnemonics[op], bits, m.v(a), m.v(dst))
}

func (m *x86) multiplyAdd(sum, a, b vector) {
	m.emit("VFMADD231PS %s, %s, %s", m.v(b), m.v(a), m.v(sum))
}

// dotBFloat16 adds to each lane of sum the products of that lane's two pairs of
// bfloat16 values. Go's assembler lacks VDPBF16PS, so this spells out its
// encoding, EVEX.512.F3.0F38.W0 52 /r.
func (m *x86) dotBFloat16(sum, a, b vector) {
	inverted := func(register vector, bit int) vector { return ^register >> bit & 1 }
	m.emit("BYTE $0x62; BYTE $0x%02x; BYTE $0x%02x; BYTE $0x%02x; BYTE $0x52; BYTE $0x%02x // VDPBF16PS %s, %s, %s",
		inverted(sum, 3)<<7|inverted(b, 4)<<6|inverted(b, 3)<<5|inverted(sum, 4)<<4|0x02,
		^a&15<<3|0x06,
		0x40|inverted(a, 4)<<3,
		0xc0|sum&7<<3|b&7,
		m.v(b), m.v(a), m.v(sum))
}

// dotBytes adds to each int32 lane of sum the products of that lane's four
// unsigned bytes in a and signed ones in b.
func (m *x86) dotBytes(sum, a, b vector) {
	m.emit("VPDPBUSD %s, %s, %s", m.v(b), m.v(a), m.v(sum))
}

// halvedDot sums in the two halves of each lane. It borrows the register of the tail's mask,
// which no tile needs. B is unsigned.
func (m *x86) halvedDot() byteDot {
	products := m.v(vector(m.vectors))
	return byteDot{
		suffix: "Halves", word: m.broadcastAt,
		add: func(sum, a, b vector) {
			m.emit("VPMADDUBSW %s, %s, %s", m.v(a), m.v(b), products)
			m.emit("VPADDW %s, %s, %s", products, m.v(sum), m.v(sum))
		},
		fold: func(sum, ones vector) { m.emit("VPMADDWD %s, %s, %s", m.v(ones), m.v(sum), m.v(sum)) },
	}
}

// wholeDot needs VNNI. B is unsigned.
func (m *x86) wholeDot() byteDot {
	return byteDot{suffix: "VNNI", word: m.broadcastAt, add: func(sum, a, b vector) { m.dotBytes(sum, b, a) }}
}

func (m *x86) result(op operation, v, spare vector, p parameter) {
	fold := func(prefix string) {
		m.emit("%s %s%d, %s%d, %s%d", x86Mnemonics[op], prefix, spare, prefix, v, prefix, v)
	}
	if m.masks {
		m.emit("VEXTRACTF64X4 $1, Z%d, Y%d", v, spare)
		fold("Y")
	}
	m.emit("VEXTRACTF128 $1, Y%d, X%d", v, spare)
	fold("X")
	m.emit("VMOVHLPS X%d, X%d, X%d", v, v, spare)
	fold("X")
	m.emit("VMOVSHDUP X%d, X%d", v, spare)
	fold("X")
	m.emit("VMOVSS X%d, %s", v, p)
}
