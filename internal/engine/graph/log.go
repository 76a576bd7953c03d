package graph

import "github.com/purport/purport/internal/engine/device"

// A Log is an input that grows from run to run, on the device. A decoder keeps
// its hypotheses' states in one.
type Log struct{ *Value }

// Log returns an empty log.
func (g *Graph) Log(cols int) Log { return Log{g.add("log", cols)} }

// Clear empties the log.
func (l Log) Clear() { l.result(0) }

// Append copies rows to the end of the log.
func (l Log) Append(rows device.Matrix) {
	old, total := l.matrix, l.matrix.Rows+rows.Rows
	if total > l.memory.Rows {
		larger := l.device.Alloc(max(2*total, 256), l.Width())
		if !old.Empty() {
			l.device.Gather(larger.Slice(0, old.Rows), old, device.Ints{}, device.Dropout{})
		}
		l.release()
		l.memory = larger
	}
	l.device.Gather(l.result(total).Slice(old.Rows, total), rows, device.Ints{}, device.Dropout{})
}
