package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// listed is a problem with fixed candidates, of which the first is correct.
type listed []Features

func (l listed) Search(w *Weights, use func(Ranking)) {
	r := Ranking{Features: func(factors []float64, add func(Features, float64)) {
		for i, features := range l {
			add(features, factors[i])
		}
	}}
	for i, features := range l {
		r.Candidates = append(r.Candidates, Candidate{Score: w.Score(features), Correct: i == 0})
	}
	use(r)
}

// eagerAdaGrad is the definition: every weight pays its penalty at every step.
func eagerAdaGrad(weights []float64, problems []Problem, s Settings) {
	squares := make([]float64, len(weights))
	for _, problem := range problems {
		gradient, shares, total := make([]float64, len(weights)), []float64{}, 0.0
		for _, features := range problem.(listed) {
			score := 0.0
			for _, f := range features {
				score += weights[f]
			}
			shares, total = append(shares, math.Exp(score)), total+math.Exp(score)
		}
		for i, features := range problem.(listed) {
			for _, f := range features {
				gradient[f] += float64(1-min(i, 1)) - shares[i]/total
			}
		}
		for f, g := range gradient {
			squares[f] += g * g
			step := s.Rate / math.Sqrt(squares[f]+1)
			moved := weights[f] + step*g
			weights[f] = math.Copysign(max(0, math.Abs(moved)-step*s.L1), moved)
		}
	}
}

func TestLazyPenaltyAndTwoStepsMatchTheDefinition(t *testing.T) {
	const features = 40
	random := rand.New(rand.NewPCG(3, 0))
	var problems []Problem
	for range 200 {
		var l listed
		for range 3 {
			l = append(l, Features{random.Int32N(features), random.Int32N(features), random.Int32N(4)})
		}
		problems = append(problems, l)
	}
	settings := Settings{Rate: 0.1, L1: 0.01}
	got, err := Train(t.Context(), Step{Problems: problems[:120], Passes: 2, Settings: settings}, Step{Problems: problems[120:], Passes: 1, Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	want := make([]float64, features)
	eagerAdaGrad(want, slices.Repeat(problems[:120], 2), settings)
	eagerAdaGrad(want, problems[120:], settings)
	for f, weight := range want {
		if math.Abs(got.at(int32(f))-weight) > 1e-12 {
			t.Errorf("weight %d is %v, want %v", f, got.at(int32(f)), weight)
		}
	}
}

func TestCredit(t *testing.T) {
	right, wrong := Candidate{1, 1, true, false}, Candidate{1 + 1e-12, 2, false, false}
	lesserRight := Candidate{0.5, 1, true, false}
	for _, c := range []struct {
		Ranking
		want float64
	}{
		{Ranking{}, 0},
		{Ranking{Candidates: []Candidate{right, wrong, wrong, wrong, lesserRight}}, 0.25},
		{Ranking{Candidates: []Candidate{wrong, lesserRight, lesserRight}}, 0},
		{Ranking{Candidates: []Candidate{wrong, lesserRight, lesserRight}, Pooled: true}, 1},
		{Ranking{Candidates: []Candidate{wrong, right}, Pooled: true}, 0.5},
	} {
		if got := c.Credit(); got != c.want {
			t.Errorf("%v earns %v, want %v", c.Candidates, got, c.want)
		}
	}
}
