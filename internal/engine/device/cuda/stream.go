//go:build gpu

package cuda

import (
	"errors"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/purport/purport/internal/engine/device"
)

var errClosed = errors.New("cuda: the device is closed")

// A stream is a Device: one queue of work on the card, with its own memory.
type stream struct {
	*card
	queue    cu.Stream
	memory   pool
	counters uint64 // of the recurrences' barriers
	err      error  // the first failure
}

// New opens the first card that CUDA_VISIBLE_DEVICES allows.
func New() (device.Device, error) {
	c, err := theCard()
	if err != nil {
		return nil, err
	}
	s := c.newStream()
	if s.err != nil {
		s.Close()
		return nil, s.err
	}
	return s, nil
}

func (c *card) newStream() *stream {
	s := &stream{card: c, memory: newPool()}
	s.call("creating a stream", func() (err error) {
		s.queue, err = cu.MakeStream(cu.NonBlocking)
		return err
	})
	return s
}

func (s *stream) Name() string { return s.name }

func (s *stream) Fork() device.Device { return s.newStream() }

func (s *stream) fail(action string, err error) {
	if s.err == nil {
		s.err = explain(action, err)
	}
}

// call makes driver calls, unless something has failed before.
func (s *stream) call(action string, calls func() error) {
	if s.err != nil {
		return
	}
	if err := s.bound(calls); err != nil {
		s.fail(action, err)
	}
}

func (s *stream) Sync() error {
	s.call("running the kernels", s.queue.Synchronize)
	return s.err
}

// Close ignores failures: they mean that the context is lost, with all it held.
func (s *stream) Close() {
	_ = s.bound(func() error {
		if s.queue == cu.NoStream {
			return nil
		}
		_ = s.queue.Synchronize()
		s.memory.releaseAll()
		return s.queue.Destroy()
	})
	s.err = errClosed
}

func (s *stream) Upload(dst device.Matrix, src []float32) {
	upload(s, dst.Addr, src[:min(len(src), dst.Len())])
}

// upload relies on the driver reading pageable memory before it returns.
func upload[T float32 | int32](s *stream, dst uint64, src []T) {
	if len(src) == 0 {
		return
	}
	s.call("copying to the card", func() error {
		return cu.MemcpyHtoDAsync(cu.DevicePtr(dst), unsafe.Pointer(&src[0]), int64(len(src))*wordSize, s.queue)
	})
}

func (s *stream) Download(dst []float32, src device.Matrix) {
	words := min(len(dst), src.Len())
	if words == 0 {
		return
	}
	s.call("running the kernels", func() error {
		if err := cu.MemcpyDtoHAsync(unsafe.Pointer(&dst[0]), cu.DevicePtr(src.Addr), int64(words)*wordSize, s.queue); err != nil {
			return err
		}
		return s.queue.Synchronize()
	})
}

func (s *stream) Freeze(content []float32, rows, cols int) device.Matrix {
	m := s.Alloc(rows, cols)
	s.Upload(m, content)
	return m
}

// FreezeBytes keeps floats, because every product on a card is in float32.
func (s *stream) FreezeBytes(b device.Bytes) device.Matrix {
	return s.Freeze(b.Floats(), b.Rows, b.Cols)
}

func (s *stream) Stage(old device.Ints, values []int32) device.Ints {
	s.memory.give(old.Addr)
	staged := device.Ints{Host: values, Addr: s.allocate(len(values))}
	upload(s, staged.Addr, values)
	return staged
}
