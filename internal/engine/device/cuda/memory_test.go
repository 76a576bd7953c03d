//go:build gpu

package cuda

import (
	"math/rand/v2"
	"testing"

	"github.com/purport/purport/internal/engine/device"
)

func TestBlockSizesWasteAtMostAQuarter(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		bytes := 1 + rng.IntN(1<<rng.IntN(34))
		size := blockSize(bytes)
		if size < bytes || size%256 != 0 || size > bytes+max(256, bytes/4) || blockSize(size) != size {
			t.Fatalf("%d bytes get a block of %d", bytes, size)
		}
	}
}

func TestFreedBlocksAreReused(t *testing.T) {
	s := open(t)
	first := s.Alloc(100, 150)
	s.Free(first)
	if again, other := s.Alloc(101, 150), s.Alloc(100, 150); again.Addr != first.Addr || other.Addr == first.Addr {
		t.Errorf("after freeing %#x, got %#x and %#x", first.Addr, again.Addr, other.Addr)
	}
}

func TestHugeMatrixIsRefusedAndStopsLaterWork(t *testing.T) {
	s := open(t)
	huge := s.Alloc(1<<16, 1<<15)
	s.Gather(huge.Slice(0, 1), huge.Slice(1, 2), device.Ints{}, device.Dropout{})
	wantError(t, s.Sync(), "2147483648 elements exceeds the limit")
	if err := open(t).Sync(); err != nil {
		t.Errorf("the failure spread to another stream: %v", err)
	}
}
