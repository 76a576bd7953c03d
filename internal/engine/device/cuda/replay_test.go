//go:build gpu

package cuda

import (
	"slices"
	"testing"

	"github.com/purport/purport/internal/engine/device"
)

func (s *stream) builtGraphs() (count int) {
	for _, r := range s.replays {
		if r.executable != nil {
			count++
		}
	}
	return count
}

// doubled submits a script that doubles a row of numbers some times.
func doubled(s *stream, value float32, size, times int) device.Matrix {
	x := s.Freeze(slices.Repeat([]float32{value}, size), 1, size)
	for range times {
		s.Add(x, x, x)
	}
	s.submit()
	return x
}

func wantAll(t *testing.T, s *stream, m device.Matrix, want float32) {
	t.Helper()
	if got := read(t, s, m); slices.Min(got) != want || slices.Max(got) != want {
		t.Errorf("%d numbers lie between %g and %g, want %g", len(got), slices.Min(got), slices.Max(got), want)
	}
}

func TestOneGraphServesQueuedScriptsOfAnySize(t *testing.T) {
	s := open(t)
	var results []device.Matrix
	for i, size := range []int{3, 3, 5000, 1, 700, 3} {
		results = append(results, doubled(s, float32(i+1), size, 4))
	}
	for i, x := range results {
		wantAll(t, s, x, float32(16*(i+1)))
	}
	if got := s.builtGraphs(); got != 1 {
		t.Errorf("%d graphs were built, want 1", got)
	}
}

func TestGraphsMayBeReleasedWhileQueued(t *testing.T) {
	s := open(t)
	var results []device.Matrix
	for i := range 2 * (mostReplays + 2) {
		results = append(results, doubled(s, 1, 1, shortestGraph+i/2))
	}
	if len(s.replays) != 2 {
		t.Errorf("%d replays are kept, want 2", len(s.replays))
	}
	want := float32(1 << shortestGraph)
	for pair := range slices.Chunk(results, 2) {
		wantAll(t, s, pair[1], want)
		want *= 2
	}
}
