package transformer

import (
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
)

// A Batch is some sentences, laid out for the device: a row for each piece.
type Batch struct {
	Lanes device.Ints // offsets of the sentences' rows, from 0
}

// A Builder lays out batches. The zero value is ready for use.
type Builder struct{ lanes []int32 }

// Add appends a sentence of 1 to Config.Length pieces, and returns its first row.
func (l *Builder) Add(pieces int) int {
	if len(l.lanes) == 0 {
		l.lanes = append(l.lanes, 0)
	}
	first := l.lanes[len(l.lanes)-1]
	l.lanes = append(l.lanes, first+int32(pieces))
	return int(first)
}

// Finish has the next staging of x fill b, and starts a new batch.
func (l *Builder) Finish(b *Batch, x *graph.Indices) {
	x.Set(&b.Lanes, l.lanes)
	l.lanes = l.lanes[:0]
}
