package kernel

import (
	"math"
	"time"
)

// A product by blocks has both operands in eight bits. Each column of B has one scale. A
// transformer's states have a few channels far larger than the rest, so each row of A has a
// scale for every block of 32 terms, and a large one drowns only its own.
//
// Term k lies in block k mod blocks, so that rounding needs no sum across a vector's lanes.
// A block is eight words of four terms, whose sums are whole numbers.
//
// Without VNNI, x86 is fastest if it sums in sixteen bits: the low two terms of each word in
// one half of a lane, and the high two in the other. A block's scale is chosen so that neither
// half can overflow, whatever B holds. All sets round alike, and so give the same bits.
const (
	blockSteps = 8
	blockTerms = blockSteps * termsPerWord
	// A block of A ends in the word that its sums start from, and its scale.
	blockWords = blockSteps + 2

	// The most that the sizes of two terms, and of a half's sixteen, add up to before they are
	// rounded. 255 × 128 and 127 × 257 fit in sixteen bits.
	pairLimit, halfLimit = 127, 249
)

// A blockTileFunc sets a few rows c = bias + a b, as wide as a panel. A block of the rows of a is
// aBlock words after the one before. It fetches half a panel's words from ahead into the cache,
// and works in totals, which may be c.
type blockTileFunc func(c, bias, a, b, ahead, totals []float32, blocks, cRow, aBlock int)

type blockTiles struct {
	sums   blockSums
	byRows []blockTileFunc // by rows − 1
	peak   func(steps int)
}

// blockSums says what some tiles expect. x86 multiplies signed bytes by unsigned ones, so B's are
// raised by 128, and a block's sums start from what takes that back.
type blockSums struct{ raise, lowMask, highTimes uint32 }

const minus128 = math.MaxUint32 - 127

var (
	halvedSums = blockSums{0x80808080, 0xffff, minus128 << 16 & math.MaxUint32}
	wholeSums  = blockSums{0x80808080, math.MaxUint32, minus128}
	signedSums = blockSums{}
)

// HasBlocks reports whether the set multiplies by blocks faster than in float32.
func (s *Set) HasBlocks() bool { return s.blockTiles.peak != nil }

func blocksOf(terms int) int { return (terms + blockTerms - 1) / blockTerms }

// blockPanels returns panels in room that take provides. Each is its blocks' words, and a row of scales.
func (s *Set) blockPanels(terms int, scales []float32, take func(int) []float32) Panels {
	p := Panels{steps: blocksOf(terms)*blockSteps + 1, cols: len(scales), width: s.panelWidth, byBlocks: true}
	p.data = take(p.Count() * p.steps * p.width)
	for i := range p.Count() {
		copy(p.data[((i+1)*p.steps-1)*p.width:][:p.width], scales[i*p.width:])
	}
	return p
}

// PackBlocks returns, for MultiplyPacked, the panels of the row-major matrix whose column j
// is that of values times scales[j]. No value is −128. Its products take no base but a bias,
// and are off by about a fiftieth of their terms' typical sum.
func (s *Set) PackBlocks(values []int8, scales []float32, rows int) Panels {
	p, blocks, zeros := s.blockPanels(rows, scales, Aligned), blocksOf(rows), make([]int8, len(scales))
	for step := range blocks * blockSteps {
		row := func(part int) []int8 {
			if k := (step%blockSteps*termsPerWord+part)*blocks + step/blockSteps; k < rows {
				return values[k*p.cols:][:p.cols]
			}
			return zeros
		}
		w, x, y, z, raise := row(0), row(1), row(2), row(3), s.blockTiles.sums.raise
		for first := 0; first < p.cols; first += p.width {
			words := p.data[first*p.steps+step*p.width:][:min(p.width, p.cols-first)]
			w, x, y, z := w[first:][:len(words)], x[first:][:len(words)], y[first:][:len(words)], z[first:][:len(words)]
			for j := range words {
				words[j] = math.Float32frombits(raise ^ (uint32(uint8(w[j])) | uint32(uint8(x[j]))<<8 | uint32(uint8(y[j]))<<16 | uint32(uint8(z[j]))<<24))
			}
		}
	}
	return p
}

