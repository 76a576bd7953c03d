package lattice

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The lattice's two algorithms are checked against listing every path.
func TestLatticeAgainstEnumeration(t *testing.T) {
	const n = 7
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		mentions := make([]Mention, 1+random.IntN(9))
		for i := range mentions {
			start := random.IntN(n)
			mentions[i] = Mention{Start: start, End: min(start+1+random.IntN(3), n), score: 3 * random.NormFloat64()}
		}
		slices.SortFunc(mentions, func(a, b Mention) int { return a.Start - b.Start })

		var scores []float64
		mass, total := make([]float64, len(mentions)), 0.0
		var extend func(from int, score float64, taken []int)
		extend = func(from int, score float64, taken []int) {
			scores, total = append(scores, score), total+math.Exp(score)
			for _, i := range taken {
				mass[i] += math.Exp(score)
			}
			for i, m := range mentions {
				if m.Start >= from {
					extend(m.End, score+m.score, append(taken, i))
				}
			}
		}
		extend(0, 0, nil)
		slices.Sort(scores)
		slices.Reverse(scores)

		paths := bestPaths(n, mentions, 4)
		if !slices.EqualFunc(paths, scores[:min(4, len(scores))], func(p path, want float64) bool {
			for _, m := range p.mentions() {
				want -= m.score
			}
			return math.Abs(want) < 1e-9
		}) {
			t.Fatalf("the best paths are %v, want scores %v", paths, scores)
		}
		for i, got := range marginals(n, mentions) {
			if math.Abs(got-mass[i]/total) > 1e-9 {
				t.Fatalf("mention %d has probability %g, want %g", i, got, mass[i]/total)
			}
		}
	}
}
