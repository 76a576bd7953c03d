package kernel

import "unsafe"

// lineWords is the number of float32 values in a cache line.
const lineWords = 16

// Aligned returns n zeros that start on a cache line.
func Aligned(n int) []float32 {
	data := make([]float32, n+lineWords)
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(data))) / 4 % lineWords)
	return data[skip : skip+n : skip+n]
}

// A Buffer is scratch memory that grows on demand.
type Buffer struct{ data []float32 }

// Take returns n values of undefined content, valid until the next call.
func (b *Buffer) Take(n int) []float32 {
	if n > len(b.data) {
		b.data = Aligned(n + n/4)
	}
	return b.data[:n]
}

// Dense is Take as a row-major matrix.
func (b *Buffer) Dense(rows, cols int) View { return Dense(b.Take(rows*cols), rows, cols) }
