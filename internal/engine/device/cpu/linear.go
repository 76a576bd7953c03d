package cpu

import (
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/kernel"
)

// Linear implements device.Device.
func (d *Device) Linear(l device.Linear) {
	var bias kernel.View
	if !l.Bias.Empty() {
		bias = kernel.View{Data: l.Bias.Host, ColStep: 1}
	}
	d.multiply(product{c: view(l.Y), base: bias, a: view(l.X), tanh: l.Tanh}, d.straight(l.W))
}

// LinearGrad implements device.Device.
func (d *Device) LinearGrad(l device.Linear, g device.LinearGrad) {
	dY := view(g.DY)
	if l.Tanh {
		dY.Data = d.dY.Take(g.DY.Len())
		d.tanhGrad = tanhGradJob{dY.Data, g.DY.Host, l.Y.Host}
		d.pool.run(&d.tanhGrad, g.DY.Len(), rowsPerTask(1))
	}
	if !g.DX.Empty() {
		d.multiply(product{c: view(g.DX), a: dY}, transposed(l.W))
	}
	if !g.DW.Empty() {
		d.multiply(product{c: view(g.DW), a: view(l.X).T()}, operand{View: dY})
	}
	if !g.DBias.Empty() {
		d.columnSum = columnSumJob{g.DBias.Host, dY}
		d.pool.run(&d.columnSum, dY.Cols, d.columnsPerThread(dY.Cols))
	}
}

type tanhGradJob struct{ dx, dy, y []float32 }

func (j *tanhGradJob) run(w *worker, from, to int) {
	w.TanhGrad(j.dx[from:to], j.dy[from:to], j.y[from:to])
}

type columnSumJob struct {
	sum []float32
	x   kernel.View
}

func (j *columnSumJob) run(w *worker, from, to int) {
	sum := j.sum[from:to]
	clear(sum)
	for i := range j.x.Rows {
		w.Add(sum, sum, j.x.Row(i)[from:to])
	}
}
