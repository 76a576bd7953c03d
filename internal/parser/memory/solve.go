package memory

import (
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
	gram       kernel.View // their cosines, in the upper triangle
	weights    kernel.View // of each query on each neighbour

	buffers  struct{ cosines, bonuses, nearness, rows, packed, gram, factor, weights kernel.Buffer }
	meanings kernel.Directions // the neighbours'
	nearest  []term
	// sharers has the neighbours' terms feature by feature, and runs says where each feature's are.
	sharers []term
	runs    []run
	held    []int32 // the features that have runs
}

// A run of many has no sharers, and from is its column in the product.
type run struct{ count, from, to int32 }

func newSolver() *solver { return &solver{multiplier: kernels.NewMultiplier(false)} }

func (s *solver) use(x *index) {
	if s.index = x; len(s.runs) < len(x.rarity)+newFeatures {
		s.runs = make([]run, len(x.rarity)+newFeatures)
	}
}

func (s *solver) fillGram() {
	n := len(s.neighbours)
	s.gram = s.buffers.gram.Dense(n, n)
	s.meaningShare(s.gram, func() {
		clear(s.gram.Data) // products reach below the diagonal, where old values would grow without end
		if s.meanings.Len() < n || s.meanings.Terms() != s.width {
			s.meanings = kernel.NewDirections(n+n/4, s.width)
		}
		for i, neighbour := range s.neighbours {
			b, at := s.locate(neighbour)
			s.meanings.Copy(i, b.meanings(), at)
		}
		columns, band := kernels.PackDirections(s.meanings.First(n), &s.buffers.packed), s.multiplier.PanelWidth()
		for from := 0; from < n; from += band {
			to := min(from+band, n)
			s.multiplier.MultiplyPacked(s.gram.Slice(from, to).Columns(from, n), kernel.View{}, kernels.Widen(s.meanings, from, to, &s.buffers.rows), columns.From(from))
		}
	})
	s.addSpellings()
}

// addSpellings makes one product of the features that many neighbours have. For the others it goes
// from the last neighbour back, so that a feature's run has just those of the upper triangle.
func (s *solver) addSpellings() {
	n, share := len(s.neighbours), s.share()
	many, common := int32(max(n/12, 4)), int32(0)
	for _, neighbour := range s.neighbours {
		for _, t := range s.spellingOf(neighbour) {
			r := &s.runs[t.at]
			if r.count++; r.count == 1 {
				s.held = append(s.held, t.at)
			} else if r.count == many {
				r.from, common = common, common+1
			}
		}
	}
	dense := s.buffers.rows.Dense(n, int(common))
	clear(dense.Data)
	s.sharers = s.sharers[:0]
	root := float32(math.Sqrt(float64(share)))
	for i := n - 1; i >= 0; i-- {
		cosines, columns := s.gram.Row(i), dense.Row(i)
		for _, t := range s.spellingOf(s.neighbours[i]) {
			r := &s.runs[t.at]
			switch {
			case r.count >= many:
				columns[r.from] += root * t.weight
				continue
			case r.count == 1:
				cosines[i] += share * t.weight * t.weight
				continue
			case r.to == 0:
				r.from, r.to = int32(len(s.sharers)), int32(len(s.sharers))
				s.sharers = slices.Grow(s.sharers, int(r.count))[:r.from+r.count]
			}
			s.sharers[r.to] = term{int32(i), t.weight}
			r.to++
			addTerms(cosines, s.sharers[r.from:r.to], share*t.weight)
		}
	}
	for from, band := 0, 2*s.multiplier.PanelWidth(); common > 0 && from < n; from += band {
		to := min(from+band, n)
		cosines := s.gram.Slice(0, to).Columns(from, to)
		s.multiplier.Multiply(cosines, cosines, dense.Slice(0, to), dense.Slice(from, to).T())
	}
	for _, feature := range s.held {
		s.runs[feature] = run{}
	}
	s.held = s.held[:0]
}

// solve finds the weights. Each key belongs to a group, and the queries to the given
// one; the kernel between different groups is multiplied by across.
func (s *solver) solve(groups []int32, group int32, across float32) {
	n, queries := len(s.neighbours), s.cosines.Rows
	if s.weights = s.buffers.weights.Dense(queries, n); n == 0 {
		return
	}
	s.fillGram()
	system := s.buffers.factor.Dense(n, n+queries)
	for i, neighbour := range s.neighbours {
		row := system.Row(i)
		clear(row[:i])
		copy(row[i:n], s.gram.Row(i)[i:])
		for query := range queries {
			row[n+query] = s.cosines.Row(query)[neighbour]
		}
		s.exponentiate(row[i:], row[i:])
		for j := i; across != 1 && j < n; j++ {
			if groups[s.neighbours[j]] != groups[neighbour] {
				row[j] *= across
			}
		}
		if across != 1 && groups[neighbour] != group {
			kernels.Affine(row[n:], row[n:], across, 0)
		}
		row[i] += ridge
	}
	factorise(s.multiplier, system)
	for query := range queries {
		w := s.weights.Row(query)
		for i := n - 1; i >= 0; i-- {
			u := system.Row(i)
			w[i] = (u[n+query] - kernels.Dot(w[i+1:], u[i+1:])) / u[i]
		}
	}
}
