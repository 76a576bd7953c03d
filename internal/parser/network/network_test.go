package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/engine/autodiff"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/cpu"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/vocab"
)

const opening, closing = vocab.Open, vocab.Close

// architectures has every variant, at small and unequal sizes.
func architectures() map[string]Architecture {
	all := map[string]Architecture{}
	for _, tree := range []bool{false, true} {
		plain := Architecture{Words: 9, Symbols: 10, Embedding: 3, Hidden: 5, Layers: 1, Tree: tree}
		deep, full := plain, plain
		deep.Layers = 2
		full.Bidirectional, full.Lexical, full.Copy = true, true, true
		pretrained := full
		pretrained.Pretrained, pretrained.Projection = 4, 2
		for name, a := range map[string]Architecture{"pretrained": pretrained, "plain": plain, "deep": deep, "full": full} {
			all[fmt.Sprintf("%s/tree=%v", name, tree)] = a
		}
	}
	return all
}

// examplesFor returns examples of unequal lengths. The last has a paraphrase, in
// which alone word 8 occurs, as word 7 occurs only in the attended sentence.
func examplesFor(a Architecture) []Example {
	examples := []Example{
		{Words: []int32{4, 5, 4}, Symbols: []int32{opening, 6, opening, 7, 8, closing, opening, 9, opening, closing, closing, closing}},
		{Words: []int32{6}, Symbols: []int32{9}},
		{Words: []int32{7, 6, 5, 2}, Symbols: []int32{opening, 7, closing, 6, opening, 8, 8, closing}, Context: []int32{5, 8}},
	}
	if a.Copy {
		examples[0].Copies, examples[1].Copies, examples[2].Copies = []int32{10, 8, 10}, []int32{-1}, []int32{11, 10, 7, 8}
		examples[0].Symbols[3], examples[2].Symbols[3] = 10, 11
	}
	random := rand.New(rand.NewPCG(3, 4))
	vectors := func(words []int32) (all [][]float32) {
		for range words {
			all = append(all, []float32{random.Float32(), -random.Float32(), random.Float32(), random.Float32()})
		}
		return all
	}
	for i := 0; a.Pretrained > 0 && i < len(examples); i++ {
		examples[i].Vectors, examples[i].ContextVectors = vectors(examples[i].Words), vectors(examples[i].Context)
	}
	return examples
}

// A bench is a network's loss on one device, with weights that a test may change.
type bench struct {
	weights tensorfile.Tensors
	batch   Batch
	batcher *Batcher
	loss    graph.Loss
	machine *autodiff.Machine
}

func newCPU(t testing.TB, threads int) device.Device {
	d := cpu.New(kernel.Available()[0], device.Float32, threads)
	t.Cleanup(d.Close)
	return d
}

func newBench(t testing.TB, a Architecture, threads int, dropout, smoothing float32) *bench {
	t.Helper()
	d := newCPU(t, threads)
	b := &bench{weights: a.Random(rand.New(rand.NewPCG(1, 2)), 0.9), batcher: a.NewBatcher(d)}
	g := graph.New(d, func(name string, rows, cols int) (device.Matrix, bool) {
		return device.Matrix{Rows: rows, Cols: cols, Host: b.weights.Find(name).Data}, true
	})
	b.loss = a.Loss(g, &b.batch, dropout, smoothing)
	var err error
	if b.machine, err = autodiff.Differentiate(g, b.loss); err != nil {
		t.Fatal(err)
	}
	return b
}

// run returns the mean loss of the examples.
func (b *bench) run(t testing.TB, examples []Example) (mean float64) {
	t.Helper()
	b.batch = b.batcher.Stage(examples)[0]
	if err := b.machine.Run(); err != nil {
		t.Fatal(err)
	}
	for _, term := range b.loss.Download(nil) {
		mean += float64(term) / float64(len(examples))
	}
	return mean
}

// gradients returns the latest run's, by name, with no row left out.
func (b *bench) gradients() map[string][]float32 {
	all := map[string][]float32{}
	for i, name := range b.machine.Trained() {
		all[name] = make([]float32, len(b.weights.Find(name).Data))
		gradient, rows := b.machine.Gradient(i)
		if rows.Empty() {
			copy(all[name], gradient.Host)
		}
		for k, row := range rows.Host {
			copy(all[name][int(row)*gradient.Cols:], gradient.Row(k))
		}
	}
	return all
}

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*(1+math.Abs(want))
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, a := range architectures() {
		t.Run(name, func(t *testing.T) {
			b, examples := newBench(t, a, 1, 0.2, 0.1), examplesFor(a)
			b.run(t, examples)
			gradients := b.gradients()
			for _, w := range b.weights {
				for i, value := range w.Data {
					const step = 1.0 / 128
					w.Data[i] = value + step
					above := b.run(t, examples)
					w.Data[i] = value - step
					want := (above - b.run(t, examples)) / (2 * step)
					w.Data[i] = value
					if got := float64(gradients[w.Name][i]); !near(got, want, 2e-3) {
						t.Fatalf("%s[%d]: gradient is %v, want %v", w.Name, i, got, want)
					}
				}
			}
		})
	}
}

func TestSharedEncoderGetsBothGradients(t *testing.T) {
	a := architectures()["plain/tree=false"]
	b := newBench(t, a, 1, 0, 0)
	if n := len(slices.DeleteFunc(slices.Clone(b.machine.Trained()), func(name string) bool { return !strings.HasPrefix(name, "encoder.") })); n != 4 {
		t.Fatalf("the encoder has %d matrices, not one set of 4", n)
	}
	b.run(t, examplesFor(a)[2:])
	table := b.gradients()["encoder.embedding"]
	for word, want := range map[int]bool{7: true, 8: true, 4: false} {
		if got := table[word*a.Embedding] != 0; got != want {
			t.Errorf("word %d has a gradient: %v, want %v", word, got, want)
		}
	}
}

func TestAnExampleScoresTheSameAloneAndInAnyBatch(t *testing.T) {
	for name, a := range architectures() {
		t.Run(name, func(t *testing.T) {
			alone, together, examples := newBench(t, a, 1, 0, 0), newBench(t, a, 3, 0, 0), examplesFor(a)
			random := rand.New(rand.NewPCG(3, 4))
			for range 20 {
				batch := make([]Example, 1+random.IntN(25))
				for i := range batch {
					batch[i] = examples[random.IntN(len(examples))]
				}
				together.run(t, batch)
				terms := together.loss.Download(nil)
				for i := range batch {
					alone.run(t, batch[i:i+1])
					from, to := together.batch.Forms.Steps(i)
					if want := alone.loss.Download(nil); !slices.Equal(terms[from:to], want) {
						t.Fatalf("example %d of %d has losses %v, but alone %v", i, len(batch), terms[from:to], want)
					}
				}
			}
		})
	}
}
