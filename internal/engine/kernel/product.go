package kernel

import "time"

// A Multiplier computes matrix products C = Base + A B in one precision. B is
// first packed into panels, strips of columns that a tile reads in order. For
// bfloat16 both operands are narrowed, two terms to a word.
//
// A Multiplier has scratch memory, so each thread needs its own.
type Multiplier struct {
	set              *Set
	tiles            *tiles
	narrow, byBlocks bool

	ahead                                                   lookahead
	zeros, edge, totals                                     []float32
	left, right, narrowed, rowScales, straightened, rounded Buffer
}

// NewMultiplier returns a multiplier in bfloat16, if that is asked for and the
// set has it, or else in float32.
func (s *Set) NewMultiplier(bfloat16 bool) *Multiplier {
	m := &Multiplier{set: s, tiles: &s.float32Tiles}
	if bfloat16 && s.HasBFloat16() {
		m.tiles, m.narrow = &s.bfloat16Tiles, true
	}
	largestTile := max(m.TileRows(), 1+len(m.tiles.long)) * s.panelWidth
	m.zeros, m.edge, m.totals = Aligned(largestTile), Aligned(largestTile), Aligned(largestTile)
	return m
}

// Panels is a packed right operand.
type Panels struct {
	data               []float32
	steps, cols, width int
	*scaling           // only of bytes
	byBlocks           bool
}

// Count returns the number of panels.
func (p Panels) Count() int { return (p.cols + p.width - 1) / p.width }

// From returns the panels from a column on, which must be the first of one.
func (p Panels) From(column int) Panels {
	p.data, p.cols = p.data[column*p.steps:], p.cols-column
	return p
}

// AsPanel returns a row-major matrix whose rows are PanelWidth apart. In float32 it needs no packing.
func AsPanel(b View) Panels {
	return Panels{data: b.Data, steps: b.Rows, cols: b.Cols, width: b.RowStep}
}

// TileRows returns the height of the most efficient tile.
func (m *Multiplier) TileRows() int { return len(m.tiles.whole) }

// PanelWidth returns the number of columns in a panel.
func (m *Multiplier) PanelWidth() int { return m.set.panelWidth }

// steps returns the number of words that hold the given number of terms.
func (m *Multiplier) steps(terms int) int {
	switch {
	case m.narrow:
		return (terms + 1) / 2
	case m.byBlocks:
		return blocksOf(terms)*blockSteps + 1
	}
	return terms
}

// Reserve returns room in buffer for the panels of b, to be filled by PackPanels.
func (m *Multiplier) Reserve(b View, buffer *Buffer) Panels {
	p := Panels{steps: m.steps(b.Rows), cols: b.Cols, width: m.set.panelWidth, byBlocks: m.byBlocks}
	p.data = buffer.Take(p.Count() * p.steps * p.width)
	return p
}

// PackPanels fills those of p from one up to another. Columns beyond b's stay undefined, and
// never reach a result.
func (m *Multiplier) PackPanels(p Panels, b View, from, to int) {
	if m.byBlocks {
		m.roundPanels(p.From(from*p.width), b.Columns(from*p.width, min(to*p.width, b.Cols)))
		return
	}
	for i := from; i < to; i++ {
		strip := b.Columns(i*p.width, min((i+1)*p.width, b.Cols))
		panel := View{p.data[i*p.steps*p.width:], p.steps, strip.Cols, p.width, 1}
		switch {
		case !m.narrow:
			m.set.Copy(panel, strip)
		case strip.ColStep == 1:
			m.set.pair(panel.T(), strip.T())
		default:
			m.set.Copy(panel, m.Left(strip.T(), &m.narrowed).T())
		}
	}
}

// Pack returns all the panels of b, in buffer.
func (m *Multiplier) Pack(b View, buffer *Buffer) Panels {
	p := m.Reserve(b, buffer)
	m.PackPanels(p, b, 0, p.Count())
	return p
}

// Left returns a as the tiles read it: itself, or narrowed into buffer.
func (m *Multiplier) Left(a View, buffer *Buffer) View {
	left := m.ReserveLeft(a, buffer)
	m.FillLeft(left, a)
	return left
}

// ReserveLeft is the first half of Left. Threads may share the second, FillLeft,
// by rows.
func (m *Multiplier) ReserveLeft(a View, buffer *Buffer) View {
	switch {
	case !m.narrow:
		return a
	case a.ColStep == 1:
		return buffer.Dense(a.Rows, m.steps(a.Cols))
	default:
		return buffer.Dense(m.steps(a.Cols), a.Rows).T()
	}
}