// multiplyBlocks is MultiplyPacked for the result of PackBlocks. A is row-major.
func (m *Multiplier) multiplyBlocks(c View, bias []float32, a View, b Panels) {
	tiles, blocks := &m.set.blockTiles, b.steps/blockSteps
	rounded, left := m.right.Dense(a.Rows*blockWords, blocks), m.left.Dense(blocks, a.Rows*blockWords)
	for i := range a.Rows {
		m.set.roundBlocks(rounded.Data[i*blockWords*blocks:], m.padded(a.Row(i), blocks*blockTerms), blocks, tiles.sums.lowMask, tiles.sums.highTimes)
	}
	m.set.Copy(left, rounded.T())

	count, size := (c.Rows+len(tiles.byRows)-1)/len(tiles.byRows), b.steps*b.width
	height, taller := c.Rows/count, c.Rows%count
	for column := 0; column < c.Cols; column += b.width {
		panel, cols, start := b.data[column*b.steps:], min(b.width, c.Cols-column), m.zeros
		if bias != nil {
			start = m.padded(bias[column:column+cols], b.width)
		}
		for t, row := 0, 0; t < count; t++ {
			rows := height
			if t < taller {
				rows++
			}
			to, ahead := c.Data[row*c.RowStep+column:], panel[min(size+t%2*size/2, len(panel)-1):]
			if cols == b.width {
				tiles.byRows[rows-1](to, start, left.Data[row*blockWords:], panel, ahead, m.edge, blocks, c.RowStep, left.RowStep)
			} else {
				tiles.byRows[rows-1](m.edge, start, left.Data[row*blockWords:], panel, ahead, m.edge, blocks, b.width, left.RowStep)
				m.set.copyRows(to, m.edge, rows, cols, c.RowStep, b.width)
			}
			row += rows
		}
	}
}

// BlockPeak is Peak for products by blocks.
func (s *Set) BlockPeak() float64 {
	if !s.HasBlocks() {
		return 0
	}
	const steps = 1 << 20
	began := time.Now()
	s.blockTiles.peak(steps)
	return float64(2*steps*len(s.blockTiles.byRows)*s.panelWidth*termsPerWord) / time.Since(began).Seconds()
}

// roundBlocksPlain writes word w of block b to dst[w × blocks + b].
func roundBlocksPlain(dst, src []float32, blocks int, lowMask, highTimes uint32) {
	for b := range blocks {
		pair, halves := float32(tiny), [2]float32{}
		for i := range 2 * blockSteps {
			x, y := src[2*i*blocks+b], src[(2*i+1)*blocks+b]
			size := max(x, -x) + max(y, -y)
			pair, halves[i%2] = max(pair, size), halves[i%2]+size
		}
		scale := max(pair*(1.0/pairLimit), max(halves[0], halves[1])*(1.0/halfLimit))
		var sums [2]uint32
		for step := range blockSteps {
			var word uint32
			for part := range termsPerWord {
				rounded := math.Float32bits(fused(src[(step*termsPerWord+part)*blocks+b], 1/scale, signedRounder))
				word, sums[part/2] = word|rounded&0xff<<(8*part), sums[part/2]+rounded
			}
			dst[step*blocks+b] = math.Float32frombits(word)
		}
		dst[blockSteps*blocks+b], dst[(blockSteps+1)*blocks+b] = math.Float32frombits(sums[0]*minus128&lowMask+sums[1]*highTimes), scale
	}
}

// fused returns x y + z.
func fused(x, y, z float32) float32 { return float32(math.FMA(float64(x), float64(y), float64(z))) }

// plainBlockTiles has the tile of one row, for panels of some width.
func plainBlockTiles(width int) blockTiles {
	return blockTiles{sums: signedSums, byRows: []blockTileFunc{func(c, bias, a, b, _, _ []float32, blocks, _, aBlock int) {
		for j := range width {
			var total float32
			for block := range blocks {
				var sum int32
				for step := range blockSteps {
					x, y := math.Float32bits(a[block*aBlock+step]), math.Float32bits(b[(block*blockSteps+step)*width+j])
					for ; x != 0; x, y = x>>8, y>>8 {
						sum += int32(int8(x)) * int32(int8(y))
					}
				}
				total = fused(float32(sum), a[block*aBlock+blockSteps+1], total)
			}
			c[j] = fused(total, b[blocks*blockSteps*width+j], bias[j])
		}
	}}}
}
