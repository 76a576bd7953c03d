//go:build gpu

package cuda

import (
	"math"
	"slices"
	"testing"

	"github.com/purport/purport/internal/engine/device"
)

// Each size takes the dock through its halves in another way, while nobody waits for the card.
func TestCopiesOutlastTheDock(t *testing.T) {
	for name, sizes := range map[string][]int{
		"larger than it":    {2*halfWords + 3},
		"filling it thrice": slices.Repeat([]int{halfWords/2 - 1}, 7),
	} {
		for _, submitting := range []bool{false, true} {
			s, count := open(t), uint32(0)
			var matrices []device.Matrix
			for _, size := range sizes {
				values := make([]float32, size)
				for i := range values {
					values[i], count = math.Float32frombits(count), count+1 // which arithmetic might flush to zero
				}
				matrices = append(matrices, s.Freeze(values, 1, size))
				if clear(values); submitting {
					s.submit()
				}
			}
			got := make([]float32, count)
			rest := got
			for _, m := range matrices {
				s.DownloadLater(rest, m)
				rest = rest[m.Len():]
			}
			if err := s.Sync(); err != nil {
				t.Fatal(err)
			}
			for i, v := range got {
				if math.Float32bits(v) != uint32(i) {
					t.Fatalf("%s, submitting %t: word %d came back as %d", name, submitting, i, math.Float32bits(v))
				}
			}
		}
	}
}
