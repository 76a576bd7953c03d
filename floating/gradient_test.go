package floating

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/purport/purport/internal/floating/learn"
)

// Each parser adds up scores as it searches and lists features afterwards, by
// separate code. The derivative of the one must be the other.
func TestFeaturesAreTheGradientOfScores(t *testing.T) {
	example := seedExamples()[9]
	for _, parser := range []Parser{Phrasal, Chart} {
		options := Options{Parser: parser, Beam: 100}
		// gradient returns the sum of the scores, and its gradient by name.
		gradient := func(v *learn.Vocabulary, w *learn.Weights) (total float64, named map[string]float64) {
			p, _, err := options.prepareExample(example, v)
			if err != nil {
				t.Fatal(err)
			}
			named = map[string]float64{}
			p.Search(w, func(r learn.Ranking) {
				for _, c := range r.Candidates {
					total += c.Score
				}
				r.Features(slices.Repeat([]float64{1}, len(r.Candidates)), func(features learn.Features, factor float64) {
					for _, f := range features {
						named[v.Name(f)] += factor
					}
				})
			})
			return total, named
		}
		_, weights := gradient(learn.NewVocabulary(), &learn.Weights{})
		random, direction := rand.New(rand.NewPCG(1, 0)), map[string]float64{}
		for _, name := range slices.Sorted(maps.Keys(weights)) {
			weights[name], direction[name] = random.NormFloat64(), random.NormFloat64()
		}
		const step = 1e-7
		before, analytic := gradient(learn.Restore(weights))
		want := 0.0
		for name := range weights {
			weights[name] += step * direction[name]
			want += analytic[name] * direction[name]
		}
		after, _ := gradient(learn.Restore(weights))
		if got := (after - before) / step; want == 0 || math.Abs(got/want-1) > 1e-4 {
			t.Errorf("%s: the scores change by %v, the features say %v", parser, got, want)
		}
	}
}
