package graph

import "github.com/purport/purport/internal/device"

// A buffer is a matrix of changing size in memory that only grows.
type buffer struct {
	device         device.Device
	matrix, memory device.Matrix
	// rows, if set, makes this a sparse gradient: it lists the rows that matrix holds.
	rows device.Ints
}

func (g *Graph) newBuffer() *buffer {
	b := &buffer{device: g.device}
	g.buffers = append(g.buffers, b)
	return b
}

// resize returns the matrix in a new shape, with undefined content.
func (b *buffer) resize(rows, cols int) device.Matrix {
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

func (b *buffer) release() {
	if !b.memory.Empty() {
		b.device.Free(b.memory)
		b.memory = device.Matrix{}
	}
}
