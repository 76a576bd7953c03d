package server

import "testing"

func TestGarbageIsInProportionToWhatIsScanned(t *testing.T) {
	for _, c := range []struct{ liveMiB, scannedMiB, percent int }{{0, 0, 100}, {5, 2, 100}, {80, 2, 11}, {400, 200, 51}, {400, 400, 100}, {2000, 1, 1}} {
		if got := garbagePercent(uint64(c.liveMiB)<<20, uint64(c.scannedMiB)<<20); got != c.percent {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
