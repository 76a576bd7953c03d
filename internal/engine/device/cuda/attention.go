//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import "github.com/purport/purport/internal/engine/device"

func (s *stream) Attend(out, weights device.Matrix, a device.Attention) {
	s.attend.launch(s, grid{blocks: a.Lanes.End()}, &C.Attention{
		out: matrix(out), scores: matrix(weights), queries: matrix(a.Queries), keys: matrix(a.Keys), spans: spans(a.Spans),
	})
}

func (s *stream) Match(scores device.Matrix, a device.Attention) {
	s.Attend(device.Matrix{}, scores, a)
}

func (s *stream) AttendGrad(dOut, weights device.Matrix, a device.Attention, d device.AttentionGrad) {
	dScores := s.Alloc(a.Lanes.End(), weights.Cols)
	arguments := attentionGrad(dScores, a, d)
	arguments.d_out, arguments.weights = matrix(dOut), matrix(weights)
	s.queriesGrad.launch(s, grid{blocks: max(dScores.Rows, int(arguments.d_queries.rows))}, &arguments)
	s.keysGrad.launch(s, grid{blocks: int(arguments.d_keys.rows)}, &arguments)
	s.Free(dScores)
}

func (s *stream) MatchGrad(dScores device.Matrix, a device.Attention, d device.AttentionGrad) {
	arguments := attentionGrad(dScores.Slice(0, a.Lanes.End()), a, d)
	s.queriesGrad.launch(s, grid{blocks: int(arguments.d_queries.rows)}, &arguments)
	s.keysGrad.launch(s, grid{blocks: int(arguments.d_keys.rows)}, &arguments)
}

func attentionGrad(dScores device.Matrix, a device.Attention, d device.AttentionGrad) C.AttentionGrad {
	return C.AttentionGrad{
		d_scores: matrix(dScores), queries: matrix(a.Queries), keys: matrix(a.Keys),
		d_queries: matrix(d.DQueries), d_keys: matrix(d.DKeys), spans: spans(a.Spans),
	}
}
