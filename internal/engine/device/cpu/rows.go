package cpu

import (
	"github.com/purport/purport/internal/engine/device"
)

// drop applies dropout to src, whose first element has the given index.
func (w *worker) drop(dst, src []float32, drop device.Dropout, index int) {
	if drop.Rate == 0 {
		copy(dst, src)
		return
	}
	w.Dropout(dst, src, drop.Seed+uint32(index), float32(drop.Threshold()), drop.Scale())
}

type gatherJob struct {
	dst, src device.Matrix
	rows     device.Ints
	drop     device.Dropout
}

// Gather implements device.Device.
func (d *Device) Gather(dst, src device.Matrix, rows device.Ints, drop device.Dropout) {
	d.gather = gatherJob{dst, src, rows, drop}
	d.pool.run(&d.gather, dst.Rows, rowsPerTask(dst.Cols))
}

func (j *gatherJob) run(w *worker, from, to int) {
	for i := from; i < to; i++ {
		w.drop(j.dst.Row(i), j.src.Row(rowOf(j.rows, i)), j.drop, i*j.dst.Cols)
	}
}

type scatterJob struct {
	dSrc, dDst device.Matrix
	rows       device.Ints
	drop       device.Dropout
}

// Scatter implements device.Device.
func (d *Device) Scatter(dSrc, dDst device.Matrix, rows device.Ints, drop device.Dropout) {
	if rows.Empty() {
		d.Gather(dSrc.Slice(0, dDst.Rows), dDst, rows, drop)
		clear(dSrc.Host[dDst.Len():])
		return
	}
	// Threads divide the columns, since many rows may meet in one.
	d.scatter = scatterJob{dSrc, dDst, rows, drop}
	d.pool.run(&d.scatter, dSrc.Cols, d.columnsPerThread(dSrc.Cols))
}

// columnsPerThread divides columns evenly, in whole cache lines.
func (d *Device) columnsPerThread(cols int) int {
	return max(64, (cols/len(d.pool.workers)+16)&^15)
}

func (j *scatterJob) run(w *worker, from, to int) {
	for i := range j.dSrc.Rows {
		clear(j.dSrc.Row(i)[from:to])
	}
	kept := w.a.Take(to - from)
	for i, row := range j.rows.Host {
		sum, term := j.dSrc.Row(int(row))[from:to], j.dDst.Row(i)[from:to]
		if j.drop.Rate > 0 {
			w.drop(kept, term, j.drop, i*j.dDst.Cols+from)
			term = kept
		}
		w.Add(sum, sum, term)
	}
}

type addJob struct{ dst, a, b []float32 }

// Add implements device.Device.
func (d *Device) Add(dst, a, b device.Matrix) {
	d.add = addJob{dst.Host, a.Host, b.Host}
	d.pool.run(&d.add, dst.Len(), rowsPerTask(1))
}

func (j *addJob) run(w *worker, from, to int) { w.Add(j.dst[from:to], j.a[from:to], j.b[from:to]) }

// Accumulate implements device.Device.
func (d *Device) Accumulate(total, x device.Matrix) {
	total.Host[0] += d.kernels.Sum(x.Host)
}

type joinJob struct {
	whole, a, b device.Matrix
	split       bool
}

// Join implements device.Device.
func (d *Device) Join(dst, a, b device.Matrix) {
	d.join = joinJob{dst, a, b, false}
	d.pool.run(&d.join, dst.Rows, rowsPerTask(dst.Cols))
}

// Split implements device.Device.
func (d *Device) Split(a, b, src device.Matrix) {
	d.join = joinJob{src, a, b, true}
	d.pool.run(&d.join, src.Rows, rowsPerTask(src.Cols))
}

func (j *joinJob) run(_ *worker, from, to int) {
	for i := from; i < to; i++ {
		whole, a, b := j.whole.Row(i), j.a.Row(i), j.b.Row(i)
		if j.split {
			copy(b, whole[copy(a, whole):])
		} else {
			copy(whole[copy(whole, a):], b)
		}
	}
}
