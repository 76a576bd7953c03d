package cpu

import (
	"slices"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/kernel"
)

// recurrence is what the forward and the backward pass of an LSTM layer share.
// Lanes are independent, so each thread takes a group of them through all their
// steps without waiting for any other.
type recurrence struct {
	device.Recur
	rows, width, groups int

	gates, cells, hBefore kernel.View // the parts of Memo
	u, feedWeights        kernel.Panels
	feed                  kernel.View // for each node, what parent feeding adds, or its gradient
	zeros                 []float32
}

// lanesPerGroup is the least that is worth a thread: each reads all of U at
// every step.
const lanesPerGroup = 3

func (r *recurrence) prepare(d *Device, args *device.Recur, orient func(device.Matrix) operand) {
	r.Recur = *args
	r.rows, r.width = r.Lanes.End(), r.U.Rows
	r.groups = max(1, min(len(d.pool.workers), r.Lanes.Spans()/lanesPerGroup))
	size := r.rows * r.width
	r.gates = kernel.Dense(r.Memo.Host, r.rows, 4*r.width)
	r.cells = kernel.Dense(r.Memo.Host[4*size:], r.rows, r.width)
	r.hBefore = kernel.Dense(r.Memo.Host[5*size:], r.rows, r.width)
	r.u = d.panels(orient(r.U), &d.packedU)
	if !r.Feed.Empty() {
		r.feedWeights = d.panels(orient(r.Feed), &d.packedFeed)
		r.feed = d.feed.Dense(r.Nodes.Spans(), 4*r.width)
	}
	r.zeros = d.zeros.Take(r.width)
}

// group returns the lanes of a group. Groups have about equally many rows.
func (r *recurrence) group(i int) (first, end int) {
	boundary := func(i int) int {
		row := int32(i * r.rows / r.groups)
		lane, _ := slices.BinarySearch(r.Lanes.Host, row)
		if lane > 0 && row-r.Lanes.Host[lane-1] < r.Lanes.Host[lane]-row {
			return lane - 1
		}
		return lane
	}
	return boundary(i), boundary(i + 1)
}

// stateBefore returns the state that a step continues.
func (r *recurrence) stateBefore(s step) (h, c []float32) {
	switch {
	case s.before >= 0:
		return r.States.Row(int(s.before)), r.cells.Row(int(s.before))
	case r.Start.Empty():
		return r.zeros, r.zeros
	}
	first := int(r.First.Host[s.lane])
	return r.Start.Row(first), r.Start.Row(first + 1)
}

func (r *recurrence) lastRow(lane int) int {
	from, to := r.Lanes.Span(lane)
	if r.Reverse {
		return from
	}
	return to - 1
}

type recurJob struct{ recurrence }

// Recur implements device.Device.
func (d *Device) Recur(r device.Recur) {
	d.recur.prepare(d, &r, d.straight)
	d.pool.run(&d.recur, d.recur.groups, 1)
}

// expect has the next product fetch the rows that its steps go on to use.
func (j *recurJob) expect(w *worker, steps []step) {
	for _, s := range steps {
		row := int(s.row)
		w.product.Expect(j.Inputs.Row(rowOf(j.Input, row)))
		w.product.Expect(j.gates.Row(row))
		w.product.Expect(j.cells.Row(row))
		w.product.Expect(j.States.Row(row))
	}
}

func (j *recurJob) run(w *worker, group, _ int) {
	first, end := j.group(group)
	w.waves.plan(&j.Order, first, end)
	for i := range w.waves.count() {
		steps, opening := w.waves.wave(i)
		h, recurrent := w.a.Dense(len(steps), j.width), w.b.Dense(len(steps), 4*j.width)
		for k, s := range steps {
			before, _ := j.stateBefore(s)
			copy(h.Row(k), before)
			copy(j.hBefore.Row(int(s.row)), before)
		}
		if opening > 0 && !j.Feed.Empty() {
			w.product.MultiplyPacked(recurrent.Slice(0, opening), kernel.View{}, h.Slice(0, opening), j.feedWeights)
			for k, s := range steps[:opening] {
				copy(j.feed.Row(int(s.node)), recurrent.Row(k))
			}
		}
		if i == 0 && j.Start.Empty() {
			clear(recurrent.Data)
		} else {
			j.expect(w, steps)
			w.product.MultiplyPacked(recurrent, kernel.View{}, h, j.u)
		}
		for k, s := range steps {
			row, sum := int(s.row), recurrent.Row(k)
			if !j.Feed.Empty() {
				w.Add(sum, sum, j.feed.Row(int(s.node)))
			}
			w.Gates(j.gates.Row(row), sum, j.Inputs.Row(rowOf(j.Input, row)), j.width)
		}
		for _, s := range steps {
			row := int(s.row)
			_, cBefore := j.stateBefore(s)
			w.Cell(j.States.Row(row), j.cells.Row(row), cBefore, j.gates.Row(row))
		}
	}
	for lane := first; lane < end; lane++ {
		last := j.lastRow(lane)
		copy(j.States.Row(j.rows+2*lane), j.States.Row(last))
		copy(j.States.Row(j.rows+2*lane+1), j.cells.Row(last))
	}
}

