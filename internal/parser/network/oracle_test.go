package network

import (
	"fmt"
	"slices"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/purport/purport/internal/language/vocab"
)

// An oracle spells the published equations in Gorgonia's own Ops, one small
// product at a time and in float64. It shares no code with the fused Ops.
type oracle struct {
	Architecture
	graph     *gorgonia.ExprGraph
	weights   map[string]*node
	constants int
	loss      *node
}

type (
	node  = gorgonia.Node
	state struct{ h, c []*node } // by layer
)

var must = gorgonia.Must

func (o *oracle) constant(values []float64, shape ...int) *node {
	o.constants++
	return gorgonia.NewTensor(o.graph, tensor.Float64, len(shape), gorgonia.WithName(fmt.Sprint("constant ", o.constants)),
		gorgonia.WithShape(shape...), gorgonia.WithValue(tensor.New(tensor.WithShape(shape...), tensor.WithBacking(values))))
}

func (o *oracle) oneHot(i, n int) *node {
	values := make([]float64, n)
	values[i] = 1
	return o.constant(values, n)
}

// part multiplies by a matrix that picks the ith run of H values out of n.
func (o *oracle) part(i, n int) *node {
	values := make([]float64, n*o.Hidden*o.Hidden)
	for j := range o.Hidden {
		values[(i*o.Hidden+j)*o.Hidden+j] = 1
	}
	return o.constant(values, n*o.Hidden, o.Hidden)
}

func (o *oracle) times(x *node, name string) *node { return must(gorgonia.Mul(x, o.weights[name])) }

func (o *oracle) linear(x *node, name string) *node {
	return must(gorgonia.Add(o.times(x, name+".weight"), o.weights[name+".bias"]))
}

func dot(a, b *node) *node { return must(gorgonia.Sum(must(gorgonia.HadamardProd(a, b)))) }

func sum(terms ...*node) *node {
	terms = slices.DeleteFunc(terms, func(n *node) bool { return n == nil })
	total := terms[0]
	for _, term := range terms[1:] {
		total = must(gorgonia.Add(total, term))
	}
	return total
}

// step reads x. A parent is given only for parent feeding.
func (o *oracle) step(nameFormat string, x *node, before state, parent *state) (after state) {
	for layer := range o.Layers {
		name := fmt.Sprintf(nameFormat, layer)
		gates := sum(o.linear(x, name), o.times(before.h[layer], name+".recurrent"))
		if parent != nil {
			gates = sum(gates, o.times(parent.h[layer], name+".parent"))
		}
		gate := func(i int, activate func(*node) (*node, error)) *node {
			return must(activate(must(gorgonia.Mul(gates, o.part(i, 4)))))
		}
		c := sum(must(gorgonia.HadamardProd(gate(1, gorgonia.Sigmoid), before.c[layer])),
			must(gorgonia.HadamardProd(gate(0, gorgonia.Sigmoid), gate(2, gorgonia.Tanh))))
		x = must(gorgonia.HadamardProd(gate(3, gorgonia.Sigmoid), must(gorgonia.Tanh(c))))
		after.h, after.c = append(after.h, x), append(after.c, c)
	}
	return after
}

func (o *oracle) encode(words []int32) (top []*node, context state) {
	for range o.Layers {
		context.h = append(context.h, o.constant(make([]float64, o.Hidden), o.Hidden))
		context.c = append(context.c, o.constant(make([]float64, o.Hidden), o.Hidden))
	}
	read := slices.Concat([]int32{vocab.End}, words, []int32{vocab.Start})
	for _, word := range slices.Backward(read) {
		context = o.step("encoder.%d.leftward", o.times(o.oneHot(int(word), o.Words), "encoder.embedding"), context, nil)
		top = append(top, context.h[o.Layers-1])
	}
	return top, context
}

const oracleSmoothing = 0.1

