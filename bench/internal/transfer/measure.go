package transfer

import (
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/purport/purport/internal/parser/confidence"
)

// auroc is the chance that a value of high exceeds one of low, a tie counting
// half. It is 0 if either is empty.
func auroc(high, low []float64) float64 {
	low = slices.Sorted(slices.Values(low))
	wins := 0
	for _, value := range high {
		wins += sort.SearchFloat64s(low, value) + sort.Search(len(low), func(i int) bool { return low[i] > value })
	}
	return float64(wins) / float64(max(2*len(high)*len(low), 1))
}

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
