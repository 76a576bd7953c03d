package kernel

import "math"

// Directions are vectors of length one, in eight bits. They can be read back, and any of them
// packed as the columns of a product by blocks.
type Directions struct {
	words  View // a row for each: the first word of every block, then the second, and so on
	scales []float32
	terms  int
}

// NewDirections returns room for so many vectors.
func NewDirections(count, terms int) Directions {
	words := blocksOf(terms) * blockSteps
	return Directions{Dense(make([]float32, count*words), count, words), make([]float32, count), terms}
}

// Terms returns the length of a vector.
func (d Directions) Terms() int { return d.terms }

// Copy sets vector i to one of another's.
func (d Directions) Copy(i int, from Directions, j int) {
	copy(d.words.Row(i), from.words.Row(j))
	d.scales[i] = from.scales[j]
}

// First returns the first n vectors.
func (d Directions) First(n int) Directions {
	return Directions{d.words.Slice(0, n), d.scales[:n], d.terms}
}

// Len returns the number of vectors.
func (d Directions) Len() int { return len(d.scales) }

// Narrow sets vector i to the direction of src, or to zero.
func (m *Multiplier) Narrow(d Directions, i int, src []float32) {
	m.round(d.words.Row(i), src, m.set.blockTiles.sums.rounder())
	whole := m.left.Take(d.words.Cols * termsPerWord)
	m.set.widenBytes(whole, d.words.Row(i), m.set.blockTiles.sums.raise, 1)
	d.scales[i] = 1 / float32(math.Sqrt(float64(max(m.set.Dot(whole, whole), 1))))
}

// Widen returns the vectors from i up to j as rows, in buffer.
func (s *Set) Widen(d Directions, i, j int, buffer *Buffer) View {
	rows := buffer.Dense(j-i, d.words.Cols*termsPerWord)
	for row := range rows.Rows {
		s.widenBytes(rows.Row(row), d.words.Row(i+row), s.blockTiles.sums.raise, d.scales[i+row])
	}
	return rows
}

// PackDirections returns, in buffer, the panels whose columns are the vectors. They are as
// PackBlocks's.
func (s *Set) PackDirections(d Directions, buffer *Buffer) Panels {
	p := s.blockPanels(d.terms, d.scales, buffer.Take)
	for first := 0; first < p.cols; first += p.width {
		s.fillPanel(p.From(first), d.words.Slice(first, min(first+p.width, p.cols)))
	}
	return p
}

// widenBytesPlain undoes roundToBytesPlain.
func widenBytesPlain(dst, src []float32, raise uint32, scale float32) {
	for i, word := range src {
		for part := range termsPerWord {
			dst[part*len(src)+i] = float32(int8((math.Float32bits(word)^raise)>>(8*part))) * scale
		}
	}
}
