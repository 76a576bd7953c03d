package kernel

import "math"

// A panel in blocks has the words of each block in turn, and then a row of its columns' scales.

// blockPanels returns panels in room that take provides, which have only their scales.
func (s *Set) blockPanels(terms int, scales []float32, take func(int) []float32) Panels {
	p := Panels{steps: blocksOf(terms)*blockSteps + 1, cols: len(scales), width: s.panelWidth, byBlocks: true}
	p.data = take(p.Count() * p.steps * p.width)
	p.setScales(scales)
	return p
}

func (p Panels) setScales(scales []float32) {
	for first := 0; first < len(scales); first += p.width {
		copy(p.data[(first+p.width)*p.steps-p.width:][:p.width], scales[first:])
	}
}

// terms returns the four that a row of the panels joins.
func (p Panels) terms(row int) (terms [termsPerWord]int) {
	blocks := p.steps / blockSteps
	for part := range terms {
		terms[part] = (part*blockSteps+row%blockSteps)*blocks + row/blockSteps
	}
	return terms
}

// PackBlocks returns, for MultiplyPacked, the panels of the row-major matrix whose column j
// is that of values times scales[j]. No value is −128. Its products are off by about a
// fiftieth of their terms' typical sum.
func (s *Set) PackBlocks(values []int8, scales []float32, rows int) Panels {
	p, zeros, raise := s.blockPanels(rows, scales, Aligned), make([]int8, len(scales)), s.blockTiles.sums.raise
	for step := range p.steps - 1 {
		parts := [termsPerWord][]int8{zeros, zeros, zeros, zeros}
		for part, k := range p.terms(step) {
			if k < rows {
				parts[part] = values[k*p.cols:]
			}
		}
		for first := 0; first < p.cols; first += p.width {
			words := p.data[first*p.steps+step*p.width:][:min(p.width, p.cols-first)]
			w, x, y, z := parts[0][first:][:len(words)], parts[1][first:][:len(words)], parts[2][first:][:len(words)], parts[3][first:][:len(words)]
			for j := range words {
				words[j] = math.Float32frombits(raise ^ (uint32(uint8(w[j])) | uint32(uint8(x[j]))<<8 | uint32(uint8(y[j]))<<16 | uint32(uint8(z[j]))<<24))
			}
		}
	}
	return p
}

// fetchWords is about what the memory delivers in the time that one fetch takes.
const fetchWords = 1024

// roundPanels fills the first panels of p. It reads b in the order of its memory, since
// weights that are trained come from beyond the caches.
func (m *Multiplier) roundPanels(p Panels, b View) {
	if b.ColStep == 1 {
		m.roundRows(p, b)
		return
	}
	columns, words, scales := b.T(), m.rounded.Dense(p.width, p.steps-1), m.rowScales.Take(b.Cols)
	for first := 0; first < b.Cols; first += p.width {
		n := min(p.width, b.Cols-first)
		for j := range n {
			m.set.prefetch(columns.Row(min(first+j+1+fetchWords/b.Rows, b.Cols-1)))
			scales[first+j] = m.round(words.Row(j), columns.Row(first+j), m.set.blockTiles.sums.rounder())
		}
		m.set.fillPanel(p.From(first), words.Slice(0, n))
	}
	p.setScales(scales)
}

// roundRows is roundPanels for a row-major b.
func (m *Multiplier) roundRows(p Panels, b View) {
	room := m.rounded.Dense(3, b.Cols)
	scales, inverses, zeros := room.Row(0), room.Row(1), room.Row(2)
	clear(zeros)
	m.set.Affine(scales, zeros, 0, tiny)
	m.set.Affine(inverses, zeros, 0, 1)
	m.set.raiseToColumns(scales, b.Data, b.Row(min(1+fetchWords/b.Cols, b.Rows-1)), b.Rows, b.Cols, b.RowStep, magnitudes)
	m.set.Affine(scales, scales, 1.0/highestByte, 0)
	m.set.divideColumns(inverses, scales, 1, b.Cols, 0)
	p.setScales(scales)

	whole, rounder := b.Cols/p.width, m.set.blockTiles.sums.rounder()
	for step := range p.steps - 1 {
		parts := [termsPerWord][]float32{zeros, zeros, zeros, zeros}
		for part, k := range p.terms(step) {
			if k < b.Rows {
				parts[part] = b.Row(k)
			}
		}
		round := func(first, panels, cols int) {
			if panels > 0 && cols > 0 {
				m.set.roundColumns(p.data[first*p.steps+step*p.width:], parts[0][first:], parts[1][first:], parts[2][first:], parts[3][first:],
					inverses[first:], panels, cols, p.steps*p.width, rounder)
			}
		}
		round(0, whole, p.width)
		round(whole*p.width, 1, b.Cols%p.width)
	}
}

// fillPanel fills the first panel from its columns' words, each a row as roundToBytes leaves it.
func (s *Set) fillPanel(p Panels, words View) {
	blocks := p.steps / blockSteps
	for step := range blockSteps {
		s.Copy(View{p.data[step*p.width:], blocks, words.Rows, blockSteps * p.width, 1}, words.Columns(step*blocks, (step+1)*blocks).T())
	}
}