type recurGradJob struct {
	recurrence
	device.RecurGrad
	dh, dc kernel.View // of every row's state, then of every lane's first
}

// RecurGrad turns the gates in Memo into their gradients, step by step, and then
// takes the weights' gradients from all steps in single products.
func (d *Device) RecurGrad(r device.Recur, g device.RecurGrad) {
	j := &d.recurGrad
	j.prepare(d, &r, transposed)
	j.RecurGrad = g
	j.dh, j.dc = d.dh.Dense(j.rows+r.Lanes.Spans(), j.width), d.dc.Dense(j.rows+r.Lanes.Spans(), j.width)
	d.pool.run(j, j.groups, 1)

	if !g.DInputs.Empty() {
		d.Scatter(g.DInputs, r.Memo.View(0, j.rows, 4*j.width), r.Input, device.Dropout{})
	}
	if !g.DU.Empty() {
		d.multiply(product{c: view(g.DU), a: j.hBefore.T()}, operand{View: j.gates})
	}
	if !g.DFeed.Empty() {
		fed := d.fed.Dense(r.Nodes.Spans(), j.width)
		for node := range fed.Rows {
			copy(fed.Row(node), j.hBefore.Row(int(r.Nodes.Host[node])))
		}
		d.multiply(product{c: view(g.DFeed), a: fed.T()}, operand{View: j.feed})
	}
	if !g.DStart.Empty() {
		clear(g.DStart.Host)
		for lane, first := range r.First.Host {
			dh, dc := g.DStart.Row(int(first)), g.DStart.Row(int(first)+1)
			d.kernels.Add(dh, dh, j.dh.Row(j.rows+lane))
			d.kernels.Add(dc, dc, j.dc.Row(j.rows+lane))
		}
	}
}

// gradientBefore returns the row of dh and dc for the state that a step continues.
func (j *recurGradJob) gradientBefore(s step) int {
	if s.before < 0 {
		return j.rows + int(s.lane)
	}
	return int(s.before)
}

// seed starts a lane's dh and dc from the gradients of its results.
func (j *recurGradJob) seed(w *worker, lane int) {
	from, to := j.Lanes.Span(lane)
	copy(j.dh.Data[from*j.width:], j.DStates.Host[from*j.width:to*j.width])
	clear(j.dc.Data[from*j.width : to*j.width])
	clear(j.dh.Row(j.rows + lane))
	clear(j.dc.Row(j.rows + lane))
	last := j.lastRow(lane)
	w.Add(j.dh.Row(last), j.dh.Row(last), j.DStates.Row(j.rows+2*lane))
	copy(j.dc.Row(last), j.DStates.Row(j.rows+2*lane+1))
}

// expect has the next product fetch the rows that a wave reads. A batch's memo is
// far larger than a core's cache.
func (j *recurGradJob) expect(w *worker, wave int) {
	steps, _ := w.waves.wave(wave)
	for _, s := range steps {
		_, cBefore := j.stateBefore(s)
		w.product.Expect(j.gates.Row(int(s.row)))
		w.product.Expect(j.dh.Row(int(s.row)))
		w.product.Expect(j.dc.Row(j.gradientBefore(s)))
		w.product.Expect(cBefore)
	}
}

func (j *recurGradJob) run(w *worker, group, _ int) {
	first, end := j.group(group)
	w.waves.plan(&j.Order, first, end)
	for lane := first; lane < end; lane++ {
		j.seed(w, lane)
	}
	if steps := w.waves.unsorted; !j.Feed.Empty() && first < end {
		clear(j.feed.Data[int(steps[0].node)*j.feed.Cols : int(steps[len(steps)-1].node+1)*j.feed.Cols])
	}
	for i := w.waves.count() - 1; i >= 0; i-- {
		steps, opening := w.waves.wave(i)
		dGates, dh := w.b.Dense(len(steps), 4*j.width), w.a.Dense(len(steps), j.width)
		for k, s := range steps {
			row, gates := int(s.row), j.gates.Row(int(s.row))
			_, cBefore := j.stateBefore(s)
			w.CellGrad(gates, j.dc.Row(j.gradientBefore(s)), j.dh.Row(row), j.dc.Row(row), j.cells.Row(row), cBefore)
			copy(dGates.Row(k), gates)
			if !j.Feed.Empty() {
				w.Add(j.feed.Row(int(s.node)), j.feed.Row(int(s.node)), gates)
			}
		}
		if i == 0 && j.DStart.Empty() {
			return
		}
		if i > 0 {
			j.expect(w, i-1)
		}
		w.product.MultiplyPacked(dh, kernel.View{}, dGates, j.u)
		if opening > 0 && !j.Feed.Empty() {
			for k, s := range steps[:opening] {
				copy(dGates.Row(k), j.feed.Row(int(s.node)))
			}
			opened := dh.Slice(0, opening)
			w.product.MultiplyPacked(opened, opened, dGates.Slice(0, opening), j.feedWeights)
		}
		for k, s := range steps {
			before := j.dh.Row(j.gradientBefore(s))
			w.Add(before, before, dh.Row(k))
		}
	}
}
