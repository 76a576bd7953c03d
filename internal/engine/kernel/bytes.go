package kernel

import "math"

// A product of one row waits for its weights, not for its arithmetic. In eight
// bits they are a quarter of the size, and a parser's fit one core's cache.
//
// Each row of A and each column of B is scaled to ±127 and rounded, four terms
// to a word. The processor multiplies unsigned bytes by signed ones, so A's are
// raised by 128, and each sum starts from what takes that back.

const (
	termsPerWord = 4
	highestByte  = 127
	// Adding one of these to a float32 rounds it into its own lowest byte.
	signedRounder   = 1.5 * (1 << 23)
	unsignedRounder = signedRounder + 128
	tiny            = 1e-20 // stands in for the size of a row of zeros
)

// scaling is what turns the integer sums of some panels into their product.
type scaling struct {
	starts []float32 // the bits of an int32 for each column
	scales []float32
	zeros  []float32
}

// HasBytes reports whether the set can multiply in eight bits.
func (s *Set) HasBytes() bool { return s.byteTiles.whole != nil }

// PackBytes returns the panels of b in eight bits, for MultiplyPacked. Its
// products are off by about a hundredth of their terms' typical sum.
func (m *Multiplier) PackBytes(b View) Panels {
	width, steps := m.set.panelWidth, (b.Rows+termsPerWord-1)/termsPerWord
	cols := (b.Cols + width - 1) / width * width
	s := &scaling{starts: Aligned(cols), scales: Aligned(cols), zeros: Aligned(cols)}
	p := Panels{data: Aligned(cols * steps), steps: steps, cols: cols, width: width, scaling: s}
	for first := 0; first < b.Cols; first += width {
		strip := b.Columns(first, min(first+width, b.Cols))
		columns, rounded := m.right.Dense(strip.Cols, b.Rows), m.left.Dense(strip.Cols, steps)
		m.set.Copy(columns, strip.T())
		for j := range columns.Rows {
			s.scales[first+j] = m.round(rounded.Row(j), columns.Row(j), signedRounder)
		}
		m.set.Copy(View{p.data[first*steps:], steps, strip.Cols, width, 1}, rounded.T())
	}

	// What a row of zeros sums to is what the raising adds.
	raised := m.left.Dense(1, steps)
	m.round(raised.Data, make([]float32, b.Rows), unsignedRounder)
	m.sweep(&m.set.byteTiles, Dense(s.starts, 1, cols), View{}, raised, p)
	for j, sum := range s.starts {
		s.starts[j] = math.Float32frombits(-math.Float32bits(sum))
	}
	return p
}

// round writes src as bytes, and returns what a step of one stands for.
func (m *Multiplier) round(dst, src []float32, rounder float32) (scale float32) {
	src = m.padded(src, termsPerWord*len(dst))
	scale = max(m.set.largest(src), tiny) / highestByte
	m.set.roundToBytes(dst, src, 1/scale, rounder)
	return scale
}

// padded returns src with zeros after it, up to n values.
func (m *Multiplier) padded(src []float32, n int) []float32 {
	if len(src) == n {
		return src
	}
	padded := m.narrowed.Take(n)
	clear(padded[copy(padded, src):])
	return padded
}

// multiplyBytes is MultiplyPacked for the result of PackBytes. A is row-major.
func (m *Multiplier) multiplyBytes(c, base, a View, b Panels) {
	left, sums, scales := m.left.Dense(a.Rows, b.steps), m.right.Dense(a.Rows, b.cols), m.rowScales.Take(a.Rows)
	for i := range scales {
		scales[i] = m.round(left.Row(i), a.Row(i), unsignedRounder)
	}
	m.sweep(&m.set.byteTiles, sums, View{Data: b.starts, ColStep: 1}, left, b)
	if base.Data == nil {
		base = View{Data: b.zeros}
	}
	for i, scale := range scales {
		m.set.addSums(c.Row(i), base.Data[i*base.RowStep:], sums.Row(i), b.scales, scale)
	}
}

func largestPlain(x []float32) (largest float32) {
	for _, v := range x {
		largest = max(largest, v, -v)
	}
	return largest
}

// roundToBytesPlain joins the four quarters of src, times scale, in the words of dst.
func roundToBytesPlain(dst, src []float32, scale, rounder float32) {
	for i := range dst {
		var word uint32
		for part := range termsPerWord {
			rounded := fused(src[part*len(dst)+i], scale, rounder)
			word |= math.Float32bits(rounded) & 0xff << (8 * part)
		}
		dst[i] = math.Float32frombits(word)
	}
}

// addSumsPlain reads sums as int32 values.
func addSumsPlain(dst, base, sums, scales []float32, scale float32) {
	for i := range dst {
		dst[i] = base[i] + float32(int32(math.Float32bits(sums[i])))*scale*scales[i]
	}
}
