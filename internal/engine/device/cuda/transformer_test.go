//go:build gpu

package cuda_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/encoder"
	"github.com/purport/purport/encoder/pretrained"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/conformance"
	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/engine/device/reference"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/optimise"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/transformer"
	"github.com/purport/purport/internal/transformer/transformertest"
)

var architectures = []string{transformer.BERT, transformer.MPNet}

// wantClose bounds the differences by a share of want's largest element.
func wantClose(t *testing.T, name string, got, want []float32, share float64) {
	t.Helper()
	largest := float64(max(slices.Max(want), -slices.Min(want)))
	for i, w := range want {
		if !(math.Abs(float64(got[i]-w)) < share*largest) {
			t.Errorf("%s[%d] is %g, want %g of at most %g", name, i, got[i], w, largest)
			return
		}
	}
}

func opened(t *testing.T, name string, precision device.Precision) device.Device {
	t.Helper()
	d, err := open.Device(name, open.Options{Precision: precision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

func noise(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func embedded(t *testing.T, folder string, o encoder.Options, sentences ...string) [][]float32 {
	t.Helper()
	e, err := pretrained.Open(t.Context(), folder, o)
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	vectors, err := e.Embed(t.Context(), sentences...)
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

// referenceVectors multiplies by rounded weights as the card does, in floats. The CPU
// device would round their other factor too.
func referenceVectors(t *testing.T, folder string, inBytes bool, sentences []string) (vectors [][]float32) {
	t.Helper()
	m, err := transformer.Read(folder)
	if err != nil {
		t.Fatal(err)
	}
	frozen, err := m.Freeze(reference.New(), inBytes)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := frozen.NewReader(reference.New()).Read(sentences)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range encoded {
		vectors = append(vectors, e.Vector)
	}
	return vectors
}

func TestVectorsMatchTheReference(t *testing.T) {
	// The last is cut at the model's length. The second fills more than one tile, and follows another in its batch.
	sentences := []string{"", strings.Repeat("q z ", 20), "turn on the light", strings.Repeat("x y z ", 15), strings.Repeat("a b ", 100)}
	for _, architecture := range architectures {
		folder := transformertest.Folder(t, architecture)
		for _, precision := range []string{"f32", "int8"} {
			t.Run(architecture+"/"+precision, func(t *testing.T) {
				onCard := encoder.Options{Device: "cuda", Precision: precision, Threads: 2}
				got := embedded(t, folder, onCard, sentences...)
				for i, want := range referenceVectors(t, folder, precision == "int8", sentences) {
					wantClose(t, fmt.Sprint("vector ", i), got[i], want, 1e-5)
				}
				if alone := embedded(t, folder, onCard, sentences[1]); !slices.Equal(alone[0], got[1]) {
					t.Error("a vector depends on the other sentences")
				}
			})
		}
	}
}

// gradients returns those of all the layers' weights, for random states and a random target.
func gradients(t *testing.T, m *transformer.Model, d device.Device) tensorfile.Tensors {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	frozen, err := m.Freeze(d, false)
	must(err)
	var (
		builder transformer.Builder
		batch   transformer.Batch
		indices graph.Indices
		pairing = graph.Pairing{Scale: 1}
	)
	const rows = 7 + 1 + 40
	for _, pieces := range []int{7, 1, 40} {
		builder.Add(pieces)
	}
	builder.Finish(&batch, &indices)
	indices.Set(&pairing.Rows, make([]int32, rows))
	indices.Stage(d)

	// With so large an epsilon, a step takes the gradient itself off the weights.
	o := optimise.New(d, device.Rule{Rate: 1e9, Epsilon: 1e9, SquareDecay: 0.5, Clip: 1e6}, m.Weights(0), frozen.Source)
	c, random := m.Config, rand.New(rand.NewPCG(1, 2))
	x, target := o.Graph.Input(c.Hidden), o.Graph.Input(c.Hidden)
	x.Upload(noise(random, rows*c.Hidden))
	target.Upload(noise(random, c.Hidden))
	top := c.Layers(o.Graph, x, &batch, 0, c.Depth, 0.1)[c.Depth-1]
	must(o.Compile(o.Graph.SquaredError(top, target, &pairing)))
	must(o.Step())
	stepped, err := o.Weights()
	must(err)
	changes := m.Weights(0)
	for _, w := range changes {
		for i, after := range stepped.Find(w.Name).Data {
			w.Data[i] -= after
		}
	}
	return changes
}

func TestLayerGradientsMatchTheCPU(t *testing.T) {
	for _, architecture := range architectures {
		t.Run(architecture, func(t *testing.T) {
			m, err := transformer.Read(transformertest.Folder(t, architecture))
			if err != nil {
				t.Fatal(err)
			}
			got, narrow := gradients(t, m, opened(t, "cuda", device.Float32)), gradients(t, m, opened(t, "cuda", device.BFloat16))
			for i, want := range gradients(t, m, opened(t, "cpu", device.Float32)) {
				wantClose(t, want.Name, got[i].Data, want.Data, 2e-5)
				wantClose(t, want.Name+" in bf16", narrow[i].Data, want.Data, 3e-2)
			}
		})
	}
}

// largestOps returns the results and gradients of self-attention and of a norm after it.
func largestOps(t *testing.T, d device.Device, h, heads int, lanes []int32) map[string][]float32 {
	t.Helper()
	random, rows, results := rand.New(rand.NewPCG(1, 2)), int(lanes[len(lanes)-1]), map[string]device.Matrix{}
	input := func(rows, cols int) device.Matrix { return d.Freeze(noise(random, rows*cols), rows, cols) }
	output := func(name string, rows, cols int) device.Matrix {
		results[name] = d.Alloc(rows, cols)
		return results[name]
	}
	a := device.SelfAttention{
		Out: output("Out", rows, h), QKV: input(rows, 3*h), Heads: heads, Lanes: d.Stage(device.Ints{}, lanes), Bias: input(heads, 2*rows-1),
	}
	n := device.LayerNorm{Y: output("Y", rows, h), X: a.Out, Residual: input(rows, h), Gain: input(1, h), Bias: input(1, h), Epsilon: 1e-5}
	g := device.LayerNormGrad{DY: input(rows, h), DX: output("DX", rows, h), DGain: output("DGain", 1, h), DBias: output("DBias", 1, h)}
	d.SelfAttend(a)
	d.LayerNorm(n)
	d.LayerNormGrad(n, g)
	d.SelfAttendGrad(output("dQKV", rows, 3*h), g.DX, a)
	values := map[string][]float32{}
	for name, m := range results {
		values[name] = make([]float32, m.Len())
		d.Download(values[name], m)
	}
	if err := d.Sync(); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestLargestTransformersMatchTheCPU(t *testing.T) {
	for name, c := range map[string]struct {
		h, heads int
		lanes    []int32
		slow     bool
		narrow   bool
	}{
		"widest head":            {h: transformer.MaxHidden, heads: 1, lanes: []int32{0, 2, 35}},
		"heads that split tiles": {h: 3 * 45, heads: 3, lanes: []int32{0, 32, 96, 127, 160, 161}},
		"the same in bf16":       {h: 3 * 45, heads: 3, lanes: []int32{0, 32, 96, 127, 160, 161}, narrow: true},
		"longest lane":           {h: 8, heads: 1, lanes: []int32{0, transformer.MaxLength}, slow: true},
	} {
		t.Run(name, func(t *testing.T) {
			precision := device.Float32
			if c.narrow {
				precision = device.BFloat16
			}
			card := opened(t, "cuda", precision)
			if c.slow && (testing.Short() || strings.Contains(card.Name(), "stand-in")) {
				t.Skip("too slow on the stand-in or under a sanitizer")
			}
			got := largestOps(t, card, c.h, c.heads, c.lanes)
			for result, want := range largestOps(t, opened(t, "cpu", device.Float32), c.h, c.heads, c.lanes) {
				wantClose(t, result, got[result], want, conformance.Tolerance(precision))
			}
		})
	}
}
