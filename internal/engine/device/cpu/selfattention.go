package cpu

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/kernel"
)

// selfAttendJob has an item for each head of each lane. It computes the gradient if
// it has a dOut.
type selfAttendJob struct {
	device.SelfAttention
	dQKV, dOut device.Matrix
}

// SelfAttend implements device.Device.
func (d *Device) SelfAttend(a device.SelfAttention) {
	d.SelfAttendGrad(device.Matrix{}, device.Matrix{}, a)
}

// SelfAttendGrad implements device.Device.
func (d *Device) SelfAttendGrad(dQKV, dOut device.Matrix, a device.SelfAttention) {
	d.selfAttend = selfAttendJob{a, dQKV, dOut}
	d.pool.run(&d.selfAttend, a.Lanes.Spans()*a.Heads, 1)
}

func (j *selfAttendJob) run(w *worker, item, _ int) {
	const query, key, value = 0, 1, 2
	from, to := j.Lanes.Span(item / j.Heads)
	head, width := item%j.Heads, j.QKV.Cols/3/j.Heads
	block := func(m device.Matrix, part int) kernel.View {
		first := (part*j.Heads + head) * width
		return view(m).Slice(from, to).Columns(first, first+width)
	}
	n, scale, none := to-from, float32(1/math.Sqrt(float64(width))), kernel.View{}

	weights := w.a.Dense(n, n)
	w.exact.Multiply(weights, none, block(j.QKV, query), block(j.QKV, key).T())
	w.Affine(weights.Data, weights.Data, scale, 0)
	for i := range n {
		row := weights.Row(i)
		if !j.Bias.Empty() {
			w.Add(row, row, j.Bias.Row(head)[j.Bias.Cols/2-i:])
		}
		w.Affine(row, row, 1/w.ExpSum(row, row, -w.Max(row)), 0)
	}
	if j.dOut.Empty() {
		w.exact.Multiply(block(j.Out, 0), none, weights, block(j.QKV, value))
		return
	}

	dOut, dScores := block(j.dOut, 0), w.b.Dense(n, n)
	w.exact.Multiply(block(j.dQKV, value), none, weights.T(), dOut)
	w.exact.Multiply(dScores, none, dOut, block(j.QKV, value).T())
	for i := range n {
		row, weight := dScores.Row(i), weights.Row(i)
		expected := w.Dot(row, weight)
		for k := range row {
			row[k] = scale * weight[k] * (row[k] - expected)
		}
	}
	w.exact.Multiply(block(j.dQKV, query), none, dScores, block(j.QKV, key))
	w.exact.Multiply(block(j.dQKV, key), none, dScores.T(), block(j.QKV, query))
}
