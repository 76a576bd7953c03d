package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/purport/purport/internal/floating/kb"
)

// Problem is an example that a parser has prepared for many searches. It is
// safe for concurrent use.
type Problem interface {
	// Search finds the candidates under some weights and passes them to use.
	// They are valid only until use returns.
	Search(w *Weights, use func(Ranking))
}

// Ranking is the result of a search.
type Ranking struct {
	Candidates []Candidate
	// Features reports the sum over i of factors[i] times the features of
	// candidate i, by calling add for each of its terms.
	Features func(factors []float64, add func(features Features, factor float64))
	// Read spells out a candidate.
	Read func(candidate int) kb.Reading
	// Pooled makes the prediction the result with the greatest total
	// probability, in place of the best candidate's.
	Pooled bool
}

// Candidate is one logical form.
type Candidate struct {
	Score   float64
	Result  uint64 // equal for candidates that lead to the same state or answer
	Correct bool
	// Misfit marks one that the words tell against. It is no rival of those that fit.
	Misfit bool
}

// tolerance is the difference below which two scores tie.
const tolerance = 1e-10

// softmax returns the probabilities of the candidates among those that count.
func (r Ranking) softmax(counts func(Candidate) bool) []float64 {
	best := math.Inf(-1)
	for _, c := range r.Candidates {
		if counts(c) {
			best = max(best, c.Score)
		}
	}
	shares, total := make([]float64, len(r.Candidates)), 0.0
	for i, c := range r.Candidates {
		if counts(c) {
			shares[i] = math.Exp(c.Score - best)
			total += shares[i]
		}
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

func every(Candidate) bool       { return true }
func isCorrect(c Candidate) bool { return c.Correct }

// Reachable reports whether any candidate is correct.
func (r Ranking) Reachable() bool { return slices.ContainsFunc(r.Candidates, isCorrect) }

// Choice is one result, with its best candidate and its total probability.
type Choice struct {
	Candidate   int
	Probability float64
	// Confidence is its share among the candidates that fit, if any of its own does.
	Confidence float64
	merit      float64
}

// Choices lists the distinct results, the prediction first.
func (r Ranking) Choices() []Choice {
	var choices []Choice
	places := map[uint64]int{}
	fitting := r.softmax(func(c Candidate) bool { return !c.Misfit })
	for i, share := range r.softmax(every) {
		c := r.Candidates[i]
		place, found := places[c.Result]
		if !found {
			place, places[c.Result] = len(choices), len(choices)
			choices = append(choices, Choice{Candidate: i})
		}
		choice := &choices[place]
		if best := r.Candidates[choice.Candidate]; best.Misfit && !c.Misfit || best.Misfit == c.Misfit && c.Score > best.Score {
			choice.Candidate = i
		}
		if !c.Misfit {
			choice.Confidence += fitting[i]
		}
		choice.Probability += share
		if choice.merit = r.Candidates[choice.Candidate].Score; r.Pooled {
			choice.merit = choice.Probability
		}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.merit, a.merit) })
	return choices
}

// Credit returns the correct share of the predictions that tie for first
// place, or 0 if there is no candidate.
func (r Ranking) Credit() float64 {
	candidates := r.Candidates
	if r.Pooled {
		candidates = nil
		for _, choice := range r.Choices() {
			candidates = append(candidates, Candidate{Score: choice.merit, Correct: r.Candidates[choice.Candidate].Correct})
		}
	}
	best := math.Inf(-1)
	for _, c := range candidates {
		best = max(best, c.Score)
	}
	var tied, correct float64
	for _, c := range candidates {
		if c.Score >= best-tolerance {
			tied++
			if c.Correct {
				correct++
			}
		}
	}
	return correct / max(tied, 1)
}
