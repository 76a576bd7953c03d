package optimise

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/cpu"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/parser/network"
)

func newDevice(t testing.TB, threads int) device.Device {
	d := cpu.New(kernel.Available()[0], device.Float32, threads)
	t.Cleanup(d.Close)
	return d
}

// parabola minimises w², from the given w.
func parabola(t *testing.T, rule device.Rule, w float32) *Optimiser {
	o := New(newDevice(t, 1), rule, tensorfile.Tensors{{Name: "w", Rows: 1, Cols: 1, Data: []float32{w}}}, nil)
	zero := o.Graph.Input(1)
	zero.Upload([]float32{0})
	if err := o.Compile(o.Graph.SquaredError(o.Graph.Weight("w", 1, 1), zero, &graph.Pairing{Rows: device.Ints{Host: []int32{0}}, Scale: 1})); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestTrajectoriesFollowTheTextbookRules(t *testing.T) {
	for name, rule := range map[string]device.Rule{"RMSProp": RMSProp(0.1), "Adam": Adam(0.1)} {
		o := parabola(t, rule, 3)
		w, mean, square := 3.0, 0.0, 0.0
		for step := 1.0; step <= 20; step++ {
			g := min(2*w, 5)
			if name == "Adam" {
				mean, square = 0.9*mean+0.1*g, 0.99*square+0.01*g*g
				w -= 0.1 * mean / (1 - math.Pow(0.9, step)) / math.Sqrt(square/(1-math.Pow(0.99, step)))
			} else {
				square = 0.95*square + 0.05*g*g
				w -= 0.1 * g / math.Sqrt(square)
			}
			if err := o.Step(); err != nil {
				t.Fatal(err)
			}
			if got, _ := o.Weights(); math.Abs(float64(got[0].Data[0])-w) > 1e-4 {
				t.Fatalf("%s, step %v: w is %v, want %v", name, step, got[0].Data[0], w)
			}
		}
	}
}

func TestAnInfiniteLossIsReported(t *testing.T) {
	o := parabola(t, RMSProp(0.1), 1e30)
	if err := o.Step(); err != nil {
		t.Fatal(err)
	}
	if _, err := o.TakeLoss(); !errors.Is(err, ErrDiverged) {
		t.Errorf("got error %v", err)
	}
}

// parserStep returns a function that takes a training step on one batch of 20.
func parserStep(t testing.TB, a network.Architecture, threads int) func() {
	d, random := newDevice(t, threads), rand.New(rand.NewPCG(1, 2))
	examples := make([]network.Example, 20)
	for i := range examples {
		for range 12 {
			examples[i].Words = append(examples[i].Words, 4+random.Int32N(60))
			examples[i].Symbols = append(examples[i].Symbols, 6+random.Int32N(20), 6)
		}
	}
	o := New(d, RMSProp(0.005), a.Random(random, 0.08), nil)
	batch := a.NewBatcher(d).Stage(examples)[0]
	if err := o.Compile(a.Loss(o.Graph, &batch, 0.5, 0.1)); err != nil {
		t.Fatal(err)
	}
	return func() {
		if err := o.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	for _, tree := range []bool{false, true} {
		step := parserStep(t, network.Architecture{Words: 64, Symbols: 30, Embedding: 8, Hidden: 16, Layers: 2, Bidirectional: true, Lexical: true, Tree: tree}, 1)
		if allocations := testing.AllocsPerRun(5, step); allocations != 0 {
			t.Errorf("tree %v: a step allocates %v times", tree, allocations)
		}
	}
}

// A step should cost the same whatever the size of the vocabulary.
func BenchmarkStepByVocabulary(b *testing.B) {
	for _, words := range []int{200, 20000} {
		b.Run(fmt.Sprint(words), func(b *testing.B) {
			step := parserStep(b, network.Architecture{Words: words, Symbols: 60, Embedding: 150, Hidden: 150, Layers: 1}, 1)
			for b.Loop() {
				step()
			}
		})
	}
}
