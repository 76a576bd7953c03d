package confidence

import (
	"math"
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
