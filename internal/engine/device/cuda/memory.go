//go:build gpu

package cuda

import (
	"errors"
	"fmt"
	"math/bits"

	"gorgonia.org/cu"

	"github.com/purport/purport/internal/engine/device"
)

const (
	wordSize = 4
	// maxWords keeps the kernels' int indices from overflowing, with room for
	// the threads beyond a matrix's end.
	maxWords = 1<<31 - 1<<20
)

// A pool keeps freed blocks for reuse, because handing one back to the driver
// waits for the whole card. It serves one stream, so whatever uses a block next
// runs after whatever used it last.
type pool struct {
	inUse map[uint64]int   // the size of the block at each address
	idle  map[int][]uint64 // the addresses for each size
}

func newPool() pool { return pool{map[uint64]int{}, map[int][]uint64{}} }

// blockSize rounds up by at most a quarter, so that like sizes share blocks.
func blockSize(bytes int) int {
	const smallest = 256
	step := max(smallest, 1<<bits.Len(uint(bytes))>>3)
	return ceilDiv(bytes, step) * step
}

// take returns an idle block of a size, or 0.
func (p pool) take(size int) uint64 {
	idle := p.idle[size]
	if len(idle) == 0 {
		return 0
	}
	address := idle[len(idle)-1]
	p.idle[size], p.inUse[address] = idle[:len(idle)-1], size
	return address
}

func (p pool) give(address uint64) {
	if size, ok := p.inUse[address]; ok {
		delete(p.inUse, address)
		p.idle[size] = append(p.idle[size], address)
	}
}

// releaseIdle needs the context bound and the stream at rest.
func (p pool) releaseIdle() {
	for _, addresses := range p.idle {
		for _, address := range addresses {
			_ = cu.MemFree(cu.DevicePtr(address)) // fails only with the context, which the next call reports
		}
	}
	clear(p.idle)
}

func (p pool) releaseAll() {
	for address := range p.inUse {
		p.give(address)
	}
	p.releaseIdle()
}

// allocate returns the address of some words, or 0 for none or after a failure.
func (s *stream) allocate(words int) uint64 {
	if words > maxWords && s.err == nil {
		s.err = fmt.Errorf("cuda: a matrix of %d elements exceeds the limit of %d; lower --batch or --hidden", words, maxWords)
	}
	if words == 0 || s.err != nil {
		return 0
	}
	size := blockSize(words * wordSize)
	if address := s.memory.take(size); address != 0 {
		return address
	}
	var block cu.DevicePtr
	s.call(fmt.Sprintf("allocating %d KiB", ceilDiv(size, 1024)), func() (err error) {
		if block, err = cu.MemAlloc(int64(size)); errors.Is(err, cu.OutOfMemory) {
			if s.wait(); s.err == nil {
				s.memory.releaseIdle()
				block, err = cu.MemAlloc(int64(size))
			}
		}
		return err
	})
	if s.err != nil {
		return 0
	}
	s.memory.inUse[uint64(block)] = size
	return uint64(block)
}

func (s *stream) Alloc(rows, cols int) device.Matrix {
	return device.Matrix{Rows: rows, Cols: cols, Addr: s.allocate(rows * cols)}
}

func (s *stream) Free(m device.Matrix) { s.memory.give(m.Addr) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
