package main

import (
	"fmt"
	"math"
)

// These are package kernel's constants of the same names.
const (
	blockSteps = 8
	blockWords = blockSteps + 2
	rounder    = 1.5 * (1 << 23)
)

var blockRoutines = []routine{
	{name: "roundBlocks", signature: "(dst, src []float32, lanes, blocks int, lowMask, highTimes uint32)", count: "lanes", body: func(p *program) {
		src, dst, magnitude := p.far("src", "blocks"), p.far("dst", "lanes"), p.word(signBit-1)
		term := func(step, part int) *value { return src.read(part*blockSteps + step) }
		pair, halves := p.number(1e-20), [2]*value{p.number(0), p.number(0)}
		for step := range blockSteps {
			for half := range halves {
				size := term(step, 2*half).with(and, magnitude).plus(term(step, 2*half+1).with(and, magnitude))
				pair, halves[half] = pair.with(maxFloat, size), halves[half].plus(size)
			}
		}
		scale := pair.times(p.number(1.0/127)).with(maxFloat, halves[0].with(maxFloat, halves[1]).times(p.number(1.0/249)))

		inverse, lowByte, sums := p.number(1).over(scale), p.word(0xff), [2]*value{p.word(0), p.word(0)}
		for step := range blockSteps {
			dst.write(step, p.joinBytes(lowByte, func(part int) *value {
				rounded := p.number(rounder).plusProduct(term(step, part), inverse)
				sums[part/2] = sums[part/2].with(addInt, rounded)
				return rounded
			}))
		}
		low := sums[0].with(multiplyInt, p.word(math.MaxUint32-127)).with(and, p.given("lowMask"))
		dst.write(blockSteps, low.with(addInt, sums[1].with(multiplyInt, p.given("highTimes"))))
		dst.write(blockSteps+1, scale)
	}},
	{name: "widenBytes", signature: "(dst, src []float32, raise uint32, scale float32)", count: "len(src)", body: func(p *program) {
		// A byte from 0 to 255, put into the rounder's bits, is added to it.
		word := p.read("src").with(xor, p.given("raise")).with(xor, p.word(0x80808080))
		lowByte, base, zero, scale := p.word(0xff), p.number(rounder), p.number(rounder+128), p.given("scale")
		for part := range 4 {
			if part > 0 {
				word = word.shifted(shiftRight, 8)
			}
			word.with(and, lowByte).with(or, base).minus(zero).times(scale).intoPart("dst", part)
		}
	}},
}

// joinBytes returns the word of four values' lowest bytes.
func (p *program) joinBytes(lowByte *value, part func(int) *value) *value {
	word := part(0).with(and, lowByte)
	for i := 1; i < 4; i++ {
		word = word.with(or, part(i).with(and, lowByte).shifted(shiftLeft, 8*i))
	}
	return word
}

// A byteDot says how an instruction set sums products of bytes.
type byteDot struct {
	suffix string
	// word loads four bytes of A, as add wants them.
	word func(dst vector, pointer general, words int)
	add  func(sum, a, b vector)
	// fold, if given, adds up each lane's two 16-bit sums. It is given a vector of ones.
	fold func(sum, ones vector)
}

// emitBlockTiles writes tiles of every height and returns their kernel.blockTiles literal.
func emitBlockTiles(m machine, dot byteDot, sums string) string {
	list := ""
	for rows := 1; rows <= m.output().tileRows; rows++ {
		list += blockTile{tile{machine: m, rows: rows, vectors: m.output().panelVectors}, dot}.emit() + ",\n"
	}
	return fmt.Sprintf("blockTiles{\nsums: %s,\nbyRows: []blockTileFunc{\n%s},\npeak: %s,\n}", sums, list, emitPeak(m, dot.suffix, dot.add))
}

// A blockTile has one block's whole sums in registers, and the blocks' totals in memory.
type blockTile struct {
	tile
	dot byteDot
}

func (t blockTile) emit() string {
	out := t.output()
	width, spare := t.vectors*out.lanes, t.sum(t.rows, 0)
	name, parameters := out.function(fmt.Sprintf("tile%dx%d%s", t.rows, width, t.dot.suffix), "(c, base, a, b, ahead, totals []float32, blocks, cRow, baseRow, aBlock int)")
	argument := func(name string) general { return loadArgument(t, parameters[name]) }
	a, b, ahead, totals, aBlock := argument("a"), argument("b"), argument("ahead"), argument("totals"), argument("aBlock")
	c, cRow, base, baseRow := out.newGeneral(), argument("cRow"), out.newGeneral(), argument("baseRow")
	eachOfC := func(do func(words, total int)) {
		t.argument(c, parameters["c"])
		t.argument(base, parameters["base"])
		for row := range t.rows {
			for words := 0; words < width; words += out.lanes {
				do(words, row*width+words)
			}
			t.offset(c, c, cRow)
			t.offset(base, base, baseRow)
		}
	}
	t.constant(spare, 0)
	eachOfC(func(words, total int) {
		t.prefetchAt(c, words)
		t.storeAt(totals, total, spare)
	})
	t.repeat(argument("blocks"), func() {
		t.sumBlock(a, b, ahead)
		t.addToTotals(a, totals)
		t.offset(a, a, aBlock)
	})
	eachOfC(func(words, total int) {
		t.loadAt(spare, base, words)
		t.loadAt(spare+1, totals, total)
		t.loadAt(spare+2, b, words) // the columns' scales end the panel
		t.multiplyAdd(spare, spare+1, spare+2)
		t.storeAt(c, words, spare)
	})
	t.ret()
	return name
}

func (t blockTile) addToTotals(a, totals general) {
	scale := t.sum(t.rows, 0)
	total, ones := scale+1, scale+2
	if t.dot.fold != nil {
		t.constant(ones, 0x00010001)
	}
	for row := range t.rows {
		t.broadcastAt(scale, a, row*blockWords+blockSteps+1)
		for column := range t.vectors {
			sum := t.sum(row, column)
			if t.dot.fold != nil {
				t.dot.fold(sum, ones)
			}
			t.unary(intToFloat, sum, sum)
			t.loadAt(total, totals, int(sum)*t.output().lanes)
			t.multiplyAdd(total, sum, scale)
			t.storeAt(totals, int(sum)*t.output().lanes, total)
		}
	}
}

// sumBlock also fetches half as much as it reads of B from ahead, and advances both.
func (t blockTile) sumBlock(a, b, ahead general) {
	const lineWords = 16
	lanes, spare := t.output().lanes, t.sum(t.rows, 0)
	width := t.vectors * lanes
	for row := range t.rows {
		t.broadcastAt(t.sum(row, 0), a, row*blockWords+blockSteps)
		for column := 1; column < t.vectors; column++ {
			t.move(t.sum(row, column), t.sum(row, 0))
		}
	}
	for step := range blockSteps {
		if words := step * width / 2; words%lineWords == 0 {
			t.prefetchAt(ahead, words)
		}
		for column := range t.vectors {
			t.loadAt(spare+1+vector(column), b, step*width+column*lanes)
		}
		for row := range t.rows {
			t.dot.word(spare, a, row*blockWords+step)
			for column := range t.vectors {
				t.dot.add(t.sum(row, column), spare, spare+1+vector(column))
			}
		}
	}
	t.advance(b, blockSteps*width)
	t.advance(ahead, blockSteps*width/2)
}
