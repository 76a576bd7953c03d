//go:build gpu

package cuda

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/purport/purport/internal/engine/device"
)

func (c *card) emulated() bool { return strings.Contains(c.name, "stand-in") }

// openStandIn is for tests of what a real card would not repeat exactly.
func openStandIn(t *testing.T) *stream {
	t.Helper()
	s := open(t)
	if !s.emulated() {
		t.Skip("needs the stand-in driver")
	}
	return s
}

func TestStandInClosesDeviceMemoryToTheHost(t *testing.T) {
	s := openStandIn(t)
	x := s.Freeze([]float32{1}, 1, 1)
	s.Add(x, x, x)
	if err := s.Sync(); err != nil {
		t.Fatal(err)
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	t.Errorf("the host read %g from the card", **(**float32)(unsafe.Pointer(&x.Addr)))
}

func TestStandInNeedsAContext(t *testing.T) {
	s := openStandIn(t)
	err := s.bound(func() error {
		unbinding := cu.SetCurrentContext(cu.CUContext{})
		_, err := cu.MemAlloc(256)
		return errors.Join(unbinding, err)
	})
	if !errors.Is(err, cu.InvalidContext) {
		t.Errorf("got %v, want %v", err, cu.InvalidContext)
	}
}

// launchZero launches a kernel with empty arguments.
func launchZero[A any](k kernel[A], s *stream, g grid) { k.launch(s, g, new(A)) }

func TestStandInRefusesBadCalls(t *testing.T) {
	for name, c := range map[string]struct {
		call func(*stream)
		want string
	}{
		"short arguments": {func(s *stream) { launchZero(kernel[int64](s.add), s, grid{blocks: 1}) }, "INVALID_VALUE"},
		"too many blocks": {func(s *stream) { launchZero(s.add, s, grid{blocks: 1 << 31}) }, "INVALID_VALUE"},
		"shared memory without opting in": {func(s *stream) {
			launchZero(s.add, s, grid{blocks: 1, sharedBytes: 48<<10 + 1})
		}, "INVALID_VALUE"},
		"shared memory beyond the card's": {func(s *stream) {
			launchZero(s.recur, s, grid{blocks: 1, sharedBytes: s.sharedBytes + 1})
		}, "INVALID_VALUE"},
		"blocks that are not all resident": {func(s *stream) {
			launchZero(s.recur, s, grid{blocks: s.multiprocessors + 1, cooperative: true})
		}, "COOPERATIVE_LAUNCH_TOO_LARGE"},
		"a node with too many blocks to be resident": {func(s *stream) {
			for _, blocks := range []int{1, 1, s.multiprocessors + 1} {
				for range shortestGraph {
					launchZero(s.add, s, grid{blocks: blocks, cooperative: true})
				}
				s.submit()
			}
		}, "graph of kernels: too many blocks"},
		"too much memory": {func(s *stream) { s.Alloc(1<<15, 1<<15) }, "allocating 4194304 KiB: out of memory"},
	} {
		t.Run(name, func(t *testing.T) {
			s := openStandIn(t)
			c.call(s)
			wantError(t, s.Sync(), c.want)
		})
	}
}

// The fault ends the context, so the emulated tests run this one in a process of its own.
func TestCopyFromUnpinnedMemory(t *testing.T) {
	if os.Getenv("STANDIN_TEST_FAULT") == "" {
		t.Skip("would end the context")
	}
	s, pageable := openStandIn(t), make([]float32, 1<<20)
	s.copyWords(s.allocate(1), addressOf(pageable), 1)
	wantError(t, s.Sync(), "ILLEGAL_ADDRESS")
	runtime.KeepAlive(pageable)
}

func TestIdleBlocksGiveWayWhenMemoryIsShort(t *testing.T) {
	s := openStandIn(t)
	const mebiwords = 1 << 20 // the stand-in has 64 of them
	idle := s.Alloc(20, mebiwords)
	s.Gather(idle.View(0, 1, 1), idle.View(1, 1, 1), device.Ints{}, device.Dropout{})
	s.Free(idle)
	s.Alloc(48, mebiwords)
	if err := s.Sync(); err != nil {
		t.Error(err)
	}
}
