package transfer

import (
	"math"
	"testing"
)

func TestCalibrationNoise(t *testing.T) {
	// One toss of a fair coin is always off by a half, and a certainty never.
	if coin, sure := calibrationNoise([]float64{0.5}), calibrationNoise([]float64{0, 1}); math.Abs(coin-0.5) > 1e-9 || sure != 0 {
		t.Errorf("noise %v and %v", coin, sure)
	}
}
