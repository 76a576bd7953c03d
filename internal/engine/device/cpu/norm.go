package cpu

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/kernel"
)

type normJob struct{ device.LayerNorm }

// LayerNorm implements device.Device.
func (d *Device) LayerNorm(n device.LayerNorm) {
	d.norm = normJob{n}
	d.pool.run(&d.norm, n.X.Rows, rowsPerTask(n.X.Cols))
}

func (j *normJob) run(w *worker, from, to int) {
	for i := from; i < to; i++ {
		y := j.Y.Row(i)
		w.AddProduct(y, j.Bias.Host, y, j.Gain.Host, j.centre(w, y, i))
	}
}

// centre sets dst to row i less its mean, and returns the factor that normalises it.
func (j *normJob) centre(w *worker, dst []float32, i int) float32 {
	row, n := j.X.Row(i), float32(len(dst))
	if !j.Residual.Empty() {
		w.Add(dst, row, j.Residual.Row(i))
		row = dst
	}
	w.Affine(dst, row, 1, -w.Sum(row)/n)
	return float32(1 / math.Sqrt(float64(w.Dot(dst, dst)/n+j.Epsilon)))
}

type normGradJob struct {
	normJob
	device.LayerNormGrad
	normalised kernel.View
}

// LayerNormGrad implements device.Device.
func (d *Device) LayerNormGrad(n device.LayerNorm, g device.LayerNormGrad) {
	d.normGrad = normGradJob{normJob{n}, g, d.dY.Dense(n.X.Rows, n.X.Cols)}
	d.pool.run(&d.normGrad, n.X.Rows, rowsPerTask(n.X.Cols))
	if !g.DGain.Empty() {
		d.gainGrad = gainGradJob{g.DGain.Host, view(g.DY), d.normGrad.normalised}
		d.pool.run(&d.gainGrad, n.X.Cols, d.columnsPerThread(n.X.Cols))
	}
	if !g.DBias.Empty() {
		d.columnSum = columnSumJob{g.DBias.Host, view(g.DY)}
		d.pool.run(&d.columnSum, n.X.Cols, d.columnsPerThread(n.X.Cols))
	}
}

func (j *normGradJob) run(w *worker, from, to int) {
	for i := from; i < to; i++ {
		row := j.normalised.Row(i)
		factor := j.centre(w, row, i)
		w.Affine(row, row, factor, 0)
		if j.DX.Empty() {
			continue
		}
		dx, n := j.DX.Row(i), float32(len(row))
		clear(dx)
		w.AddProduct(dx, dx, j.DY.Row(i), j.Gain.Host, factor)
		along := w.Dot(dx, row) / n
		w.Affine(dx, dx, 1, -w.Sum(dx)/n)
		w.AddScaled(dx, row, -along)
	}
}

type gainGradJob struct {
	sum            []float32
	dy, normalised kernel.View
}

func (j *gainGradJob) run(w *worker, from, to int) {
	sum := j.sum[from:to]
	clear(sum)
	for i := range j.dy.Rows {
		w.AddProduct(sum, sum, j.dy.Row(i)[from:to], j.normalised.Row(i)[from:to], 1)
	}
}
