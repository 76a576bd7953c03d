package network

import (
	"math"
	"slices"
	"testing"

	"github.com/purport/purport/internal/decoder"
	"github.com/purport/purport/internal/encoder"
)

// Parsing runs other graphs than training does, so hold its scores to the loss.
func TestStepsAgreeWithTheTrainingGraph(t *testing.T) {
	for name, a := range architectures() {
		t.Run(name, func(t *testing.T) {
			b, d := newBench(t, a, 1, 0, 0), newCPU(t, 1)
			frozen, err := a.Freeze(d, b.weights)
			if err != nil {
				t.Fatal(err)
			}
			runner := frozen.NewRunner(d.Fork())
			for _, e := range examplesFor(a) {
				place := runner.Encode(e.Words)
				search := decoder.Search{Decoder: a.Decoder(), Beam: 4, MaxSteps: 8, Copies: e.Copies}
				search.Allowed = slices.Repeat([]bool{true}, a.Symbols+2)
				search.Score = func(step *decoder.Step) []float32 {
					logits, scores := runner.Step(step)
					return probabilities(a, e, place, len(step.Inputs), logits, scores)
				}
				for _, form := range search.Run(4) {
					want := -b.run(t, []Example{{Words: e.Words, Copies: e.Copies, Symbols: form.Symbols}})
					if !near(form.LogProbability, want, 1e-5) {
						t.Errorf("%v has log probability %v, want %v", form.Symbols, form.LogProbability, want)
					}
				}
			}
		})
	}
}

func probabilities(a Architecture, e Example, place encoder.Place, count int, logits, scores []float32) (all []float32) {
	for i := range count {
		row, total := make([]float32, a.Symbols+2), float32(0)
		for k, score := range slices.Concat(logits[i*a.Symbols:][:a.Symbols], scores[i*len(scores)/count:][:len(scores)/count]) {
			weight := float32(math.Exp(float64(score)))
			if total += weight; k < a.Symbols {
				row[k] = weight
			}
			for word, symbol := range e.Copies {
				if symbol >= 0 && k == a.Symbols+int(place.Word(word)) {
					row[symbol] += weight
				}
			}
		}
		for _, weight := range row {
			all = append(all, weight/total)
		}
	}
	return all
}
