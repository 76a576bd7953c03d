package kernel

import (
	"math"
	"unsafe"
)

// A mixed product has B in eight bits and A in sixteen. A transformer's states have
// a few channels far larger than the rest, which eight bits for a whole row would
// drown, and without VNNI sixteen cost no more multiplications than eight.
//
// Term k and term k + half of a row of A share a word. A panel has two bytes for
// each such pair and column, and a step of a tile takes two pairs.

// HasMixed reports whether the set can multiply bytes by 16-bit numbers.
func (s *Set) HasMixed() bool { return s.mixedTiles.whole != nil }

// PackMixed returns, for MultiplyPacked, the panels of the row-major matrix whose
// column j is that of values times scales[j]. No value is −128.
func (s *Set) PackMixed(values []int8, scales []float32, rows int) Panels {
	width, steps := s.panelWidth, (rows+termsPerWord-1)/termsPerWord
	cols, half := (len(scales)+width-1)/width*width, 2*steps
	p := Panels{
		data: Aligned(cols * steps), steps: steps, cols: cols, width: width,
		scaling: &scaling{scales: Aligned(cols), zeros: Aligned(cols), mixed: true},
	}
	copy(p.scales, scales)
	packed := unsafe.Slice((*int8)(unsafe.Pointer(&p.data[0])), termsPerWord*len(p.data))
	for k := range rows {
		row, start := values[k*len(scales):][:len(scales)], 2*(k%half)*width+k/half
		for first := 0; first < len(row); first += width {
			pairs := packed[2*first*half+start:]
			for j, v := range row[first:min(first+width, len(row))] {
				pairs[2*j] = v
			}
		}
	}
	return p
}

// highestPair returns the size that A's terms may have if no sum is to overflow.
func highestPair(terms int) float32 {
	return float32(min(math.MaxInt16, math.MaxInt32/(highestByte*terms)))
}

// multiplyMixed is MultiplyPacked for the result of PackMixed. A is row-major.
func (m *Multiplier) multiplyMixed(c, base, a View, b Panels) {
	left, sums, scales := m.left.Dense(a.Rows, 2*b.steps), m.right.Dense(a.Rows, b.cols), m.rowScales.Take(a.Rows)
	highest := highestPair(a.Cols)
	for i := range scales {
		row := m.padded(a.Row(i), termsPerWord*b.steps)
		scales[i] = max(m.set.largest(row), tiny) / highest
		m.set.roundToPairs(left.Row(i), row, 1/scales[i])
	}
	m.sweep(&m.set.mixedTiles, sums, View{}, left, b)
	m.scaleSums(c, base, sums, scales, b)
}

// roundToPairsPlain joins the two halves of src, times scale, in the words of dst.
func roundToPairsPlain(dst, src []float32, scale float32) {
	rounded := func(x float32) uint32 {
		return math.Float32bits(float32(math.FMA(float64(x), float64(scale), signedRounder)))
	}
	for i := range dst {
		dst[i] = math.Float32frombits(rounded(src[i])&0xffff | rounded(src[len(dst)+i])<<16)
	}
}
