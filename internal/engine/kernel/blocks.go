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
// A block is eight words, each with a term from every quarter, and its sums are whole numbers.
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

// A blockTileFunc sets a few rows c = base + a b, as wide as a panel. A block of the rows of a is
// aBlock words after the one before. It fetches half a panel's words from ahead into the cache,
// and works in totals.
type blockTileFunc func(c, base, a, b, ahead, totals []float32, blocks, cRow, baseRow, aBlock int)

type blockTiles struct {
	sums   blockSums
	byRows []blockTileFunc // by rows − 1
	peak   func(steps int)
}

// blockSums says what some tiles expect. x86 multiplies signed bytes by unsigned ones, so B's are
// raised by 128, and a block's sums start from what takes that back.
type blockSums struct{ raise, lowMask, highTimes uint32 }

// rounder rounds a weight that it is added to into its own lowest byte, raised as the tiles expect.
func (s blockSums) rounder() float32 { return signedRounder + float32(s.raise&0xff) }

const minus128 = math.MaxUint32 - 127

var (
	halvedSums = blockSums{0x80808080, 0xffff, minus128 << 16 & math.MaxUint32}
	wholeSums  = blockSums{0x80808080, math.MaxUint32, minus128}
	signedSums = blockSums{}
)

// HasBlocks reports whether the set multiplies by blocks faster than in float32.
func (s *Set) HasBlocks() bool { return s.blockTiles.peak != nil }

func blocksOf(terms int) int { return (terms + blockTerms - 1) / blockTerms }

// NewBlockMultiplier returns a multiplier that rounds both operands to eight bits. It takes a
// left operand as it is, and so has no use for Left.
func (s *Set) NewBlockMultiplier() *Multiplier {
	m := s.NewMultiplier(false)
	m.byBlocks = true
	return m
}

// roundLeft returns a row for each block, with that block of each of a's rows.
func (m *Multiplier) roundLeft(a View, blocks int) View {
	if a.ColStep != 1 {
		rows := m.straightened.Dense(a.Rows, a.Cols)
		m.set.Copy(rows, a)
		a = rows
	}
	// Masked stores, and the transposition of fewer than eight, are slow.
	terms, lanes := blocks*blockTerms, (blocks+7)&^7
	sums, rounded, left := m.set.blockTiles.sums, m.rounded.Dense(a.Rows*blockWords, lanes), m.left.Dense(lanes, a.Rows*blockWords)
	for i := range a.Rows {
		row := a.Data[i*a.RowStep:]
		if a.Cols < terms || len(row) < terms+lanes-blocks {
			row = m.padded(a.Row(i), terms+lanes-blocks)
		}
		m.set.roundBlocks(rounded.Data[i*blockWords*lanes:], row, lanes, blocks, sums.lowMask, sums.highTimes)
	}
	m.set.Copy(left, rounded.T())
	return left
}

// multiplyBlocks is MultiplyPacked for panels in blocks.
func (m *Multiplier) multiplyBlocks(c, base, a View, b Panels) {
	tiles, blocks := m.set.blockTiles.byRows, b.steps/blockSteps
	left, count, size := m.roundLeft(a, blocks), (c.Rows+len(tiles)-1)/len(tiles), b.steps*b.width
	height, taller := c.Rows/count, c.Rows%count
	for column := 0; column < c.Cols; column += b.width {
		panel, cols, from := b.data[column*b.steps:], min(b.width, c.Cols-column), m.zeros
		if base.Data != nil {
			from = base.Data[column:]
		}
		if len(m.ahead.regions) > 0 {
			m.ahead.fetch(m.set, (c.Cols-column+b.width-1)/b.width)
		}
		for t, row := 0, 0; t < count; t++ {
			rows := height
			if t < taller {
				rows++
			}
			to, start, ahead := c.Data[row*c.RowStep+column:], from[row*base.RowStep:], panel[min(size+t%2*size/2, len(panel)-1):]
			if cols == b.width {
				tiles[rows-1](to, start, left.Data[row*blockWords:], panel, ahead, m.totals, blocks, c.RowStep, base.RowStep, left.RowStep)
			} else {
				m.set.copyRows(m.edge, start, rows, cols, b.width, base.RowStep)
				tiles[rows-1](m.edge, m.edge, left.Data[row*blockWords:], panel, ahead, m.totals, blocks, b.width, b.width, left.RowStep)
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

// roundBlocksPlain writes word w of block b to dst[w × lanes + b]. Its twins fill all the
// lanes, and so read as far past src's blocks.
func roundBlocksPlain(dst, src []float32, lanes, blocks int, lowMask, highTimes uint32) {
	for b := range blocks {
		term := func(step, part int) float32 { return src[(part*blockSteps+step)*blocks+b] }
		pair, halves := float32(tiny), [2]float32{}
		for step := range blockSteps {
			for half := range halves {
				x, y := term(step, 2*half), term(step, 2*half+1)
				size := max(x, -x) + max(y, -y)
				pair, halves[half] = max(pair, size), halves[half]+size
			}
		}
		scale := max(pair*(1.0/pairLimit), max(halves[0], halves[1])*(1.0/halfLimit))
		var sums [2]uint32
		for step := range blockSteps {
			var word uint32
			for part := range termsPerWord {
				rounded := math.Float32bits(fused(term(step, part), 1/scale, signedRounder))
				word, sums[part/2] = word|rounded&0xff<<(8*part), sums[part/2]+rounded
			}
			dst[step*lanes+b] = math.Float32frombits(word)
		}
		dst[blockSteps*lanes+b], dst[(blockSteps+1)*lanes+b] = math.Float32frombits(sums[0]*minus128&lowMask+sums[1]*highTimes), scale
	}
}

// fused returns x y + z.
func fused(x, y, z float32) float32 { return float32(math.FMA(float64(x), float64(y), float64(z))) }

// plainBlockTiles has the tile of one row, for panels of some width.
func plainBlockTiles(width int) blockTiles {
	return blockTiles{sums: signedSums, byRows: []blockTileFunc{func(c, base, a, b, _, _ []float32, blocks, _, _, aBlock int) {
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
			c[j] = fused(total, b[blocks*blockSteps*width+j], base[j])
		}
	}}}
}
