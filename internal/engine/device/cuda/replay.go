//go:build gpu

package cuda

import (
	"bytes"

	"gorgonia.org/cu"
)

// GraphsVariable names the environment variable that, set to 0, has every kernel launched on its own.
const GraphsVariable = "PURPORT_CUDA_GRAPHS"

const (
	// shortestGraph leaves out scripts so short that a graph would save nothing.
	shortestGraph = 4
	// mostReplays bounds a stream's graphs. Training and parsing each need a few.
	mostReplays = 64
)

// A replay is the CUDA graph for all scripts that have the same kernels in the same order.
// Batches differ in size, so their grids and arguments do, and are patched into the nodes.
//
// The graph is built node by node. Capturing a stream would forbid allocating
// meanwhile, and would cost a launch for every kernel of every new shape of batch.
type replay struct {
	graph
	script // as the graph has it now
}

// graphFor returns the script's replay. It returns nil for kernels that have not
// come in this order before, because a graph pays only when it is used again.
func (s *stream) graphFor(p *script) *replay {
	if !s.graphs || len(p.launches) < shortestGraph {
		return nil
	}
	s.key = s.key[:0]
	for _, l := range p.launches {
		end := byte(' ')
		if l.cooperative { // which a node cannot become, or cease to be
			end = '!'
		}
		s.key = append(append(s.key, l.name...), end)
	}
	r := s.replays[string(s.key)]
	if r == nil {
		if len(s.replays) == mostReplays {
			s.call("releasing graphs", func() error { s.releaseReplays(); return nil })
		}
		s.replays[string(s.key)] = new(replay)
	}
	return r
}

// releaseReplays needs the context bound. The driver lets running graphs finish.
func (s *stream) releaseReplays() {
	for _, r := range s.replays {
		r.destroy()
	}
	clear(s.replays)
}

// run needs the context bound.
func (r *replay) run(p *script, queue cu.Stream) error {
	prepare := r.patch
	if r.launches == nil {
		prepare = r.build
	}
	if err := prepare(p); err != nil {
		return err
	}
	r.launches, r.arguments = append(r.launches[:0], p.launches...), append(r.arguments[:0], p.arguments...)
	return r.start(queue)
}

func (r *replay) build(p *script) error {
	err := r.create()
	for i := 0; err == nil && i < len(p.launches); i++ {
		err = r.appendNode(p.launches[i], p.argumentsOf(p.launches[i]))
	}
	if err != nil {
		return err
	}
	return r.instantiate()
}

func (r *replay) patch(p *script) error {
	for i, l := range p.launches {
		if l.grid == r.launches[i].grid && bytes.Equal(p.argumentsOf(l), r.argumentsOf(l)) {
			continue
		}
		if err := r.setNode(i, l, p.argumentsOf(l)); err != nil {
			return err
		}
	}
	return nil
}
