package memory

import (
	"cmp"
	"math"
	"slices"

	"github.com/purport/purport/internal/engine/kernel"
)

// ridge is the λ of kernel ridge regression.
const ridge = 0.1

// A solver writes queries as weighted sums of the remembered keys near them:
//
//	weights(q) = k(q, X) (k(X, X) + λI)⁻¹
//
// Whatever is known of those keys, summed with the same weights, is then the estimate
// for the query. A solver serves one goroutine.
type solver struct {
	*index
	multiplier *kernel.Multiplier

	cosines    kernel.View // of each query with every key
	neighbours []int32     // X
	gram       kernel.View // their cosines, in the lower triangle
	weights    kernel.View // of each query on each neighbour

	buffers struct{ queries, cosines, rows, gram, factor, weights kernel.Buffer }
	nearest []term
	latest  []int32 // for each feature, one more than its last link
	links   []link
}

// A link is a neighbour's term, in a chain of those with the same feature.
type link struct {
	term
	previous int32
}

func newSolver() *solver { return &solver{multiplier: kernels.NewMultiplier(false)} }

func (s *solver) use(x *index) {
	if s.index = x; len(s.latest) < len(x.rarity)+newFeatures {
		s.latest = make([]int32, len(x.rarity)+newFeatures)
	}
}

// compare starts on some queries.
func (s *solver) compare(queries []key) {
	s.cosines = s.buffers.cosines.Dense(len(queries), s.count)
	s.meaningShare(s.cosines, func() {
		meanings, from := meaningsOf(queries, &s.buffers.queries), 0
		for _, b := range s.blocks {
			if to := from + len(b.spellings); from < to {
				s.multiplier.MultiplyPacked(s.cosines.Columns(from, to), kernel.View{}, meanings, b.packed)
				from = to
			}
		}
	})
	share := s.share()
	for i, query := range queries {
		cosines, terms := s.cosines.Row(i), s.terms(query.spelling, len(s.blocks) > 1)
		for _, b := range s.blocks {
			for _, t := range terms {
				holders := b.holders[t.at]
				if b.holders == nil && int(t.at) < len(s.holders) {
					holders = s.holders[t.at]
				}
				for _, holder := range holders {
					cosines[holder.at] += share * t.weight * holder.weight
				}
			}
			cosines = cosines[len(b.spellings):]
		}
	}
}

// meaningShare has multiply fill a matrix with cosines of meanings, if there are any,
// and scales them to their share.
func (s *solver) meaningShare(cosines kernel.View, multiply func()) {
	all := cosines.Data[:cosines.Rows*cosines.Cols]
	if s.width() == 0 {
		clear(all)
		return
	}
	multiply()
	kernels.Affine(all, all, 1-s.spelling, 0)
}

// gather takes the keys nearest to each query, about so many in all. It passes over
// those from one number up to another. Nearness is the cosine plus a key's bonus.
func (s *solver) gather(most, from, to int, bonus func(key int) float32) {
	each := max(1, most/s.cosines.Rows)
	s.neighbours = s.neighbours[:0]
	for query := range s.cosines.Rows {
		s.nearest = s.nearest[:0]
		floor := float32(math.Inf(-1))
		for i, nearness := range s.cosines.Row(query) {
			if nearness += bonus(i); nearness > floor && (i < from || i >= to) {
				if s.nearest = append(s.nearest, term{int32(i), nearness}); len(s.nearest) == 2*each {
					floor = s.keepNearest(each)
				}
			}
		}
		s.keepNearest(each)
		for _, t := range s.nearest {
			s.neighbours = append(s.neighbours, t.at)
		}
	}
	slices.Sort(s.neighbours)
	if s.neighbours = slices.Compact(s.neighbours); len(s.neighbours) > 0 {
		s.fillGram()
	}
}

// keepNearest returns the nearness of the last that it keeps.
func (s *solver) keepNearest(n int) float32 {
	if len(s.nearest) <= n {
		return 0
	}
	slices.SortFunc(s.nearest, func(a, b term) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.at, b.at)) })
	s.nearest = s.nearest[:n]
	return s.nearest[n-1].weight
}

func (s *solver) fillGram() {
	n := len(s.neighbours)
	s.gram = s.buffers.gram.Dense(n, n)
	s.meaningShare(s.gram, func() {
		rows := s.buffers.rows.Dense(n, s.width())
		for i, neighbour := range s.neighbours {
			b, at := s.locate(neighbour)
			copy(rows.Row(i), b.meanings.Row(at))
		}
		const band = 128 // of columns, from the diagonal down
		for from := 0; from < n; from += band {
			to := min(from+band, n)
			s.multiplier.Multiply(s.gram.Slice(from, n).Columns(from, to), kernel.View{}, rows.Slice(from, n), rows.Slice(from, to).T())
		}
	})
	s.links = s.links[:0]
	for i, neighbour := range s.neighbours {
		cosines, share := s.gram.Row(i), s.share()
		for _, t := range s.spellingOf(neighbour) {
			s.links = append(s.links, link{term{int32(i), t.weight}, s.latest[t.at]})
			s.latest[t.at] = int32(len(s.links))
			for at := s.latest[t.at]; at > 0; at = s.links[at-1].previous {
				cosines[s.links[at-1].at] += share * t.weight * s.links[at-1].weight
			}
		}
	}
	for _, neighbour := range s.neighbours {
		for _, t := range s.spellingOf(neighbour) {
			s.latest[t.at] = 0
		}
	}
}

// solve finds the weights. Each key belongs to a group, and the queries to the given
// one; the kernel between different groups is multiplied by across.
func (s *solver) solve(groups []int32, group int32, across float32) {
	n := len(s.neighbours)
	if s.weights = s.buffers.weights.Dense(s.cosines.Rows, n); n == 0 {
		return
	}
	separate := func(values []float32, group int32) {
		for j := 0; across != 1 && j < len(values); j++ {
			if groups[s.neighbours[j]] != group {
				values[j] *= across
			}
		}
	}
	// Cholesky's factor L, row by row.
	factor := s.buffers.factor.Dense(n, n)
	for i, neighbour := range s.neighbours {
		l := factor.Row(i)[:i+1]
		s.exponentiate(l, s.gram.Row(i)[:i+1])
		separate(l, groups[neighbour])
		substitute(l[:i], factor)
		l[i] = float32(math.Sqrt(float64(max(l[i]+ridge-kernels.Dot(l[:i], l[:i]), ridge/2))))
	}
	for query := range s.weights.Rows {
		w := s.weights.Row(query)
		for j, neighbour := range s.neighbours {
			w[j] = s.cosines.Row(query)[neighbour]
		}
		s.exponentiate(w, w)
		separate(w, group)
		substitute(w, factor)
		for i := n - 1; i >= 0; i-- { // and then by Lᵀ
			w[i] /= factor.Row(i)[i]
			kernels.AddScaled(w[:i], factor.Row(i), -w[i])
		}
	}
}

// substitute replaces b by the x for which L x = b.
func substitute(b []float32, l kernel.View) {
	for i := range b {
		r := l.Row(i)
		b[i] = (b[i] - kernels.Dot(b[:i], r)) / r[i]
	}
}
