package transfer

import (
	"math/rand/v2"

	"github.com/purport/purport/internal/parser/confidence"
)

// calibrationNoise is the calibration error that perfectly calibrated answers with these
// confidences would show on average, since each bin holds only a sample.
func calibrationNoise(confidences []float64) (mean float64) {
	const draws = 200
	random, answers := rand.New(rand.NewPCG(1, 1)), make([]confidence.Answer, len(confidences))
	for range draws {
		for i, c := range confidences {
			answers[i] = confidence.Answer{Confidence: c, Right: random.Float64() < c}
		}
		mean += confidence.CalibrationError(answers) / draws
	}
	return mean
}
