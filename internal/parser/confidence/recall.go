package confidence

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Recall is the logistic model that a form is right where a memory had a say. Its
// weights are for a constant, for how familiar the sentence is, and for the log odds
// of the form. A sentence on another topic is unfamiliar, whatever its odds.
type Recall [3]float64

// UsualRecall returns the weights that a memory starts with.
func UsualRecall() Recall { return Recall{-1.6, 3.5, 0.6} }

// A RecallCase is a parse of a sentence that the memory did not hold.
type RecallCase struct {
	features [3]float64
	right    bool
}

// NewRecallCase takes the familiarity, from about 0 to 1, and the form's log probability.
func NewRecallCase(familiarity, logProbability float64, right bool) RecallCase {
	const least = 0.01 // certainty is worth no more than this doubt
	p := min(max(math.Exp(logProbability), least), 1-least)
	return RecallCase{[3]float64{1, min(familiarity, 1), math.Log(p / (1 - p))}, right}
}

// Confidence returns the probability that a form is right.
func (r Recall) Confidence(familiarity, logProbability float64) float64 {
	features := NewRecallCase(familiarity, logProbability, false).features
	return sigmoid(floats.Dot(r[:], features[:]))
}

// Fit moves the weights as far as the cases can show that they should.
func (r Recall) Fit(cases []RecallCase) Recall {
	const precision = 2
	return Recall(fit(r[:], precision, len(cases), func(i int) ([]float64, bool) { return cases[i].features[:], cases[i].right }))
}

// Check reports weights that Fit did not make.
func (r Recall) Check() error {
	if slices.ContainsFunc(r[:], func(weight float64) bool { return math.Abs(weight) > maxWeight }) {
		return errors.New("its confidence weights are out of range")
	}
	return nil
}
