package cpu

import (
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/kernel"
)

// attendJob computes scores and, if there is an out, the rest of attention.
type attendJob struct {
	device.Attention
	out, scores device.Matrix
}

// Attend implements device.Device.
func (d *Device) Attend(out, weights device.Matrix, a device.Attention) {
	d.attend = attendJob{a, out, weights}
	d.pool.run(&d.attend, a.Lanes.Spans(), 1)
}

// Match implements device.Device.
func (d *Device) Match(scores device.Matrix, a device.Attention) {
	d.Attend(device.Matrix{}, scores, a)
}

func (j *attendJob) run(w *worker, lane, _ int) {
	from, to := j.Lanes.Span(lane)
	queries, keys := view(j.Queries).Slice(from, to), view(j.Keys).Slice(j.Range(lane))
	padded := view(j.scores).Slice(from, to)
	scores := padded.Columns(0, keys.Rows)
	w.match(scores, queries, keys)
	if j.out.Empty() {
		for i := range scores.Rows {
			for k := keys.Rows; k < padded.Cols; k++ {
				padded.Row(i)[k] = device.Masked
			}
		}
		return
	}
	out := view(j.out).Slice(from, to)
	for i := range scores.Rows {
		w.Softmax(scores.Row(i), scores.Row(i))
		clear(padded.Row(i)[keys.Rows:])
		copy(out.Row(i)[keys.Cols:], queries.Row(i))
	}
	w.mix(out.Columns(0, keys.Cols), scores, keys)
}

// fewQueries is the most queries for which packing the keys does not pay.
const fewQueries = 5

// match sets scores = queries keysᵀ.
func (w *worker) match(scores, queries, keys kernel.View) {
	if queries.Rows > fewQueries {
		w.exact.Multiply(scores, kernel.View{}, queries, keys.T())
		return
	}
	for i := range queries.Rows {
		query, row := queries.Row(i), scores.Row(i)
		for k := range row {
			row[k] = w.Dot(query, keys.Row(k))
		}
	}
}

// mix sets out = weights keys.
func (w *worker) mix(out, weights, keys kernel.View) {
	if out.Rows > fewQueries {
		w.exact.Multiply(out, kernel.View{}, weights, keys)
		return
	}
	for i := range out.Rows {
		sum := out.Row(i)
		clear(sum)
		for k, weight := range weights.Row(i) {
			w.AddScaled(sum, keys.Row(k), weight)
		}
	}
}

// attentionGradJob starts from dOut and the weights, or else from dScores.
type attentionGradJob struct {
	device.Attention
	device.AttentionGrad
	dOut, weights, dScores device.Matrix
}

// AttendGrad implements device.Device.
func (d *Device) AttendGrad(dOut, weights device.Matrix, a device.Attention, g device.AttentionGrad) {
	d.attentionGrad(attentionGradJob{Attention: a, AttentionGrad: g, dOut: dOut, weights: weights})
}

// MatchGrad implements device.Device.
func (d *Device) MatchGrad(dScores device.Matrix, a device.Attention, g device.AttentionGrad) {
	d.attentionGrad(attentionGradJob{Attention: a, AttentionGrad: g, dScores: dScores})
}

func (d *Device) attentionGrad(j attentionGradJob) {
	clear(j.DKeys.Host)
	if !j.DQueries.Empty() {
		clear(j.DQueries.Host[j.Lanes.End()*j.DQueries.Cols:])
	}
	d.attendGrad = j
	d.pool.run(&d.attendGrad, j.Lanes.Spans(), 1)
}

func (j *attentionGradJob) run(w *worker, lane, _ int) {
	from, to := j.Lanes.Span(lane)
	queries, keys := view(j.Queries).Slice(from, to), view(j.Keys).Slice(j.Range(lane))
	var dScores, dMix, dPassed, weights kernel.View
	if j.dOut.Empty() {
		dScores = view(j.dScores).Slice(from, to).Columns(0, keys.Rows)
	} else {
		dOut := view(j.dOut).Slice(from, to)
		dMix, dPassed = dOut.Columns(0, keys.Cols), dOut.Columns(keys.Cols, dOut.Cols)
		weights = view(j.weights).Slice(from, to).Columns(0, keys.Rows)
		dScores = w.a.Dense(queries.Rows, keys.Rows)
		w.match(dScores, dMix, keys)
		for i := range dScores.Rows {
			row, weight := dScores.Row(i), weights.Row(i)
			mean := w.Dot(row, weight)
			for k := range row {
				row[k] = weight[k] * (row[k] - mean)
			}
		}
	}
	if !j.DQueries.Empty() {
		w.exact.Multiply(view(j.DQueries).Slice(from, to), dPassed, dScores, keys)
	}
	if !j.DKeys.Empty() {
		dKeys := view(j.DKeys).Slice(j.Range(lane))
		w.exact.Multiply(dKeys, kernel.View{}, dScores.T(), queries)
		if !j.dOut.Empty() {
			w.exact.Multiply(dKeys, dKeys, weights.T(), dMix)
		}
	}
}
