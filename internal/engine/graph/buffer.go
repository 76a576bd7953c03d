package graph

import "github.com/purport/purport/internal/engine/device"

// A Buffer is a matrix of changing size in memory that only grows.
type Buffer struct {
	device         device.Device
	matrix, memory device.Matrix
	// rows, if set, makes this a sparse gradient: it lists the rows that matrix holds.
	rows device.Ints
}

func (g *Graph) newBuffer() *Buffer {
	b := &Buffer{device: g.device}
	g.buffers = append(g.buffers, b)
	return b
}

// resize returns the matrix in a new shape, with undefined content.
func (b *Buffer) resize(rows, cols int) device.Matrix {
	if rows*cols > b.memory.Len() {
		spare := 0
		if !b.memory.Empty() {
			spare = rows / 8 // it has grown once, so it may again
		}
		b.release()
		b.memory = b.device.Alloc(rows+spare, cols)
	}
	b.matrix = b.memory.View(0, rows, cols)
	return b.matrix
}

func (b *Buffer) release() {
	if !b.memory.Empty() {
		b.device.Free(b.memory)
		b.memory = device.Matrix{}
	}
}

// Content returns the matrix and, of a sparse gradient, the rows that it holds.
func (b *Buffer) Content() (device.Matrix, device.Ints) { return b.matrix, b.rows }
