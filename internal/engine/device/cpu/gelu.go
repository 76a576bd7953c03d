package cpu

import "github.com/purport/purport/internal/engine/device"

// geluJob computes the gradient if it has a dy, and else the function.
type geluJob struct{ dst, dy, x []float32 }

// GELU implements device.Device.
func (d *Device) GELU(y, x device.Matrix) { d.GELUGrad(y, device.Matrix{}, x) }

// GELUGrad implements device.Device.
func (d *Device) GELUGrad(dx, dy, x device.Matrix) {
	d.gelu = geluJob{dx.Host, dy.Host, x.Host}
	d.pool.run(&d.gelu, x.Len(), rowsPerTask(1))
}

func (j *geluJob) run(w *worker, from, to int) {
	if j.dy == nil {
		w.GELU(j.dst[from:to], j.x[from:to])
		return
	}
	w.GELUGrad(j.dst[from:to], j.dy[from:to], j.x[from:to])
}
