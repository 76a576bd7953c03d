package transformer

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/cpu"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/engine/optimise"
	"github.com/purport/purport/internal/files/tensorfile"
	tiny "github.com/purport/purport/internal/transformer/transformertest"
)

const firstTuned = 2

// tuning is the upper layers over the lower ones' states, with a loss that draws every
// piece's last state towards zero.
type tuning struct {
	*optimise.Optimiser
	top *graph.Value
}

func newTuning(t *testing.T, m *Model, weights tensorfile.Tensors, rule device.Rule, dropout float32) tuning {
	t.Helper()
	d := cpu.New(kernel.Available()[0], device.Float32, 1)
	frozen, err := m.Freeze(d, true)
	if err != nil {
		t.Fatal(err)
	}
	var (
		builder Builder
		batch   Batch
		indices graph.Indices
		states  []float32
	)
	for _, e := range encode(t, m, false, texts[:3]...) {
		builder.Add(len(e.Tokens))
		states = append(states, e.States(firstTuned)...)
	}
	builder.Finish(&batch, &indices)
	indices.Stage(d)
	o := optimise.New(d, rule, weights, frozen.Source)
	x, target := o.Graph.Input(tiny.Hidden), o.Graph.Input(tiny.Hidden)
	x.Upload(states)
	target.Upload(make([]float32, tiny.Hidden))
	top := m.Config.Layers(o.Graph, x, &batch, firstTuned, m.Config.Depth, dropout)[1]
	pairing := &graph.Pairing{Rows: device.Ints{Host: make([]int32, batch.Lanes.End())}, Scale: 1}
	if err := o.Compile(o.Graph.SquaredError(top, target, pairing)); err != nil {
		t.Fatal(err)
	}
	if err := o.Step(); err != nil {
		t.Fatal(err)
	}
	return tuning{o, top}
}

func (s tuning) loss() (sum float64) {
	for _, v := range s.top.Download(nil) {
		sum += float64(v) * float64(v)
	}
	return sum
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, architecture string) {
		// With so large an epsilon, a step takes the gradient itself off the weights.
		descent := device.Rule{Rate: 1e9, Epsilon: 1e9, SquareDecay: 0.5, Clip: 1e6}
		m, random := mustRead(t, tiny.Folder(t, architecture)), rand.New(rand.NewPCG(1, 2))
		weights := m.Weights(firstTuned)
		stepped := newTuning(t, m, weights, descent, 0.1)
		for _, w := range weights {
			after := stepped.Graph.Weight(w.Name, w.Rows, w.Cols).Download(nil)
			for range 3 {
				const step = 1.0 / 64
				k := random.IntN(len(w.Data))
				before := w.Data[k]
				lossAt := func(value float32) float64 {
					w.Data[k] = value
					return newTuning(t, m, weights, descent, 0.1).loss()
				}
				got, want := float64(before-after[k]), (lossAt(before+step)-lossAt(before-step))/(2*step)
				if w.Data[k] = before; !(math.Abs(got-want) <= 3e-3*(1+math.Abs(want))) {
					t.Errorf("%s[%d]: gradient is %v, want %v", w.Name, k, got, want)
				}
			}
		}
	})
}

func TestTunedWeightsServeAReader(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, architecture string) {
		m := mustRead(t, tiny.Folder(t, architecture))
		before, weights := encode(t, m, false, texts[0])[0], m.Weights(firstTuned)
		s := newTuning(t, m, weights, optimise.Adam(0.01), 0)
		for i, w := range weights {
			weights[i].Data = s.Graph.Weight(w.Name, w.Rows, w.Cols).Download(w.Data)
		}
		s.Graph.Forward()
		tuned := m.WithWeights(append(weights, tensorfile.Tensor{Name: "decoder.other"}))
		got := encode(t, tuned, false, texts[0])[0].States(tiny.Layers)
		if !slices.Equal(got, s.top.Download(nil)[:len(got)]) || slices.Equal(got, before.States(tiny.Layers)) {
			t.Error("the reader does not give the tuned graph's states")
		}
		if !slices.Equal(encode(t, m, false, texts[0])[0].Vector, before.Vector) {
			t.Error("tuning changed the first model")
		}
	})
}
