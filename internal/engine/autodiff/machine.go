// Package autodiff has Gorgonia differentiate a graph and run it. Parsing needs
// neither, and so links neither.
package autodiff

import (
	"errors"
	"fmt"

	"gorgonia.org/gorgonia"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
)

// A Machine runs a graph forward and backward on Gorgonia's tape.
type Machine struct {
	tape    gorgonia.VM
	traced  bool
	engine  *engine
	total   *graph.Value
	weights []string
	grads   gorgonia.Nodes
}

// Differentiate compiles the gradient of the losses' sum with respect to every
// trained weight that affects it. Values that the losses do not need never run.
func Differentiate(g *graph.Graph, losses ...graph.Loss) (*Machine, error) {
	total := g.Cost(losses...)
	if !total.Op().Learns {
		return nil, errors.New("no trained weight affects the loss")
	}

	l := newLowering(g.Device(), total)
	cost, err := l.node(total)
	if err != nil {
		return nil, err
	}
	grads, err := gorgonia.Grad(cost, l.weightNodes...)
	if err != nil {
		return nil, fmt.Errorf("cannot differentiate the graph: %w", err)
	}
	tape := gorgonia.NewTapeMachine(l.expression, gorgonia.WithEngine(l.engine))
	return &Machine{tape: tape, engine: l.engine, total: total, weights: l.weights, grads: grads}, nil
}

// Run computes the losses and the gradients of the current batch.
//
// The tape runs the first batch, and later ones repeat the calls that it made.
// Every run of the tape moves to another thread and back, which costs 7% of a
// step on an idle machine and more than the whole step on a busy one.
func (m *Machine) Run() error {
	if m.traced {
		for _, work := range m.engine.trace {
			work()
		}
		return nil
	}
	m.tape.Reset() // without it, RunAll returns the last results and no error
	m.engine.trace = nil
	err := m.tape.RunAll()
	m.traced = err == nil
	return err
}

// TakeLoss waits for the device and returns the sum of all losses since the
// last call.
func (m *Machine) TakeLoss() (float64, error) {
	loss := m.total.Download(nil)[0]
	m.total.Upload([]float32{0})
	return float64(loss), m.engine.device.Sync()
}

// Trained returns the names of the weights that have gradients, in the order
// that Gradient numbers them.
func (m *Machine) Trained() []string { return m.weights }

// Gradient returns trained weight i's gradient from the latest run. If rows is
// not empty, the gradient holds those rows alone and the others are zero.
func (m *Machine) Gradient(i int) (gradient device.Matrix, rows device.Ints) {
	return m.engine.buffers[m.grads[i].Value()].Content()
}
