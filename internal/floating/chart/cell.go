package chart

import (
	"cmp"
	"slices"
)

// cell keeps the best derivations of one category and size. While it fills,
// best is a heap with the worst on top; close sorts it, best first.
type cell struct {
	beam  int
	best  []*derivation
	store []derivation // never outgrows the beam, so pointers into it stay valid
}

func (c *cell) reset(beam int) {
	if cap(c.store) < beam {
		c.store = make([]derivation, 0, beam)
	}
	c.beam, c.best, c.store = beam, c.best[:0], c.store[:0]
}

// excludes reports whether a score is too low to enter, allowing for the order
// in which its terms were added.
func (c *cell) excludes(score float64) bool {
	return len(c.best) == c.beam && score < c.best[0].score-1e-9
}

func (c *cell) admits(d *derivation) bool { return len(c.best) < c.beam || d.beats(c.best[0]) }

// add stores a copy of a derivation that the cell admits.
func (c *cell) add(d *derivation) {
	heap := c.best
	if len(heap) < c.beam {
		c.store = append(c.store, *d)
		heap = append(heap, &c.store[len(heap)])
		for i := len(heap) - 1; i > 0 && heap[(i-1)/2].beats(heap[i]); i = (i - 1) / 2 {
			heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
		}
		c.best = heap
		return
	}
	*heap[0] = *d
	for i, worse := 0, 1; worse < len(heap); i, worse = worse, 2*worse+1 {
		if worse+1 < len(heap) && heap[worse].beats(heap[worse+1]) {
			worse++
		}
		if !heap[i].beats(heap[worse]) {
			return
		}
		heap[i], heap[worse] = heap[worse], heap[i]
	}
}

func (c *cell) close() { slices.SortFunc(c.best, bestFirst) }

func bestFirst(a, b *derivation) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.hash, a.hash))
}
