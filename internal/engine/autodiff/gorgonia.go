package autodiff

// This file holds all that relies on how Gorgonia works inside.
//
// Gorgonia orders the Ops, derives the backward pass and sums gradients where a
// value has several uses. It never sees a matrix, which may lie in a card's
// memory and changes its shape with every batch. Each buffer is represented
// instead by a small tensor, its token, that an engine maps back to it.

import (
	"errors"
	"fmt"
	"hash"
	"hash/fnv"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
)

// tokenShape is not 1×1, which package tensor would treat as a scalar.
func tokenShape() tensor.Shape { return tensor.Shape{2, 2} }

// engine is the tensor.Engine of tokens. Gorgonia calls its Add, and nothing else.
type engine struct {
	tensor.Engine
	device  device.Device
	buffers map[gorgonia.Value]*graph.Buffer
	trace   []func() // all that the tape did, in order
}

func (e *engine) do(work func()) {
	e.trace = append(e.trace, work)
	work()
}

func (e *engine) token(b *graph.Buffer) *tensor.Dense {
	t := tensor.New(tensor.Of(tensor.Float32), tensor.WithShape(tokenShape()...))
	tensor.WithEngine(e)(t)
	e.buffers[t] = b
	return t
}

// Add sums two gradients in the first. Each gradient has one use, so it is free.
func (e *engine) Add(a, b tensor.Tensor, _ ...tensor.FuncOpt) (tensor.Tensor, error) {
	sum, term := e.buffers[a], e.buffers[b]
	e.do(func() { e.device.Add(matrixOf(sum), matrixOf(sum), matrixOf(term)) })
	return a, nil
}

func matrixOf(b *graph.Buffer) device.Matrix {
	m, _ := b.Content()
	return m
}

// AddScalar completes tensor.Adder.
func (e *engine) AddScalar(tensor.Tensor, any, bool, ...tensor.FuncOpt) (tensor.Tensor, error) {
	return nil, errors.New("a token is not a number")
}

// A lowering turns values into Gorgonia's nodes.
type lowering struct {
	expression *gorgonia.ExprGraph
	engine     *engine
	cost       *graph.Value
	nodes      map[*graph.Value]*gorgonia.Node
	ops        int

	weights     []string // the trained ones
	weightNodes gorgonia.Nodes
}

func newLowering(d device.Device, cost *graph.Value) *lowering {
	e := &engine{Engine: tensor.StdEng{}, device: d, buffers: map[gorgonia.Value]*graph.Buffer{}}
	return &lowering{expression: gorgonia.NewGraph(), engine: e, cost: cost, nodes: map[*graph.Value]*gorgonia.Node{}}
}

// uniqueName keeps nodes apart: Gorgonia merges those with equal hashes.
func (l *lowering) uniqueName(name string) string {
	l.ops++
	return fmt.Sprint(name, " #", l.ops)
}

func (l *lowering) node(value *graph.Value) (*gorgonia.Node, error) {
	if n, done := l.nodes[value]; done {
		return n, nil
	}
	v := value.Op()
	if v.Forward == nil {
		n := gorgonia.NewMatrix(l.expression, tensor.Float32, gorgonia.WithName(l.uniqueName(v.Name)),
			gorgonia.WithShape(tokenShape()...), gorgonia.WithValue(l.engine.token(v.Result)))
		if v.Learns {
			l.weights, l.weightNodes = append(l.weights, v.Name), append(l.weightNodes, n)
		}
		l.nodes[value] = n
		return n, nil
	}
	op := &fusedOp{lowering: l, value: v}
	var children gorgonia.Nodes
	for i, input := range v.Inputs {
		if input == nil {
			continue
		}
		child, err := l.node(input)
		if err != nil {
			return nil, err
		}
		children, op.present = append(children, child), append(op.present, i)
	}
	op.step = l.newStep(v.Name, children, v.Result, func([]gorgonia.Value) { l.engine.do(v.Forward) })
	op.scalar = value == l.cost
	n, err := gorgonia.ApplyOp(op, children...)
	l.nodes[value] = n
	return n, err
}

// A step is a gorgonia.Op that runs a function and yields a fixed token.
type step struct {
	name   string
	types  []hm.Type // of its inputs
	scalar bool      // Grad accepts only a cost that is typed as a scalar
	token  *tensor.Dense
	run    func(inputs []gorgonia.Value)
}

func (l *lowering) newStep(name string, inputs gorgonia.Nodes, result *graph.Buffer, run func([]gorgonia.Value)) *step {
	s := &step{name: l.uniqueName(name), token: l.engine.token(result), run: run}
	for _, input := range inputs {
		s.types = append(s.types, input.Type())
	}
	return s
}

func (s *step) Arity() int            { return len(s.types) }
func (s *step) ReturnsPtr() bool      { return false }
func (s *step) CallsExtern() bool     { return false }
func (s *step) OverwritesInput() int  { return -1 }
func (s *step) String() string        { return s.name }
func (s *step) WriteHash(h hash.Hash) { h.Write([]byte(s.name)) }

func (s *step) Hashcode() uint32 {
	h := fnv.New32a()
	s.WriteHash(h)
	return h.Sum32()
}

func (s *step) Type() hm.Type {
	var result hm.Type = gorgonia.TensorType{Dims: 2, Of: tensor.Float32}
	if s.scalar {
		result = tensor.Float32
	}
	return hm.NewFnType(append(s.types[:len(s.types):len(s.types)], result)...)
}

func (s *step) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	if s.scalar {
		return tensor.ScalarShape(), nil
	}
	return tokenShape(), nil
}

// Do recovers from panics, because it runs on a goroutine of Gorgonia's own.
func (s *step) Do(inputs ...gorgonia.Value) (_ gorgonia.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: %v", s.name, cause)
		}
	}()
	if s.run != nil {
		s.run(inputs)
	}
	return s.token, nil
}

// A fusedOp is the forward step of a value, and knows its backward one.
type fusedOp struct {
	*step
	*lowering
	value   graph.Op
	present []int // which of the value's inputs each child is
}

func (op *fusedOp) DiffWRT(int) []bool {
	wanted := make([]bool, len(op.present))
	for child, i := range op.present {
		wanted[child] = op.value.Inputs[i].Op().Learns
	}
	return wanted
}

// SymDiff adds one node that computes all the inputs' gradients, and one for
// each that picks it out. The forward node is an input only to run first.
func (op *fusedOp) SymDiff(_ gorgonia.Nodes, output, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	v, children := op.value, gorgonia.Nodes{output, grad}
	backward, err := gorgonia.ApplyOp(op.newStep("∂"+v.Name, children, nil, func(inputs []gorgonia.Value) {
		if dValue := op.engine.buffers[inputs[1]]; v.Backward != nil {
			op.engine.do(func() { v.Backward(matrixOf(dValue)) })
		}
	}), children...)
	grads := make(gorgonia.Nodes, len(op.present))
	for child, i := range op.present {
		if err == nil && v.Inputs[i].Op().Learns {
			grads[child], err = gorgonia.ApplyOp(op.newStep("pick", gorgonia.Nodes{backward}, v.DInputs[i], nil), backward)
		}
	}
	return grads, err
}
