package conformance

import (
	"slices"

	"github.com/purport/purport/internal/engine/device"
)

func lossChecks() []Check {
	return slices.Concat(
		checksOf("CrossEntropy",
			crossEntropy{lanes: 1, longest: 1, symbols: 3, spread: 1, wants: all},
			crossEntropy{lanes: 3, longest: 7, symbols: 17, spread: 3, smoothing: 0.1, wants: all},
			crossEntropy{lanes: 3, longest: 3, symbols: 33, spread: 3, smoothing: 0.1},
			crossEntropy{lanes: 3, longest: 5, symbols: 150, spread: 200, wants: all},
			crossEntropy{lanes: 7, longest: 5, symbols: 7, keys: 5, spread: 3, smoothing: 0.1, wants: all},
			crossEntropy{lanes: 3, longest: 7, symbols: 17, keys: 150, spread: 200, wants: all},
			crossEntropy{lanes: 3, longest: 3, symbols: 3, keys: 17, spread: 1},
			crossEntropy{lanes: 20, longest: 33, symbols: 1031, keys: 19, spread: 5, smoothing: 0.1, wants: all}),
		checksOf("SquaredError",
			squaredError{rows: 1, cols: 1, wants: all},
			squaredError{rows: 7, cols: 33},
			squaredError{rows: 17, cols: 150, wants: all},
			squaredError{rows: 701, cols: 301, wants: all}))
}

type crossEntropy struct {
	lanes, longest, symbols int
	keys                    int // the pointer's width
	spread, smoothing       float32
	wants                   wishList
}

func (s crossEntropy) work() int { return s.lanes * s.longest * s.symbols }

func (s crossEntropy) calls(t *trial) {
	spans, keyRows := attention{lanes: s.lanes, queries: s.longest, keys: max(1, s.keys)}.spans(t)
	rows := spans.Lanes.End()
	gold := t.draw(rows, 0, s.symbols)
	c := device.CrossEntropy{
		Loss: t.output("Loss", rows, 1), Logits: t.input("Logits", rows, s.symbols, s.spread),
		Smoothing: s.smoothing, Scale: 0.3,
	}
	if s.keys > 0 {
		// Keys repeat a few symbols on each side of the vocabulary's end.
		symbols := t.draw(keyRows, s.symbols-3, s.symbols+2)
		for i := 0; i < keyRows; i += 3 {
			symbols[i] = -1
		}
		scores := t.uniform(rows*s.keys, -s.spread, s.spread)
		for lane := range s.lanes {
			from, to := spans.Range(lane)
			for row, end := spans.Lanes.Span(lane); row < end; row++ {
				if copied := symbols[from+t.rng.IntN(to-from)]; copied >= 0 {
					gold[row] = copied
				}
				for k := to - from; k < s.keys; k++ {
					scores[row*s.keys+k] = device.Masked
				}
			}
		}
		c.Scores, c.Spans, c.Symbols = t.place("Scores", argument, rows, s.keys, scores), spans, t.ints(symbols)
	}
	c.Gold = t.ints(gold)
	c.DLogits, c.DScores = t.gradient("DLogits", c.Logits, s.wants), t.gradient("DScores", c.Scores, s.wants)
	t.CrossEntropy(c)
}

type squaredError struct {
	rows, cols int
	wants      wishList
}

func (s squaredError) work() int { return s.rows * s.cols }

func (s squaredError) calls(t *trial) {
	const targets = 3
	pairs := t.draw(s.rows, -1, targets)
	pairs[s.rows-1], pairs[0] = -1, 0
	x := t.input("X", s.rows, s.cols, 1)
	t.SquaredError(device.SquaredError{
		Loss: t.output("Loss", s.rows, 1), X: x, DX: t.gradient("DX", x, s.wants),
		Targets: t.input("Targets", targets, s.cols, 1), Pairs: t.ints(pairs), Scale: 0.3,
	})
}