// predict adds the loss of one step.
func (o *oracle) predict(input, gold int32, before state, parent *state, top []*node) state {
	after := o.step("decoder.%d", o.times(o.oneHot(int(input), o.Symbols), "decoder.embedding"), before, parent)
	d := after.h[o.Layers-1]
	var total, mixed *node
	for _, e := range top {
		weight := must(gorgonia.Exp(dot(e, d)))
		total, mixed = sum(total, weight), sum(mixed, must(gorgonia.Mul(weight, e)))
	}
	r := must(gorgonia.Mul(must(gorgonia.Inverse(total)), mixed))
	joined := sum(must(gorgonia.Mul(o.part(0, 2), r)), must(gorgonia.Mul(o.part(1, 2), d)))
	logits := o.linear(must(gorgonia.Tanh(o.linear(joined, "attention"))), "output")
	target := slices.Repeat([]float64{oracleSmoothing / float64(o.Symbols)}, o.Symbols)
	target[gold] += 1 - oracleSmoothing
	logTotal := must(gorgonia.Log(must(gorgonia.Sum(must(gorgonia.Exp(logits))))))
	o.loss = sum(o.loss, must(gorgonia.Sub(logTotal, dot(logits, o.constant(target, o.Symbols)))))
	return after
}

// decode reads symbols up to the end of the current node, depth first, and returns
// what follows it.
func (o *oracle) decode(input int32, symbols []int32, start state, top []*node) []int32 {
	var parent *state
	if o.Tree {
		parent = &start
	}
	s := start
	for len(symbols) > 0 && (!o.Tree || symbols[0] != vocab.Close) {
		gold := symbols[0]
		if symbols = symbols[1:]; o.Tree && gold == vocab.Open {
			head := int32(vocab.Close)
			if symbols[0] > vocab.Close {
				head, symbols = symbols[0], symbols[1:]
			}
			s, input, gold = o.predict(input, head, s, parent, top), head, vocab.Nonterminal
		}
		if s, input = o.predict(input, gold, s, parent, top), gold; gold == vocab.Nonterminal {
			symbols = o.decode(vocab.Open, symbols, s, top)[1:]
		}
	}
	o.predict(input, vocab.End, s, parent, top)
	return symbols
}

func TestGradientsMatchAnOpByOpGraph(t *testing.T) {
	for _, name := range []string{"deep/tree=false", "plain/tree=true"} {
		t.Run(name, func(t *testing.T) {
			a := architectures()[name]
			b, examples := newBench(t, a, 1, 0, oracleSmoothing), examplesFor(a)[1:]
			loss := b.run(t, examples)

			o := &oracle{Architecture: a, graph: gorgonia.NewGraph(), weights: map[string]*node{}}
			var weights gorgonia.Nodes
			for _, w := range b.weights {
				values := make([]float64, len(w.Data))
				for i := range values {
					values[i] = float64(w.Data[i])
				}
				shape := []int{w.Rows, w.Cols}
				if w.Rows == 1 {
					shape = shape[1:]
				}
				o.weights[w.Name] = o.constant(values, shape...)
				weights = append(weights, o.weights[w.Name])
			}
			for _, e := range examples {
				top, context := o.encode(e.Words)
				if e.Context != nil {
					_, context = o.encode(e.Context)
				}
				o.decode(vocab.Start, e.Symbols, context, top)
			}
			mean := must(gorgonia.Mul(o.loss, gorgonia.NewConstant(1/float64(len(examples)))))
			var wantLoss gorgonia.Value
			gorgonia.Read(mean, &wantLoss)
			grads, err := gorgonia.Grad(mean, weights...)
			if err != nil {
				t.Fatal(err)
			}
			if err := gorgonia.NewTapeMachine(o.graph).RunAll(); err != nil {
				t.Fatal(err)
			}

			if want := wantLoss.Data().(float64); !near(loss, want, 1e-5) {
				t.Errorf("the loss is %v, want %v", loss, want)
			}
			got := b.gradients()
			for i, w := range b.weights {
				for k, want := range grads[i].Value().Data().([]float64) {
					if !near(float64(got[w.Name][k]), want, 1e-5) {
						t.Fatalf("%s[%d]: gradient is %v, want %v", w.Name, k, got[w.Name][k], want)
					}
				}
			}
		})
	}
}
