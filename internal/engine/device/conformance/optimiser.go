package conformance

import "github.com/purport/purport/internal/engine/device"

func optimiserChecks() []Check {
	return checksOf("Optimise",
		optimise{updates: 1, rows: 1, cols: 1},
		optimise{updates: 3, rows: 7, cols: 17},
		optimise{updates: 3, rows: 17, cols: 33, momentum: 0.9},
		optimise{updates: 4, rows: 33, cols: 7, sparse: true},
		optimise{updates: 4, rows: 7, cols: 150, sparse: true, momentum: 0.9},
		optimise{updates: 150, rows: 3, cols: 3, sparse: true},
		optimise{updates: 3, rows: 150, cols: 601, sparse: true, momentum: 0.9})
}

type optimise struct {
	updates, rows, cols int
	sparse              bool // every other update is
	momentum            float32
}

func (s optimise) work() int { return s.updates * s.rows * s.cols }

func (s optimise) calls(t *trial) {
	updates := make([]device.Update, s.updates)
	for i := range updates {
		rows, cols := s.rows+i%3, s.cols+i%5
		state := func(name string, low float32) device.Matrix {
			return t.place(name, compared, rows, cols, t.uniform(rows*cols, low, 1))
		}
		u := device.Update{Weights: state("Weights", -1), Square: state("Square", 0), RateFactor: 1 / float32(1+i%3)}
		if s.momentum != 0 {
			u.Mean = state("Mean", -1)
		}
		touched := rows
		if s.sparse && i%2 == 0 {
			touched = rows/2 + 1
			picked := make([]int32, touched)
			for j, row := range t.rng.Perm(rows)[:touched] {
				picked[j] = int32(row)
			}
			u.Rows = t.ints(picked)
		}
		u.Gradient = t.input("Gradient", touched, cols, 3)
		updates[i] = u
	}
	// The rate and epsilon are large so that every term shows in the weights.
	rule := device.Rule{Rate: 0.5, Momentum: s.momentum, SquareDecay: 0.9, Epsilon: 0.1, Clip: 2}
	t.Optimise(rule, updates)
	t.Optimise(rule, updates)
}
