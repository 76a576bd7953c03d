//go:build gpu

package cuda

import (
	"errors"

	"gorgonia.org/cu"

	"github.com/purport/purport/internal/engine/device"
)

var errClosed = errors.New("cuda: the device is closed")

// A stream is a Device: one queue of work on the card, with its own memory.
type stream struct {
	*card
	precision device.Precision
	queue     cu.Stream
	memory    pool
	dock      dock
	counters  uint64 // of the recurrences' barriers
	err       error  // the first failure

	pending script             // what the card has yet to be told
	busy    bool               // whether it has been told anything since the last wait
	replays map[string]*replay // by the names of their kernels
	key     []byte
}

// New opens the first card that CUDA_VISIBLE_DEVICES allows. For any precision but
// float32 it computes in its own fastest.
func New(precision device.Precision) (device.Device, error) {
	c, err := theCard()
	if err != nil {
		return nil, err
	}
	if precision != device.Float32 && precision != "" {
		precision = c.fastest
	}
	s := c.newStream(precision)
	if err := s.err; err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Fastest returns the card's fastest precision, or float32 if it cannot be opened.
func Fastest() device.Precision {
	if c, err := theCard(); err == nil {
		return c.fastest
	}
	return device.Float32
}

func (c *card) newStream(precision device.Precision) *stream {
	s := &stream{card: c, precision: precision, memory: newPool(), replays: map[string]*replay{}}
	s.call("creating a stream", func() (err error) {
		s.queue, err = cu.MakeStream(cu.NonBlocking)
		return err
	})
	s.call("pinning memory for copies", s.dock.open)
	return s
}

func (s *stream) Name() string { return s.name + ", " + string(s.precision) }

func (s *stream) Fork() device.Device { return s.newStream(s.precision) }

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

// wait returns once all calls so far have taken effect.
func (s *stream) wait() {
	if s.submit(); s.busy {
		s.call("running the kernels", s.queue.Synchronize)
		s.busy = false
	}
	if s.err == nil {
		s.dock.unload()
	}
}

func (s *stream) Sync() error {
	s.wait()
	return s.err
}

// Close drops the script, whose results nobody can ask for. It ignores failures:
// they mean that the context is lost, with all it held.
func (s *stream) Close() {
	_ = s.bound(func() error {
		if s.queue == cu.NoStream {
			return nil
		}
		_ = s.queue.Synchronize()
		s.releaseReplays()
		s.dock.close()
		s.memory.releaseAll()
		return s.queue.Destroy()
	})
	s.err = errClosed
}

func (s *stream) Freeze(content []float32, rows, cols int) device.Matrix {
	m := s.Alloc(rows, cols)
	s.Upload(m, content)
	return m
}

// FreezeBytes keeps floats, because every kernel reads floats.
func (s *stream) FreezeBytes(b device.Bytes) device.Matrix {
	return s.Freeze(b.Floats(), b.Rows, b.Cols)
}

func (s *stream) Stage(old device.Ints, values []int32) device.Ints {
	s.memory.give(old.Addr)
	staged := device.Ints{Host: values, Addr: s.allocate(len(values))}
	upload(s, staged.Addr, values)
	return staged
}
