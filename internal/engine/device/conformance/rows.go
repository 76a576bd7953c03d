package conformance

import (
	"slices"

	"github.com/purport/purport/internal/engine/device"
)

func rowChecks() []Check {
	return slices.Concat(
		checksOf("Gather",
			gather{rows: 1, from: 1, cols: 1},
			gather{rows: 3, from: 7, cols: 17},
			gather{rows: 7, from: 7, cols: 33, dropout: 0.5},
			gather{rows: 17, from: 3, cols: 7, indexed: true},
			gather{rows: 33, from: 40, cols: 150, indexed: true, dropout: 0.3},
			gather{rows: 7, from: 17, cols: 33, indexed: true, frozen: true},
			gather{rows: 701, from: 33, cols: 301, indexed: true, dropout: 0.4},
			gather{rows: 701, from: 741, cols: 300, dropout: 0.1}),
		checksOf("Add", add{1, 1}, add{3, 7}, add{17, 33}, add{701, 301}),
		checksOf("Accumulate", accumulate{1, 1}, accumulate{17, 33}, accumulate{1501, 1}),
		checksOf("Join", join{1, 1, 1}, join{3, 7, 17}, join{17, 33, 3}, join{701, 150, 151}))
}

type gather struct {
	rows, from, cols int
	indexed, frozen  bool
	dropout          float32
}

func (g gather) work() int { return g.rows * g.cols }

func (g gather) calls(t *trial) {
	var rows device.Ints
	if g.indexed {
		rows = t.ints(t.draw(g.rows, 0, g.from))
	}
	drop := device.Dropout{Rate: g.dropout, Seed: t.rng.Uint32()}
	t.Gather(t.output("dst", g.rows, g.cols), t.weights("src", g.from, g.cols, g.frozen), rows, drop)
	t.Scatter(t.output("dSrc", g.from, g.cols), t.input("dDst", g.rows, g.cols, 1), rows, drop)
}

type add struct{ rows, cols int }

func (s add) work() int { return s.rows * s.cols }

func (s add) calls(t *trial) {
	a, b := t.input("a", s.rows, s.cols, 1), t.input("b", s.rows, s.cols, 1)
	t.Add(t.output("dst", s.rows, s.cols), a, b)
	inPlace := t.place("dst in place", compared, s.rows, s.cols, t.uniform(a.Len(), -1, 1))
	t.Add(inPlace, inPlace, b)
}

type accumulate struct{ rows, cols int }

func (s accumulate) work() int { return s.rows * s.cols }

func (s accumulate) calls(t *trial) {
	total := t.place("total", compared, 1, 1, []float32{3})
	for range 2 {
		t.Accumulate(total, t.place("x", argument, s.rows, s.cols, t.uniform(s.work(), -1, 3)))
	}
}

type join struct{ rows, left, right int }

func (j join) work() int { return j.rows * (j.left + j.right) }

func (j join) calls(t *trial) {
	dst := t.output("dst", j.rows, j.left+j.right)
	t.Join(dst, t.input("a", j.rows, j.left, 1), t.input("b", j.rows, j.right, 1))
	t.Split(t.output("a", j.rows, j.left), t.output("b", j.rows, j.right), t.input("src", dst.Rows, dst.Cols, 1))
}
