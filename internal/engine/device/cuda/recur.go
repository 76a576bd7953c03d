//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import "github.com/purport/purport/internal/engine/device"

func (s *stream) Recur(r device.Recur) {
	arguments, g := s.recurrence(r, false)
	s.recur.launch(s, g, &arguments)
}

func (s *stream) RecurGrad(r device.Recur, d device.RecurGrad) {
	h, rows := r.U.Rows, r.Lanes.End()
	dFirst, dParents := s.Alloc(2*r.Lanes.Spans(), h), device.Matrix{}
	if !r.Nodes.Empty() {
		dParents = s.Alloc(2*rows, h)
	}
	arguments, g := s.recurrence(r, true)
	arguments.d_states, arguments.d_first, arguments.d_parents = matrix(d.DStates), matrix(dFirst), matrix(dParents)
	s.recurGrad.launch(s, g, &arguments)

	dGates := byColumns(r.Memo, C.MEMO_GATES*h)
	s.runSums(&C.Sums{
		products: [C.MAX_PRODUCTS]C.Product{
			s.product(d.DU, byColumns(r.Memo, C.MEMO_BEFORE*h), dGates, rows),
			s.product(d.DFeed, byColumns(r.Memo, C.MEMO_FED*h), dGates, rows),
		},
		scatters: [...]C.Scatter{
			scatter(d.DInputs, r.Memo.Slice(0, rows), r.Input, 1, device.Dropout{}),
			scatter(d.DStart, dFirst, r.First, 2, device.Dropout{}),
		},
	})
	s.Free(dFirst)
	s.Free(dParents)
}

// recurrence returns what both directions' launches need.
func (s *stream) recurrence(r device.Recur, backward bool) (C.Recur, grid) {
	lanes := r.Lanes.Spans()
	if lanes < 1 || s.err != nil {
		return C.Recur{}, grid{}
	}
	shape := pass{h: r.U.Rows, lanes: lanes, matrices: 1, backward: backward, oneStep: r.Lanes.End() == lanes}
	if !r.Feed.Empty() {
		shape.matrices = 2
	}
	var p plan
	p, s.err = s.plan(shape)
	return C.Recur{
		states: matrix(r.States), memo: matrix(r.Memo), inputs: matrix(r.Inputs),
		u: matrix(r.U), feed: matrix(r.Feed), start: matrix(r.Start),
		lanes: ints(r.Lanes), input: ints(r.Input), first: ints(r.First), nodes: ints(r.Nodes), parents: ints(r.Parents),
		lane_count: C.int(lanes), node_count: C.int(r.Nodes.Spans()), reverse: flag(r.Reverse),
		plan: C.Plan{
			teams: C.int(p.teams), team_size: C.int(p.teamSize), together: C.int(p.together),
			units: C.int(p.units), cached: C.int(p.cached),
		},
		counters: s.teamCounters(),
	}, grid{blocks: p.teams * p.teamSize, sharedBytes: p.sharedBytes, cooperative: p.teamSize > 1}
}

// teamCounters returns a counter for every team that there can be. They are
// zeroed once: a barrier leaves its counter ready for the next.
func (s *stream) teamCounters() C.Counters {
	if s.counters == 0 {
		words := s.multiprocessors * C.COUNTER_STRIDE
		s.counters = s.allocate(words)
		upload(s, s.counters, make([]int32, words))
	}
	return C.Counters(s.counters)
}
