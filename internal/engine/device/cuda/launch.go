//go:build gpu

package cuda

import (
	"unsafe"

	"gorgonia.org/cu"
)

// A kernel takes one argument, a struct A of arguments.h.
type kernel[A any] struct{ entry }

type entry struct {
	name     string
	function cu.Function
}

// A grid is the shape of a launch. Blocks always have THREADS threads.
type grid struct {
	blocks      int
	sharedBytes int
	cooperative bool // all blocks are resident at once, and may wait for each other
}

type launch struct {
	entry
	grid
	from, to int // its part of the script's arguments
}

// A script is launches that run one after another.
type script struct {
	launches  []launch
	arguments []byte
}

// longestScript keeps the card from idling while the host writes on and on. A step
// that tunes twelve layers fits.
const longestScript = 512

func (s *script) argumentsOf(l launch) []byte { return s.arguments[l.from:l.to] }

// launch adds the kernel to the stream's script, with a copy of the arguments.
func (k kernel[A]) launch(s *stream, g grid, arguments *A) {
	if s.err != nil || g.blocks == 0 {
		return
	}
	p, from := &s.pending, len(s.pending.arguments)
	p.arguments = append(p.arguments, unsafe.Slice((*byte)(unsafe.Pointer(arguments)), unsafe.Sizeof(*arguments))...)
	p.launches = append(p.launches, launch{k.entry, g, from, len(p.arguments)})
	if len(p.launches) == longestScript {
		s.submit()
	}
}

// submit hands the script to the card, and does not wait for it.
func (s *stream) submit() {
	p := &s.pending
	if len(p.launches) == 0 {
		return
	}
	if r := s.graphFor(p); r != nil {
		s.call("launching a graph of kernels", func() error { return r.run(p, s.queue) })
	} else {
		for _, l := range p.launches {
			s.call("launching the kernel "+l.name, func() error { return launchAlone(l, p.argumentsOf(l), s.queue) })
		}
	}
	p.launches, p.arguments, s.busy = p.launches[:0], p.arguments[:0], true
	s.markSpentHalf()
}
