//go:build gpu

// These tests run on whichever driver the loader finds: a real one under
// `make gpu-check`, the stand-in under `make gpu-test`.
package cuda

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/conformance"
)

func open(t testing.TB) *stream {
	t.Helper()
	return openIn(t, device.Float32)
}

func openIn(t testing.TB, precision device.Precision) *stream {
	t.Helper()
	d, err := New(precision)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d.(*stream)
}

func read(t *testing.T, d device.Device, m device.Matrix) []float32 {
	t.Helper()
	values := make([]float32, m.Len())
	d.Download(values, m)
	if err := d.Sync(); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestConformance(t *testing.T) {
	for _, check := range conformance.Checks() {
		if check.Large && testing.Short() {
			continue
		}
		t.Run(check.Name, func(t *testing.T) {
			if _, err := check.Run(open(t), conformance.Tolerance(device.Float32)); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestClosedDeviceDoesNothing(t *testing.T) {
	s := open(t)
	x := s.Alloc(3, 7)
	s.Close()
	s.Add(x, x, x)
	if err := s.Sync(); !errors.Is(err, errClosed) {
		t.Errorf("got %v, want %v", err, errClosed)
	}
}

func TestOptimiserKeepsNaN(t *testing.T) {
	s := open(t)
	cell := func(v float32) device.Matrix { return s.Freeze([]float32{v}, 1, 1) }
	u := device.Update{Weights: cell(1), Square: cell(1), Gradient: cell(float32(math.NaN())), RateFactor: 1}
	s.Optimise(device.Rule{Rate: 0.1, SquareDecay: 0.9, Clip: 5}, []device.Update{u})
	got := []float32{0}
	s.Download(got, u.Weights)
	if err := s.Sync(); err != nil || !math.IsNaN(float64(got[0])) {
		t.Errorf("a NaN gradient gave the weight %g and the error %v", got[0], err)
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want an error with %q", err, word)
		}
	}
}
