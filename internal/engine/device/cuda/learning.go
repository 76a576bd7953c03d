//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import (
	"slices"

	"github.com/purport/purport/internal/engine/device"
)

func warpPerRow(m device.Matrix) grid { return grid{blocks: ceilDiv(m.Rows, C.WARPS)} }

func (s *stream) CrossEntropy(c device.CrossEntropy) {
	s.crossEntropy.launch(s, warpPerRow(c.Logits), &C.CrossEntropy{
		loss: matrix(c.Loss), logits: matrix(c.Logits), d_logits: matrix(c.DLogits), gold: ints(c.Gold),
		scores: matrix(c.Scores), d_scores: matrix(c.DScores), symbols: ints(c.Symbols), spans: spans(c.Spans),
		smoothing: C.float(c.Smoothing), scale: C.float(c.Scale),
	})
}

func (s *stream) SquaredError(e device.SquaredError) {
	s.squaredError.launch(s, warpPerRow(e.X), &C.SquaredError{
		loss: matrix(e.Loss), x: matrix(e.X), d_x: matrix(e.DX), targets: matrix(e.Targets),
		pairs: ints(e.Pairs), scale: C.float(e.Scale),
	})
}

// Optimise ends a step, and so its script.
func (s *stream) Optimise(rule device.Rule, updates []device.Update) {
	for some := range slices.Chunk(updates, C.MAX_UPDATES) {
		arguments := C.Optimise{
			momentum: C.float(rule.Momentum), square_decay: C.float(rule.SquareDecay), epsilon: C.float(rule.Epsilon),
			clip: C.float(rule.Clip),
		}
		total := 0
		for i, u := range some {
			blocks := ceilDiv(u.Gradient.Len(), C.STRIP)
			arguments.updates[i] = C.Update{
				gradient: matrix(u.Gradient), weights: floats(u.Weights), square: floats(u.Square), mean: floats(u.Mean),
				rows: ints(u.Rows), rate: C.float(rule.Rate * u.RateFactor), blocks: C.int(blocks),
			}
			total += blocks
		}
		s.optimise.launch(s, grid{blocks: total}, &arguments)
	}
	s.submit()
}
