package cpu

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/kernel"
)

// selfAttendJob has an item for each lane. It computes the gradient if it has a dOut.
//
// A panel's width of queries goes at a time, each a column. One transposition then serves
// all heads, a head's weights are a panel as they stand, and no sum crosses a vector's lanes.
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
	d.pool.run(&d.selfAttend, a.Lanes.Spans(), 1)
}

// projections are the thirds of some rows of QKV, or of its gradient.
type projections struct{ queries, keys, values kernel.View }

func projectionsOf(m device.Matrix, from, to int) projections {
	rows, hidden := view(m).Slice(from, to), m.Cols/3
	return projections{rows.Columns(0, hidden), rows.Columns(hidden, 2*hidden), rows.Columns(2*hidden, 3*hidden)}
}

func (j *selfAttendJob) run(w *worker, lane, _ int) {
	from, to := j.Lanes.Span(lane)
	for first := from; first < to; first += w.exact.PanelWidth() {
		j.attend(w, from, to, first, min(first+w.exact.PanelWidth(), to))
	}
}

// attend serves the queries from first up to end, of the lane whose rows are from up to to.
func (j *selfAttendJob) attend(w *worker, from, to, first, end int) {
	x, n, hidden, width := projectionsOf(j.QKV, from, to), end-first, j.QKV.Cols/3, w.exact.PanelWidth()
	size, cols := hidden/j.Heads, width
	if n <= width/2 {
		cols /= 2
	}
	room := w.a.Dense(3*hidden+2*(to-from), width).Columns(0, cols)
	take := func(rows int) kernel.View {
		taken := room.Slice(0, rows)
		room = room.Slice(rows, room.Rows)
		return taken
	}
	transposed := func(rows kernel.View) kernel.View {
		columns := take(hidden)
		clear(columns.Data[:hidden*width])
		w.Copy(columns.Columns(0, n), rows.T())
		return columns
	}
	own, scale, none := x.queries.Slice(first-from, end-from), float32(1/math.Sqrt(float64(size))), kernel.View{}
	queries, results, weights, dScores := transposed(own), take(hidden), take(to-from), take(to-from)
	var dOut, dOutColumns kernel.View
	var dx projections
	if !j.dOut.Empty() {
		dOut, dx = view(j.dOut).Slice(first, end), projectionsOf(j.dQKV, from, to)
		dOutColumns = transposed(dOut)
	}
	for head := range j.Heads {
		low, high := head*size, (head+1)*size
		keys, values, result := x.keys.Columns(low, high), x.values.Columns(low, high), results.Slice(low, high)
		w.exact.MultiplyPacked(weights, none, keys, kernel.AsPanel(queries.Slice(low, high)))
		for key := 0; !j.Bias.Empty() && key < weights.Rows; key++ {
			for query := range n {
				weights.Row(key)[query] += j.Bias.Row(head)[j.Bias.Cols/2+key-(first-from+query)] / scale
			}
		}
		if w.exact.SoftmaxColumns(weights, scale); j.dOut.Empty() {
			w.exact.MultiplyPacked(result, none, values.T(), kernel.AsPanel(weights))
			continue
		}
		w.exact.MultiplyPacked(dScores, none, values, kernel.AsPanel(dOutColumns.Slice(low, high)))
		w.softmaxColumnsGrad(dScores, weights, scale)
		w.exact.MultiplyPacked(result, none, keys.T(), kernel.AsPanel(dScores))
		dKeys, dValues := dx.keys.Columns(low, high), dx.values.Columns(low, high)
		keysSoFar, valuesSoFar := dKeys, dValues
		if first == from {
			keysSoFar, valuesSoFar = none, none
		}
		w.exact.Multiply(dKeys, keysSoFar, dScores.Columns(0, n), own.Columns(low, high))
		w.exact.Multiply(dValues, valuesSoFar, weights.Columns(0, n), dOut.Columns(low, high))
	}
	if j.dOut.Empty() {
		w.Copy(view(j.Out).Slice(first, end), results.Columns(0, n).T())
	} else {
		w.Copy(dx.queries.Slice(first-from, end-from), results.Columns(0, n).T())
	}
}

// softmaxColumnsGrad turns the gradient of SoftmaxColumns's result y into that of its argument.
func (w *worker) softmaxColumnsGrad(d, y kernel.View, scale float32) {
	both := w.b.Dense(2, d.Cols)
	clear(both.Data)
	expected, zeros := both.Row(0), both.Row(1)
	for i := range d.Rows {
		w.AddProduct(expected, expected, d.Row(i), y.Row(i), -1)
	}
	for i := range d.Rows {
		w.Add(d.Row(i), d.Row(i), expected)
		w.AddProduct(d.Row(i), zeros, d.Row(i), y.Row(i), scale)
	}
}
