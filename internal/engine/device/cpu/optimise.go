package cpu

import "github.com/purport/purport/internal/engine/device"

type optimiseJob struct {
	rule   device.Rule
	update *device.Update
}

// Optimise implements device.Device.
func (d *Device) Optimise(rule device.Rule, updates []device.Update) {
	for i := range updates {
		d.optimise = optimiseJob{rule, &updates[i]}
		gradient := updates[i].Gradient
		d.pool.run(&d.optimise, gradient.Rows, rowsPerTask(gradient.Cols))
	}
}

func (j *optimiseJob) run(w *worker, from, to int) {
	cols := j.update.Gradient.Cols
	if j.update.Rows.Empty() {
		j.descend(w, from*cols, j.update.Gradient.Host[from*cols:to*cols])
		return
	}
	for i := from; i < to; i++ {
		j.descend(w, int(j.update.Rows.Host[i])*cols, j.update.Gradient.Row(i))
	}
}

// descend updates as many weights, from the given one on, as it has gradients.
func (j *optimiseJob) descend(w *worker, from int, gradient []float32) {
	r, u, to := &j.rule, j.update, from+len(gradient)
	rate := r.Rate * u.RateFactor
	weights, square := u.Weights.Host[from:to], u.Square.Host[from:to]
	if r.Momentum == 0 {
		w.RMSProp(weights, square, gradient, rate, r.SquareDecay, r.Epsilon, r.Clip)
	} else {
		w.Adam(weights, square, u.Mean.Host[from:to], gradient, rate, r.SquareDecay, r.Epsilon, r.Clip, r.Momentum)
	}
}
