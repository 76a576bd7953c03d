// Package confidence estimates how likely a parse is to be right.
//
// The network's own probability is too high where it has no reason to doubt: on a
// sentence about something else, or with a name that it has never seen. So a
// confidence is the product of two logistic models, that the sentence is on topic
// and that its form is then right. Their inputs are relative to the habits of the
// training set, which lets one set of weights serve every model, and no example
// need be held out of training.
package confidence

import (
	"errors"
	"math"
)

// A Model is what a parser stores to judge its parses. It never changes.
type Model struct {
	Habits
	Weights Weights `json:"regression"`
}

// Check reports a model that was not made by Learn.
func (m *Model) Check() error {
	for _, share := range []float64{m.UnknownWords, m.NewPairs, m.NewForms} {
		if len(m.Seen) == 0 || !(share > 0 && share < 1) {
			return errors.New("its confidence settings are out of range")
		}
	}
	for _, weight := range m.Weights {
		if math.Abs(weight) > maxWeight {
			return errors.New("its confidence weights are out of range")
		}
	}
	return nil
}

const maxWeight = 1000

// Confidence returns the probability that a parse is right, given the network's
// log probability for it, and that its sentence is on topic. The form's log odds gain what
// other evidence there is for it.
func (m *Model) Confidence(p Parse, logProbability, evidence float64) (right, onTopic float64) {
	e := m.observe(p)
	// A form cannot be right about a name that it has lost, however sure the network
	// is. Benchmarks list all their names, so no fit to them would learn this.
	notAName := [...]float64{1, 0.9, 0.35, 0.15}[e.namePlaces]
	onTopic = m.onTopic(e)
	return onTopic * notAName * sigmoid(m.Weights.logOdds(m.features(e, logProbability))+evidence), onTopic
}

// LosesName reports whether an unknown word stands where the examples have names.
func (m *Model) LosesName(p Parse) bool { return m.observe(p).namePlaces >= 2 }

// Features returns what decides whether a parse of an on-topic sentence is right.
func (m *Model) Features(p Parse, logProbability float64) Features {
	return m.features(m.observe(p), logProbability)
}

func (m *Model) features(e evidence, logProbability float64) Features {
	const (
		least = 0.03 // a network's certainty is worth no more than this doubt
		most  = 30
	)
	nats := min(-logProbability, most)
	if !(nats > 0) {
		nats = 0
	}
	// The bounds are those of the sets that the weights were fitted on.
	reworded := 15 * min(m.NewPairs, 0.12) * math.Log(max(m.NewForms, 0.02))
	return Features{
		bias: 1, logSurprise: math.Log(least + nats), surprise: nats, rewording: reworded * math.Exp(-nats),
		unknownWords: math.Sqrt(float64(e.unknownWords)), namePlaces: float64(e.namePlaces), ignoredName: indicator(e.ignoredName), rivalOrder: indicator(e.rivalOrder),
	}
}

// onTopic weighs a sentence's unknown words and new pairs of words: are they as few
// as the training set leads one to expect, or as many as another topic would bring?
func (m *Model) onTopic(e evidence) float64 {
	const (
		offTopicUnknown, offTopicNew = 0.4, 0.6 // shares of words and of pairs
		// The log odds before any word is read, and discounts for words not being independent.
		prior, wordWeight, pairWeight = 3.2, 0.6, 0.4
	)
	return sigmoid(prior +
		wordWeight*logRatio(e.unknownWords, e.words, m.UnknownWords, offTopicUnknown) +
		pairWeight*logRatio(e.newPairs, e.pairs, m.NewPairs, offTopicNew))
}

// logRatio compares the likelihoods of k events in n trials at two rates.
func logRatio(k, n int, rate, otherRate float64) float64 {
	rate = min(rate, otherRate) // a tiny training set says nothing of topics
	return float64(k)*math.Log(rate/otherRate) + float64(n-k)*math.Log((1-rate)/(1-otherRate))
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
