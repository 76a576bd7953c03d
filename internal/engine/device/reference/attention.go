package reference

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
)

// eachQuery calls visit with every query's row and the range of its keys.
func eachQuery(s device.Spans, visit func(query, from, to int)) {
	for lane := range s.Lanes.Spans() {
		from, to := s.Range(lane)
		for query, end := s.Lanes.Span(lane); query < end; query++ {
			visit(query, from, to)
		}
	}
}

func match(a device.Attention, width int) table {
	queries, keys, scores := load(a.Queries), load(a.Keys), zeros(a.Lanes.End(), width)
	eachQuery(a.Spans, func(i, from, to int) {
		for k := range width {
			scores[i][k] = device.Masked
			if from+k < to {
				scores[i][k] = dot(queries[i], keys[from+k])
			}
		}
	})
	return scores
}

// addMatchGrad adds the gradients of match to dQueries and dKeys.
func addMatchGrad(dScores table, a device.Attention, dQueries, dKeys table) {
	queries, keys := load(a.Queries), load(a.Keys)
	eachQuery(a.Spans, func(i, from, to int) {
		for k := from; k < to; k++ {
			addScaled(dQueries[i], dScores[i][k-from], keys[k])
			addScaled(dKeys[k], dScores[i][k-from], queries[i])
		}
	})
}

func (plain) Match(scores device.Matrix, a device.Attention) { store(scores, match(a, scores.Cols)) }

func (plain) MatchGrad(dScores device.Matrix, a device.Attention, d device.AttentionGrad) {
	dQueries, dKeys := zerosLike(a.Queries), zerosLike(a.Keys)
	addMatchGrad(load(dScores), a, dQueries, dKeys)
	store(d.DQueries, dQueries)
	store(d.DKeys, dKeys)
}

func (plain) Attend(out, weights device.Matrix, a device.Attention) {
	queries, keys, w, joined := load(a.Queries), load(a.Keys), match(a, weights.Cols), zerosLike(out)
	eachQuery(a.Spans, func(i, from, to int) {
		logTotal := logSumExp(w[i])
		for k, score := range w[i] {
			w[i][k] = math.Exp(score - logTotal)
		}
		addProduct(joined[i], w[i], keys[from:to])
		copy(joined[i][a.Keys.Cols:], queries[i])
	})
	store(weights, w)
	store(out, joined)
}

func (plain) AttendGrad(dOut, weights device.Matrix, a device.Attention, d device.AttentionGrad) {
	keys, w, dJoined := load(a.Keys), load(weights), load(dOut)
	dQueries, dKeys, dScores := zerosLike(a.Queries), zerosLike(a.Keys), zerosLike(weights)
	eachQuery(a.Spans, func(i, from, to int) {
		dWeights := make([]float64, weights.Cols)
		addProductGrad(dJoined[i][:a.Keys.Cols], w[i], keys[from:to], dWeights, dKeys[from:to])
		copy(dQueries[i], dJoined[i][a.Keys.Cols:])
		mean := dot(w[i], dWeights)
		for k := range dWeights {
			dScores[i][k] = w[i][k] * (dWeights[k] - mean)
		}
	})
	addMatchGrad(dScores, a, dQueries, dKeys)
	store(d.DQueries, dQueries)
	store(d.DKeys, dKeys)
}