// FillLeft fills what ReserveLeft returned.
func (m *Multiplier) FillLeft(left, a View) {
	if m.narrow {
		m.set.pair(left, a)
	}
}

// Multiply sets c = base + a b, with none of them empty but base. A base with no
// data is zero, one with RowStep 0 repeats a row, and it may be c. Both are
// row-major.
func (m *Multiplier) Multiply(c, base, a, b View) {
	m.MultiplyPacked(c, base, a, m.Pack(b, &m.right))
}

// MultiplyPacked is Multiply with b packed already.
func (m *Multiplier) MultiplyPacked(c, base, a View, b Panels) {
	switch {
	case b.byBlocks:
		m.multiplyBlocks(c, base, a, b)
	case b.scaling == nil:
		m.sweep(m.tiles, c, base, m.Left(a, &m.left), b)
	default:
		m.multiplyBytes(c, base, a, b)
	}
}

// MultiplyLeft is Multiply with a prepared by Left.
func (m *Multiplier) MultiplyLeft(c, base, a, b View) {
	m.sweep(m.tiles, c, base, a, m.Pack(b, &m.right))
}

// sweep is Multiply with both operands prepared. Each element sums its terms in
// the same order whatever the shape of c, so how work is divided changes no bit.
func (m *Multiplier) sweep(tiles *tiles, c, base, a View, b Panels) {
	if c.Rows == 1 && len(tiles.long) > 0 && c.Cols > b.width {
		m.ahead.fetch(m.set, 1)
		m.sweepRow(tiles.long, c.Row(0), base.Data, &a, &b)
		return
	}
	// Tiles of even height: a low last one would leave the multipliers idle.
	count := (c.Rows + m.TileRows() - 1) / m.TileRows()
	height, taller := c.Rows/count, c.Rows%count
	tilesLeft := count * ((c.Cols + b.width - 1) / b.width)
	for column := 0; column < c.Cols; column += b.width {
		panel, from := b.data[column*b.steps:], m.zeros
		if base.Data != nil {
			from = base.Data[column:]
		}
		cols, shapes := min(b.width, c.Cols-column), tiles.whole
		if cols <= b.width/2 {
			shapes = tiles.half
		}
		for t, row := 0, 0; t < count; t++ {
			if len(m.ahead.regions) > 0 {
				m.ahead.fetch(m.set, tilesLeft)
			}
			tilesLeft--
			rows := height
			if t < taller {
				rows++
			}
			to, start, left := c.Data[row*c.RowStep+column:], from[row*base.RowStep:], a.Data[row*a.RowStep:]
			if cols == b.width || cols == b.width/2 {
				shapes[rows-1](to, start, left, panel, b.steps, c.RowStep, base.RowStep, a.RowStep, a.ColStep)
			} else {
				m.set.copyRows(m.edge, start, rows, cols, b.width, base.RowStep)
				shapes[rows-1](m.edge, m.edge, left, panel, b.steps, b.width, b.width, a.RowStep, a.ColStep)
				m.set.copyRows(to, m.edge, rows, cols, c.RowStep, b.width)
			}
			row += rows
		}
	}
}

// sweepRow is sweep for one row of at least two panels, which is all that greedy
// decoding does.
func (m *Multiplier) sweepRow(long []tileFunc, c, base []float32, a *View, b *Panels) {
	panels, most := b.Count(), 1+len(long)
	for count, first := (panels+most-1)/most, 0; count > 0; count-- {
		n, column := (panels-first)/count, first*b.width
		to, from := c[column:min(column+n*b.width, len(c))], m.zeros
		if base != nil {
			from = base[column:]
		}
		if len(to) == n*b.width {
			long[n-2](to, from, a.Data, b.data[column*b.steps:], b.steps, 0, 0, 0, a.ColStep)
		} else {
			copy(m.edge, from[:len(to)])
			long[n-2](m.edge, m.edge, a.Data, b.data[column*b.steps:], b.steps, 0, 0, 0, a.ColStep)
			copy(to, m.edge)
		}
		first += n
	}
}

// Peak measures the floating-point operations a second that one core reaches
// when it loads nothing. It is zero for the portable set.
func (m *Multiplier) Peak() float64 {
	if m.tiles.peak == nil {
		return 0
	}
	const steps = 1 << 20
	operations := 2 * steps * m.TileRows() * m.set.panelWidth
	if m.narrow {
		operations *= 2
	}
	began := time.Now()
	m.tiles.peak(steps)
	return float64(operations) / time.Since(began).Seconds()
}
