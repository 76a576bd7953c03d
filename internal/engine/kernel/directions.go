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
	blocks, rounder := d.words.Cols/blockSteps, float32(signedRounder+m.set.blockTiles.sums.raise&0xff)
	src = m.padded(src, blocks*blockTerms)
	inverse := highestByte / max(m.set.largest(src), tiny)
	for step := range blockSteps {
		m.set.roundToBytes(d.words.Row(i)[step*blocks:][:blocks], src[step*termsPerWord*blocks:], inverse, rounder)
	}
	d.scales[i] = 1
	whole := m.left.Take(len(src))
	m.set.widen(whole, d, i)
	d.scales[i] = 1 / float32(math.Sqrt(float64(max(m.set.Dot(whole, whole), 1))))
}

// Widen returns the vectors from i up to j as rows, in buffer.
func (s *Set) Widen(d Directions, i, j int, buffer *Buffer) View {
	rows := buffer.Dense(j-i, d.words.Cols*termsPerWord)
	for row := range rows.Rows {
		s.widen(rows.Row(row), d, i+row)
	}
	return rows
}

func (s *Set) widen(dst []float32, d Directions, i int) {
	blocks := d.words.Cols / blockSteps
	for step := range blockSteps {
		s.widenBytes(dst[step*termsPerWord*blocks:], d.words.Row(i)[step*blocks:][:blocks], s.blockTiles.sums.raise, d.scales[i])
	}
}

// PackDirections returns, in buffer, the panels whose columns are the vectors. They are as
// PackBlocks's.
func (s *Set) PackDirections(d Directions, buffer *Buffer) Panels {
	p, blocks := s.blockPanels(d.terms, d.scales, buffer.Take), blocksOf(d.terms)
	for first := 0; first < p.cols; first += p.width {
		strip := d.words.Slice(first, min(first+p.width, p.cols))
		for step := range blockSteps {
			s.Copy(View{p.data[first*p.steps+step*p.width:], blocks, strip.Rows, blockSteps * p.width, 1}, strip.Columns(step*blocks, (step+1)*blocks).T())
		}
	}
	return p
}

// From returns the panels from a column on, which must be the first of one.
func (p Panels) From(column int) Panels {
	p.data, p.cols = p.data[column*p.steps:], p.cols-column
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
