package reference

import (
	"math"
	"slices"

	"github.com/purport/purport/internal/engine/device"
)

// A state is an LSTM's h and c, with room for their gradients.
type state struct{ h, c, dh, dc []float64 }

func newState(width int) *state {
	t := zeros(4, width)
	return &state{t[0], t[1], t[2], t[3]}
}

// A step is the computation of one row.
type step struct {
	row                      int
	before, nodeStart, after *state
	gates                    []float64 // [i f g o], before their σ or tanh
}

func (s *step) activations(j int) (i, f, g, o float64) {
	n := len(s.after.h)
	return sigmoid(s.gates[j]), sigmoid(s.gates[n+j]), math.Tanh(s.gates[2*n+j]), sigmoid(s.gates[3*n+j])
}

// recurrence is a Recur's arguments in float64. It leaves Memo alone, and runs
// the layer again for the gradient.
type recurrence struct {
	device.Recur
	inputs, u, feed, start table
	parentOf               map[int]int // the parent of each row that starts a node
}

func newRecurrence(r device.Recur) *recurrence {
	parentOf := map[int]int{}
	for node, parent := range r.Parents.Host {
		parentOf[int(r.Nodes.Host[node])] = int(parent)
	}
	return &recurrence{r, load(r.Inputs), load(r.U), load(r.Feed), load(r.Start), parentOf}
}

// run returns a lane's first state, and its steps in the order of their running.
func (r *recurrence) run(lane int) (first *state, steps []step) {
	width := r.U.Rows
	first = newState(width)
	if !r.Start.Empty() {
		first.h, first.c = r.start[r.First.Host[lane]], r.start[r.First.Host[lane]+1]
	}
	from, to := r.Lanes.Span(lane)
	produced := map[int]*state{-1: first}
	before, nodeStart := first, first
	for t := range to - from {
		row := from + t
		if r.Reverse {
			row = to - 1 - t
		}
		if parent, startsNode := r.parentOf[row]; startsNode {
			before, nodeStart = produced[parent], produced[parent]
		}
		s := step{row, before, nodeStart, newState(width), slices.Clone(r.inputs[pick(r.Input, row)])}
		addProduct(s.gates, before.h, r.u)
		addProduct(s.gates, nodeStart.h, r.feed)
		for j := range width {
			i, f, g, o := s.activations(j)
			s.after.c[j] = f*before.c[j] + i*g
			s.after.h[j] = o * math.Tanh(s.after.c[j])
		}
		steps = append(steps, s)
		before, produced[row] = s.after, s.after
	}
	return first, steps
}

func (plain) Recur(arguments device.Recur) {
	r := newRecurrence(arguments)
	states := zerosLike(r.States)
	for lane := range r.Lanes.Spans() {
		_, steps := r.run(lane)
		final := r.Lanes.End() + 2*lane
		for _, s := range steps {
			states[s.row], states[final], states[final+1] = s.after.h, s.after.h, s.after.c
		}
	}
	store(r.States, states)
}

func (plain) RecurGrad(arguments device.Recur, d device.RecurGrad) {
	r := newRecurrence(arguments)
	dStates := load(d.DStates)
	dInputs, dU, dFeed, dStart := zerosLike(r.Inputs), zerosLike(r.U), zerosLike(r.Feed), zerosLike(r.Start)
	for lane := range r.Lanes.Spans() {
		first, steps := r.run(lane)
		last, final := steps[len(steps)-1].after, r.Lanes.End()+2*lane
		copy(last.dh, dStates[final])
		copy(last.dc, dStates[final+1])
		for _, s := range slices.Backward(steps) {
			addScaled(s.after.dh, 1, dStates[s.row])
			dGates := s.cellGrad()
			addScaled(dInputs[pick(r.Input, s.row)], 1, dGates)
			addProductGrad(dGates, s.before.h, r.u, s.before.dh, dU)
			addProductGrad(dGates, s.nodeStart.h, r.feed, s.nodeStart.dh, dFeed)
		}
		if !r.Start.Empty() {
			addScaled(dStart[r.First.Host[lane]], 1, first.dh)
			addScaled(dStart[r.First.Host[lane]+1], 1, first.dc)
		}
	}
	store(d.DInputs, dInputs)
	store(d.DU, dU)
	store(d.DFeed, dFeed)
	store(d.DStart, dStart)
}

// cellGrad returns the gradient of the gates, and adds to that of the earlier c.
func (s *step) cellGrad() []float64 {
	n := len(s.after.h)
	dGates := make([]float64, 4*n)
	for j, dh := range s.after.dh {
		i, f, g, o := s.activations(j)
		tanhC := math.Tanh(s.after.c[j])
		dc := s.after.dc[j] + dh*o*(1-tanhC*tanhC)
		dGates[j] = dc * g * i * (1 - i)
		dGates[n+j] = dc * s.before.c[j] * f * (1 - f)
		dGates[2*n+j] = dc * i * (1 - g*g)
		dGates[3*n+j] = dh * tanhC * o * (1 - o)
		s.before.dc[j] += dc * f
	}
	return dGates
}
