package network

import (
	"testing"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/internal/engine/graph"
)

// Parsing runs other graphs than training does, so hold its scores to the loss.
func TestStepsAgreeWithTheTrainingGraph(t *testing.T) {
	for name, a := range architectures() {
		t.Run(name, func(t *testing.T) {
			b, d := newBench(t, a, 1, 0, 0), newCPU(t, 1)
			frozen, err := graph.Freeze(d, b.weights)
			if err != nil {
				t.Fatal(err)
			}
			runner, trained := a.NewRunner(d, frozen), a.Decoder().Trained(d, []*graph.Frozen{frozen}, 0)
			for _, e := range examplesFor(a) {
				in := &decoder.Input{
					Sentence: decoder.Sentence{Words: make([]string, len(e.Words)), Copies: e.Copies},
					States:   []encoder.States{runner.Encode(e.Words, e.Vectors)}, Symbols: a.Symbols + 2,
					Constraints: []decoder.Constraint{&decoder.Brackets{Tree: a.Tree, Symbols: a.Symbols, MaxSteps: 8}},
				}
				for _, form := range trained.Decode(in, decoder.Options{Beam: 4, Wanted: 4}) {
					want := -b.run(t, []Example{{Words: e.Words, Vectors: e.Vectors, Copies: e.Copies, Symbols: form.Symbols}})
					if !near(form.LogProbability, want, 1e-5) {
						t.Errorf("%v has log probability %v, want %v", form.Symbols, form.LogProbability, want)
					}
				}
			}
		})
	}
}
