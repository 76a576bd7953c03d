package transfer

import (
	"math"
	"testing"
)

func TestMeasures(t *testing.T) {
	if got, want := auroc([]float64{3, 2, 0}, []float64{2, 1}), 3.5/6; got != want {
		t.Errorf("AUROC %v, want %v", got, want)
	}
	// One toss of a fair coin is always off by a half, and a certainty never.
	if coin, sure := calibrationNoise([]float64{0.5}), calibrationNoise([]float64{0, 1}); math.Abs(coin-0.5) > 1e-9 || sure != 0 {
		t.Errorf("noise %v and %v", coin, sure)
	}
}
