package graph

import "github.com/purport/purport/internal/engine/device"

// A Loss is a column with one term for each row of a batch. It is not a Value,
// and so the input of nothing but the cost; that lets its Op compute the
// gradient in the same pass as the loss.
type Loss struct{ terms *Value }

// Download returns the terms of the latest run, as Value.Download does.
func (l Loss) Download(dst []float32) []float32 { return l.terms.Download(dst) }

// Gold is what a softmax should have predicted.
type Gold struct {
	Symbols device.Ints // for each row
	Copies  device.Ints // with a pointer: the symbol that each key row copies, or -1
	Scale   float32     // of the gradient: one over the number of examples
}

// CrossEntropy is the loss of a softmax over logits and, unless they are nil,
// the copy scores that Match gave for spans. See device.CrossEntropy.
func (g *Graph) CrossEntropy(logits, scores *Value, spans *device.Spans, gold *Gold, smoothing float32) Loss {
	y := g.add("cross entropy", 1, logits, scores)
	if y.learns && scores != nil {
		y.dInputs = []*Buffer{g.newBuffer(), g.newBuffer()} // the device writes both or neither
	}
	y.forward = func() {
		mustMatch("CrossEntropy", logits.matrix.Rows, gold.Symbols.Len())
		call := device.CrossEntropy{
			Loss: y.result(logits.matrix.Rows), Logits: logits.matrix, DLogits: y.dInput(0),
			Gold: gold.Symbols, Smoothing: smoothing, Scale: gold.Scale,
		}
		if scores != nil {
			call.Scores, call.DScores, call.Spans, call.Symbols = scores.matrix, y.dInput(1), *spans, gold.Copies
		}
		g.device.CrossEntropy(call)
	}
	return Loss{y}
}

// Pairing matches the rows of a value with those of a matrix of targets.
type Pairing struct {
	Rows  device.Ints // for each row its target, or -1
	Scale float32     // of the gradient
}

// SquaredError is the squared distance of each row of x from its target. The
// targets get no gradient.
func (g *Graph) SquaredError(x, targets *Value, pairing *Pairing) Loss {
	mustMatch("SquaredError", targets.Width(), x.Width())
	y := g.add("squared error", 1, x)
	y.forward = func() {
		mustMatch("SquaredError", pairing.Rows.Len(), x.matrix.Rows)
		g.device.SquaredError(device.SquaredError{
			Loss: y.result(x.matrix.Rows), X: x.matrix, DX: y.dInput(0),
			Targets: targets.matrix, Pairs: pairing.Rows, Scale: pairing.Scale,
		})
	}
	return Loss{y}
}
