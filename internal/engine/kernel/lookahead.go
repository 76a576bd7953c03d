package kernel

// A lookahead fetches memory into the cache a little at a time, between the tiles
// of a product, which need the multipliers and leave the memory idle.
type lookahead struct {
	regions [][]float32
	next    int // the first region that is not fetched yet
}

// Expect says that x will be used soon after the next product.
func (m *Multiplier) Expect(x []float32) { m.ahead.regions = append(m.ahead.regions, x) }

// fetch does its share of what remains, when that many tiles do.
func (l *lookahead) fetch(s *Set, tilesLeft int) {
	for end := l.next + (len(l.regions)-l.next+tilesLeft-1)/tilesLeft; l.next < end; l.next++ {
		s.prefetch(l.regions[l.next])
	}
	if l.next == len(l.regions) {
		l.regions, l.next = l.regions[:0], 0
	}
}

func prefetchPlain([]float32) {}
