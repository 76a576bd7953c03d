package graph

import "github.com/purport/purport/internal/engine/device"

// An Op is a value as differentiation sees it.
type Op struct {
	Name   string
	Inputs []*Value // nil where an optional one is left out
	Learns bool     // whether a trained weight affects it

	// Forward fills Result. It is nil for a weight or an input.
	Forward func()
	Result  *Buffer
	// Backward fills those of DInputs that are not nil. It is nil where Forward does.
	Backward func(dResult device.Matrix)
	DInputs  []*Buffer
}

// Op returns what computes the value.
func (v *Value) Op() Op {
	return Op{v.name, v.inputs, v.learns, v.forward, v.Buffer, v.backward, v.dInputs}
}

// Device returns the device that the graph computes on.
func (g *Graph) Device() device.Device { return g.device }

// Cost returns a running total, to which each run adds all the losses' terms.
func (g *Graph) Cost(losses ...Loss) *Value {
	var terms []*Value
	for _, loss := range losses {
		terms = append(terms, loss.terms)
	}
	total := g.add("cost", 1, terms...)
	total.Upload([]float32{0})
	total.forward = func() {
		for _, term := range terms {
			g.device.Accumulate(total.matrix, term.matrix)
		}
	}
	return total
}
