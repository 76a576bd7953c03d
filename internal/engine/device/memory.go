package device

// wordSize is the size in bytes of a float32 and of an int32.
const wordSize = 4

// A Matrix is a view of float32 values in row-major order, with no gaps.
// Only the device that made it may look behind its shape.
type Matrix struct {
	Rows, Cols int

	Host   []float32 // the values, on a device that shares the host's memory
	Addr   uint64    // their address, on a device with memory of its own
	Packed any       // what Freeze prepared, if anything
	// Int8 lets a bf16 device round a frozen matrix, and what it multiplies, to
	// eight bits. It is for forward passes alone.
	Int8 bool
	// Blocks lets any other device do so too, if it can multiply by blocks.
	Blocks bool
}

// Len returns the number of elements.
func (m Matrix) Len() int { return m.Rows * m.Cols }

// Empty reports whether m has no elements.
func (m Matrix) Empty() bool { return m.Len() == 0 }

// Slice returns the rows from i up to j.
func (m Matrix) Slice(i, j int) Matrix { return m.View(i*m.Cols, j-i, m.Cols) }

// View returns the rows×cols matrix that starts at m's element offset.
func (m Matrix) View(offset, rows, cols int) Matrix {
	end := offset + rows*cols
	if offset < 0 || end < offset || end > m.Len() {
		panic("device: view exceeds its matrix")
	}
	if m.Host != nil {
		return Matrix{Rows: rows, Cols: cols, Host: m.Host[offset:end:end]}
	}
	return Matrix{Rows: rows, Cols: cols, Addr: m.Addr + uint64(offset*wordSize)}
}

// Row returns the values of row i, on a device that shares the host's memory.
func (m *Matrix) Row(i int) []float32 { return m.Host[i*m.Cols : (i+1)*m.Cols] }

// Bytes is a matrix on the host whose element (i, j) is Values[i*Cols+j] × Scales[j].
// No value is −128.
type Bytes struct {
	Rows, Cols int
	Values     []int8
	Scales     []float32
}

// Floats returns the elements in row-major order.
func (b Bytes) Floats() []float32 {
	floats := make([]float32, len(b.Values))
	for i := range b.Rows {
		row, values := floats[i*b.Cols:][:b.Cols], b.Values[i*b.Cols:][:b.Cols]
		for j, scale := range b.Scales[:b.Cols] {
			row[j] = float32(values[j]) * scale
		}
	}
	return floats
}

// Ints is a read-only list of indices. The host can always read it too.
type Ints struct {
	Host []int32
	Addr uint64 // the address of the copy on a device with memory of its own
}

// Len returns the number of indices.
func (v Ints) Len() int { return len(v.Host) }

// Empty reports whether v has no indices.
func (v Ints) Empty() bool { return len(v.Host) == 0 }

// Slice returns the indices from i up to j.
func (v Ints) Slice(i, j int) Ints {
	if v.Addr != 0 {
		v.Addr += uint64(i * wordSize)
	}
	v.Host = v.Host[i:j:j]
	return v
}

// Span reads v as n+1 ascending offsets, and returns the ith of the n ranges.
func (v Ints) Span(i int) (from, to int) { return int(v.Host[i]), int(v.Host[i+1]) }

// Spans reads v as ascending offsets, and returns the number of ranges.
func (v Ints) Spans() int { return len(v.Host) - 1 }

// End reads v as ascending offsets, and returns the last.
func (v Ints) End() int { return int(v.Host[len(v.Host)-1]) }
