package lattice

import (
	"math"
	"slices"
)

// path is a way through the lattice, linked from its end.
type path struct {
	score   float64
	last    *Mention // nil for the path with no mentions
	earlier *path
}

// mentions returns the path's mentions from left to right.
func (p path) mentions() []*Mention {
	var chosen []*Mention
	for step := &p; step.last != nil; step = step.earlier {
		chosen = append(chosen, step.last)
	}
	slices.Reverse(chosen)
	return chosen
}

// bestPaths returns up to k paths over n tokens, best first.
func bestPaths(n int, mentions []Mention, k int) []path {
	// ending[i] holds the best paths whose last mention ends at token i.
	ending := make([][]path, n+1)
	best := []path{{}}
	for i := 0; ; i++ {
		if len(ending[i]) > 0 {
			for _, p := range best {
				ending[i] = insertPath(ending[i], p, k)
			}
			best = ending[i]
		}
		if i == n {
			return best
		}
		for ; len(mentions) > 0 && mentions[0].Start == i; mentions = mentions[1:] {
			m := &mentions[0]
			for j := range best {
				ending[m.End] = insertPath(ending[m.End], path{best[j].score + m.score, m, &best[j]}, k)
			}
		}
	}
}

// insertPath keeps paths sorted and at most k long. Of equals, the earlier wins.
func insertPath(paths []path, p path, k int) []path {
	if paths == nil {
		paths = make([]path, 0, k+1)
	}
	at := len(paths)
	for at > 0 && paths[at-1].score < p.score {
		at--
	}
	paths = slices.Insert(paths, at, p)
	return paths[:min(len(paths), k)]
}

// marginals returns the probability that each mention is on the path, when a
// path's probability grows as the exponential of its score.
func marginals(n int, mentions []Mention) []float64 {
	forward, backward := make([]float64, n+1), make([]float64, n+1)
	for i := range n {
		forward[i+1], backward[i] = math.Inf(-1), math.Inf(-1)
	}
	for i, j := 0, 0; i < n; i++ {
		forward[i+1] = LogAdd(forward[i+1], forward[i])
		for ; j < len(mentions) && mentions[j].Start == i; j++ {
			m := &mentions[j]
			forward[m.End] = LogAdd(forward[m.End], forward[i]+m.score)
		}
	}
	for i, j := n-1, len(mentions)-1; i >= 0; i-- {
		backward[i] = backward[i+1]
		for ; j >= 0 && mentions[j].Start == i; j-- {
			backward[i] = LogAdd(backward[i], mentions[j].score+backward[mentions[j].End])
		}
	}
	probabilities := make([]float64, len(mentions))
	for j, m := range mentions {
		probabilities[j] = math.Exp(forward[m.Start] + m.score + backward[m.End] - forward[n])
	}
	return probabilities
}

// LogAdd returns log(exp(a) + exp(b)).
func LogAdd(a, b float64) float64 {
	if math.IsInf(a, -1) {
		return b
	}
	return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b)))
}
