package learn

import (
	"context"
	"math"
)

// Settings are those of AdaGrad.
type Settings struct {
	Rate float64 `json:"rate"` // η
	L1   float64 `json:"l1"`   // λ
}

// AdaGrad maximises the log probability of the correct candidates, less an L1
// penalty, one example at a time (Duchi, Hazan and Singer 2011).
type AdaGrad struct {
	// Learns, if set, chooses the features whose weights follow the gradient.
	Learns func(feature int32) bool

	weights  *Weights
	gradient []float64
	touched  Features
}

// NewAdaGrad starts from a copy of some weights, with no gradients seen.
func NewAdaGrad(start *Weights, settings Settings) *AdaGrad {
	weights := start.settled()
	weights.settings = settings
	return &AdaGrad{weights: weights}
}

// settled returns a copy that owes no penalty and remembers no gradients.
func (w *Weights) settled() *Weights {
	entries := make([]entry, len(w.entries))
	for i := range entries {
		entries[i].value = w.at(int32(i))
	}
	return &Weights{entries: entries}
}

// Weights returns a copy of the current weights.
func (a *AdaGrad) Weights() *Weights { return a.weights.settled() }

// Train makes some passes over the problems, in their order.
func (a *AdaGrad) Train(ctx context.Context, problems []Problem, passes int) error {
	for range passes {
		for _, problem := range problems {
			if err := ctx.Err(); err != nil {
				return err
			}
			problem.Search(a.weights, a.update)
			a.weights.step++
		}
	}
	return nil
}

func (a *AdaGrad) update(r Ranking) {
	if !r.Reachable() {
		return
	}
	factors := r.softmax(isCorrect)
	for i, share := range r.softmax(every) {
		factors[i] -= share
	}
	r.Features(factors, a.accumulate)
	w := a.weights
	for _, feature := range a.touched {
		g := a.gradient[feature]
		a.gradient[feature] = 0
		if g == 0 || a.Learns != nil && !a.Learns(feature) {
			continue
		}
		e := entry{value: w.at(feature), squares: w.entries[feature].squares + g*g, paid: w.step}
		e.value += w.settings.Rate / math.Sqrt(e.squares+1) * g
		w.entries[feature] = e
	}
	a.touched = a.touched[:0]
}

func (a *AdaGrad) accumulate(features Features, factor float64) {
	for _, feature := range features {
		for int(feature) >= len(a.gradient) {
			a.gradient = append(a.gradient, 0)
		}
		for int(feature) >= len(a.weights.entries) {
			a.weights.entries = append(a.weights.entries, entry{})
		}
		if a.gradient[feature] == 0 {
			a.touched = append(a.touched, feature)
		}
		a.gradient[feature] += factor
	}
}

// Step is one run of AdaGrad.
type Step struct {
	Problems []Problem
	Passes   int
	Settings Settings
	Learns   func(feature int32) bool
}

// Train runs the steps from zero weights. Each keeps the weights of the one
// before and forgets its gradients. Two steps on different applications are
// GMDP, gap minimisation via domain partitioning.
func Train(ctx context.Context, steps ...Step) (*Weights, error) {
	weights := &Weights{}
	for _, step := range steps {
		trainer := NewAdaGrad(weights, step.Settings)
		trainer.Learns = step.Learns
		if err := trainer.Train(ctx, step.Problems, step.Passes); err != nil {
			return nil, err
		}
		weights = trainer.Weights()
	}
	return weights, nil
}
