package main

import "fmt"

const (
	tileSignature = "(c, base, a, b []float32, steps, cRow, baseRow, aRow, aStep int)"
	// A single row takes up to this many panels at once, for enough independent sums
	// to hide the latency of each addition.
	longRowPanels = 6
	// One pointer and a scaled stride reach this many rows of A.
	rowsPerPointer = 3
)

// terms says how one number format is multiplied.
type terms struct {
	suffix   string
	multiply func(sum, a, b vector)
}

// A tile is a block of C that stays in registers while A's rows and B's panels
// stream past.
type tile struct {
	machine
	rows, vectors int
	terms
}

// emitTiles writes tiles of every shape and returns their kernel.tiles literal.
func emitTiles(m machine, format terms) string {
	out := m.output()
	series := func(from, to int, shape func(n int) (rows, vectors int)) (list string) {
		for n := from; n <= to; n++ {
			rows, vectors := shape(n)
			list += tile{m, rows, vectors, format}.emit() + ",\n"
		}
		return "[]tileFunc{\n" + list + "}"
	}
	return fmt.Sprintf("tiles{\nwhole: %s,\nhalf: %s,\nlong: %s,\npeak: %s,\n}",
		series(1, out.tileRows, func(rows int) (int, int) { return rows, out.panelVectors }),
		series(1, out.tileRows, func(rows int) (int, int) { return rows, out.panelVectors / 2 }),
		series(2, longRowPanels, func(panels int) (int, int) { return 1, panels * out.panelVectors }),
		emitPeak(m, format.suffix, format.multiply))
}

func (t tile) sum(row, column int) vector { return vector(row*t.vectors + column) }

func (t tile) emit() string {
	out := t.output()
	name, parameters := out.function(fmt.Sprintf("tile%dx%d%s", t.rows, t.vectors*out.lanes, t.suffix), tileSignature)
	pointer, stride := out.newGeneral(), out.newGeneral()
	eachSum := func(matrix string, do func(sum vector, words int)) {
		t.argument(pointer, parameters[matrix])
		t.argument(stride, parameters[matrix+"Row"])
		for row := range t.rows {
			for column := range t.vectors {
				do(t.sum(row, column), column*out.lanes)
			}
			t.offset(pointer, pointer, stride)
		}
	}
	eachSum("base", func(sum vector, words int) { t.loadAt(sum, pointer, words) })
	// C is seldom in the cache, and can arrive while the sums are made.
	eachSum("c", func(_ vector, words int) { t.prefetchAt(pointer, words) })
	t.accumulate(parameters)
	eachSum("c", func(sum vector, words int) { t.storeAt(pointer, words, sum) })
	t.ret()
	return name
}

// accumulate writes the loop over the inner dimension.
func (t tile) accumulate(parameters map[string]parameter) {
	out := t.output()
	panelWidth := out.lanes * out.panelVectors
	steps, aRow, aStep := loadArgument(t, parameters["steps"]), loadArgument(t, parameters["aRow"]), loadArgument(t, parameters["aStep"])
	a := t.pointers(parameters["a"], (t.rows+rowsPerPointer-1)/rowsPerPointer, aRow, rowsPerPointer)
	b := t.pointers(parameters["b"], max(1, t.vectors/out.panelVectors), steps, panelWidth)

	t.repeat(steps, func() {
		t.multiplyWord(a, aRow, func(dst vector, column int) {
			t.loadAt(dst, b[column/out.panelVectors], column%out.panelVectors*out.lanes)
		})
		for _, pointer := range a {
			t.offset(pointer, pointer, aStep)
		}
		for _, pointer := range b {
			t.advance(pointer, panelWidth)
		}
	})
}

// multiplyWord adds the products of one word of each of A's rows.
func (t tile) multiplyWord(a []general, aRow general, loadB func(dst vector, column int)) {
	spare := t.sum(t.rows, 0)
	if t.rows == 1 {
		t.broadcast(spare, a[0], aRow, 0)
		for column := range t.vectors {
			loadB(spare+1, column)
			t.multiply(t.sum(0, column), spare, spare+1)
		}
		return
	}
	for column := range t.vectors {
		loadB(spare+1+vector(column), column)
	}
	for row := range t.rows {
		t.broadcast(spare, a[row/rowsPerPointer], aRow, row%rowsPerPointer)
		for column := range t.vectors {
			t.multiply(t.sum(row, column), spare, spare+1+vector(column))
		}
	}
}

// pointers returns n registers that start at first, times × stride words apart.
func (t tile) pointers(first parameter, n int, stride general, times int) []general {
	registers := []general{loadArgument(t, first)}
	for i := 1; i < n; i++ {
		registers = append(registers, t.output().newGeneral())
		t.offsetTimes(registers[i], registers[i-1], stride, times)
	}
	return registers
}

// emitPeak writes a loop of nothing but independent multiplications, which
// measures the processor's limit.
func emitPeak(m machine, suffix string, multiply func(sum, a, b vector)) string {
	out := m.output()
	name, parameters := out.function("peak"+suffix, "(steps int)")
	sums := vector(out.tileRows * out.panelVectors)
	for register := range sums + 1 {
		m.constant(register, 0)
	}
	m.repeat(loadArgument(m, parameters["steps"]), func() {
		for sum := range sums {
			multiply(sum, sums, sums)
		}
	})
	m.ret()
	return name
}
