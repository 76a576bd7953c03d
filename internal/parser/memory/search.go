package memory

import (
	"math"
	"slices"

	"github.com/purport/purport/internal/engine/kernel"
)

// compare finds the cosines of some queries with every key.
func (s *solver) compare(queries []key) {
	s.cosines = s.buffers.cosines.Dense(len(queries), s.count)
	s.meaningShare(s.cosines, func() {
		blocks, from := s.blocks, 0
		if s.passage != nil {
			s.comparePassage(queries)
			blocks, from = blocks[1:], s.first
		}
		if len(blocks) == 0 {
			return
		}
		meanings := s.buffers.rows.Dense(len(queries), s.width)
		for i, query := range queries {
			copy(meanings.Row(i), query.meaning)
			unit(meanings.Row(i))
		}
		for _, b := range blocks {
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
				addTerms(cosines, holders, share*t.weight)
			}
			cosines = cosines[len(b.spellings):]
		}
	}
}

func addTerms(dst []float32, terms []term, scale float32) {
	for _, t := range terms {
		dst[t.at] += scale * t.weight
	}
}

// meaningShare has multiply fill a matrix with cosines of meanings, if there are any,
// and scales them to their share.
func (s *solver) meaningShare(cosines kernel.View, multiply func()) {
	all := cosines.Data[:cosines.Rows*cosines.Cols]
	if s.width == 0 {
		clear(all)
		return
	}
	if multiply(); s.spelling != 0 {
		kernels.Affine(all, all, 1-s.spelling, 0)
	}
}

// gather takes the keys nearest to each query, about so many in all. It passes over those
// from one number up to another. Nearness is the cosine, plus a bonus for one group.
func (s *solver) gather(most, from, to int, groups []int32, group int32, bonus float32) {
	bonuses, nearness := s.buffers.bonuses.Take(s.count), s.buffers.nearness.Take(s.count)
	clear(bonuses)
	for key, own := range groups {
		if own == group {
			bonuses[key] = bonus
		}
	}
	for key := from; key < to; key++ {
		bonuses[key] = float32(math.Inf(-1))
	}
	s.neighbours = s.neighbours[:0]
	for query := range s.cosines.Rows {
		kernels.Add(nearness, bonuses, s.cosines.Row(query))
		s.nearest = highest(s.nearest, nearness, max(1, most/s.cosines.Rows))
		for _, t := range s.nearest {
			s.neighbours = append(s.neighbours, t.at)
		}
	}
	slices.Sort(s.neighbours)
	s.neighbours = slices.Compact(s.neighbours)
}

// highest returns, in room, the n highest values above −∞, and of equal ones the earlier. It is a
// heap of its own because container/heap's calls would take longer than the search.
func highest(room []term, values []float32, n int) []term {
	floor := float32(math.Inf(-1))
	heap := slices.Grow(room[:0], n)[:n]
	for i := range heap {
		heap[i] = term{-1, floor}
	}
	below := func(a, b term) bool { return a.weight < b.weight || a.weight == b.weight && a.at > b.at }
	for i, value := range values {
		if !(value > floor) {
			continue
		}
		t, at := term{int32(i), value}, 0
		for child := 1; child < n; at, child = child, 2*child+1 {
			if child+1 < n && below(heap[child+1], heap[child]) {
				child++
			}
			if !below(heap[child], t) {
				break
			}
			heap[at] = heap[child]
		}
		heap[at] = t
		floor = heap[0].weight
	}
	return slices.DeleteFunc(heap, func(t term) bool { return t.at < 0 })
}
