package confidence

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Recalled is what is known of a form where a memory had a say.
type Recalled struct {
	// Familiarity is the score of the best root, and Nearest the cosine of the nearest example.
	Familiarity    float64 `json:"familiarity"`
	Nearest        float64 `json:"nearest"`
	LogProbability float64 `json:"log_probability"`
	// Explained and New are the shares of words that stand for a part of the form, and that
	// no example has.
	Explained float64 `json:"explained"`
	New       float64 `json:"new"`
}

// Recall is the logistic model that such a form is right, if its sentence is on topic.
type Recall [6]float64

func (r Recalled) features() Recall {
	const least = 0.01 // certainty is worth no more than this doubt
	p := min(max(math.Exp(r.LogProbability), least), 1-least)
	return Recall{1, min(r.Familiarity, 1), math.Log(p / (1 - p)), r.Nearest, r.Explained, r.New}
}

// UsualRecall returns the weights that a memory starts with.
func UsualRecall() Recall { return Recall{0.3, 0, 0.95, 0, 0.9, -0.3} }

// A RecallCase is a parse of a sentence that the memory did not hold.
type RecallCase struct {
	Recalled
	Right bool `json:"right"`
}

// Confidence returns the model's answer.
func (r Recall) Confidence(of Recalled) float64 {
	features := of.features()
	return sigmoid(floats.Dot(r[:], features[:]))
}

// Fit moves the weights as far as the cases can show that they should. Sets differ most in
// the constant, and least in what the odds are worth.
func (r Recall) Fit(cases []RecallCase) Recall {
	return Recall(fit(r[:], []float64{0.7, 2, 8, 2, 2, 2}, len(cases), func(i int) ([]float64, float64, bool) {
		features := cases[i].features()
		return features[:], 0, cases[i].Right
	}))
}

// FitWhileLearning is Fit for the sentences that a model has handed on, and errs low on purpose.
// They say little of those that it is sure of, and what it answers itself it never learns from.
func (r Recall) FitWhileLearning(cases []RecallCase) Recall {
	const caution, half = 0.7, 50
	n, fitted := float64(len(cases)), r.Fit(cases)
	fitted[0] -= caution * n / (n + half)
	return fitted
}

// Check reports weights that Fit did not make.
func (r Recall) Check() error {
	if slices.ContainsFunc(r[:], func(weight float64) bool { return math.Abs(weight) > maxWeight }) {
		return errors.New("its confidence weights are out of range")
	}
	return nil
}
