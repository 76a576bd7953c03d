//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import (
	"slices"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/purport/purport/internal/engine/device"
)

// halfWords is room for the states of a few batches that tune an encoder.
const halfWords = 1 << 19

// A dock is the pinned memory through which all of a stream's copies pass, so the
// card never sees Go's. The host fills one half while the card may still read the other.
type dock struct {
	words      []float32
	half, used int
	// spent follows the last launch that uses the other half. While that launch is
	// still in the script, the event is owed.
	spent cu.Event
	owed  bool
	// arrivals are the downloads that the next wait completes.
	arrivals []arrival
}

type arrival struct{ dst, pinned []float32 }

// open needs the context bound.
func (d *dock) open() (err error) {
	if d.spent, err = cu.MakeEvent(cu.DisableTiming); err != nil {
		return err
	}
	d.words, err = allocatePinned(2 * halfWords)
	return err
}

// close needs the context bound and the stream at rest.
func (d *dock) close() {
	if d.words != nil {
		freePinned(d.words)
	}
	if d.spent != (cu.Event{}) {
		_ = cu.DestroyEvent(&d.spent) // fails only with the context
	}
	*d = dock{}
}

// unload completes the downloads. It needs the stream at rest, so all the memory is free again.
func (d *dock) unload() {
	for _, a := range d.arrivals {
		copy(a.dst, a.pinned)
	}
	clear(d.arrivals)
	d.arrivals, d.used = d.arrivals[:0], 0
}

// reserve returns at most halfWords of pinned memory that no earlier launch still uses,
// or nil after a failure. It waits only if the host is half the dock ahead of the card.
func (s *stream) reserve(words int) []float32 {
	d := &s.dock
	switch {
	case d.used+words <= halfWords:
	case len(d.arrivals) > 0:
		s.wait()
	default:
		if d.owed {
			s.submit()
		}
		s.call("running the kernels", d.spent.Synchronize)
		d.half, d.used, d.owed = 1-d.half, 0, true
	}
	if s.err != nil {
		return nil
	}
	reserved := d.words[d.half*halfWords+d.used:][:words]
	d.used += ceilDiv(words, C.WARP) * C.WARP // so that a warp reads one whole line of the bus
	return reserved
}

// markSpentHalf follows every submitted script.
func (s *stream) markSpentHalf() {
	if d := &s.dock; d.owed {
		s.call("recording an event", func() error { return d.spent.Record(s.queue) })
		d.owed = false
	}
}

// addressOf returns where the card finds pinned memory, which is where the host does.
func addressOf(pinned []float32) uint64 { return uint64(uintptr(unsafe.Pointer(&pinned[0]))) }

func (s *stream) copyWords(dst, src uint64, words int) {
	s.transfer.launch(s, grid{blocks: ceilDiv(words, C.TRANSFER_WORDS)}, &C.Transfer{dst: C.Words(dst), src: C.Words(src), count: C.int(words)})
}

func upload[T float32 | int32](s *stream, dst uint64, src []T) {
	for part := range slices.Chunk(src, halfWords) {
		pinned := s.reserve(len(part))
		if pinned == nil {
			return
		}
		copy(unsafe.Slice((*T)(unsafe.Pointer(&pinned[0])), len(pinned)), part)
		s.copyWords(dst, addressOf(pinned), len(part))
		dst += uint64(len(part) * wordSize)
	}
}

func (s *stream) Upload(dst device.Matrix, src []float32) {
	upload(s, dst.Addr, src[:min(len(src), dst.Len())])
}

func (s *stream) DownloadLater(dst []float32, src device.Matrix) {
	from := src.Addr
	for part := range slices.Chunk(dst[:min(len(dst), src.Len())], halfWords) {
		pinned := s.reserve(len(part))
		if pinned == nil {
			return
		}
		s.copyWords(addressOf(pinned), from, len(part))
		s.dock.arrivals = append(s.dock.arrivals, arrival{part, pinned})
		from += uint64(len(part) * wordSize)
	}
}

func (s *stream) Download(dst []float32, src device.Matrix) {
	s.DownloadLater(dst, src)
	s.wait()
}
