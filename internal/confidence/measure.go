package confidence

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// An Answer is a parse's confidence, and whether it was right.
type Answer struct {
	Confidence float64
	Right      bool
}

// A Bin sums up the answers in one tenth of the range of confidence.
type Bin struct {
	Count                int
	Confidence, Accuracy float64 // means; 0 for an empty bin
}

// Bins returns the points of a reliability diagram.
func Bins(answers []Answer) (bins [10]Bin) {
	for _, a := range answers {
		b := &bins[min(int(a.Confidence*float64(len(bins))), len(bins)-1)]
		b.Count++
		b.Confidence += (a.Confidence - b.Confidence) / float64(b.Count)
		b.Accuracy += (indicator(a.Right) - b.Accuracy) / float64(b.Count)
	}
	return bins
}

// CalibrationError is the expected calibration error (Naeini et al. 2015): the
// mean distance between confidence and accuracy over the answers' bins.
func CalibrationError(answers []Answer) (mean float64) {
	for _, b := range Bins(answers) {
		mean += math.Abs(b.Confidence-b.Accuracy) * float64(b.Count) / float64(max(len(answers), 1))
	}
	return mean
}

// AUROC is the chance that a value of high exceeds one of low, a tie counting
// half. It is 0 if either is empty.
func AUROC(high, low []float64) float64 {
	low = slices.Sorted(slices.Values(low))
	wins := 0
	for _, value := range high {
		wins += sort.SearchFloat64s(low, value) + sort.Search(len(low), func(i int) bool { return low[i] > value })
	}
	return float64(wins) / float64(max(2*len(high)*len(low), 1))
}

// Noise is the calibration error that perfectly calibrated answers with these
// confidences would show on average, since each bin holds only a sample.
func Noise(confidences []float64) (mean float64) {
	const draws = 200
	random, answers := rand.New(rand.NewPCG(1, 1)), make([]Answer, len(confidences))
	for range draws {
		for i, c := range confidences {
			answers[i] = Answer{c, random.Float64() < c}
		}
		mean += CalibrationError(answers) / draws
	}
	return mean
}
