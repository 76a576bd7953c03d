package transformer

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/cpu"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/transformer/transformertest"
)

var texts = []string{"Turn on the light", "", "é?", strings.Repeat("what is 12 of x, ", 40), "set off"}

func eachArchitecture(t *testing.T, test func(t *testing.T, architecture string)) {
	for _, architecture := range []string{BERT, MPNet} {
		t.Run(architecture, func(t *testing.T) { test(t, architecture) })
	}
}

func mustRead(t testing.TB, dir string) *Model {
	t.Helper()
	m, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func newReader(t testing.TB, m *Model, kernels *kernel.Set, inBytes bool) *Reader {
	t.Helper()
	d := cpu.New(kernels, device.Float32, 1)
	frozen, err := m.Freeze(d, inBytes)
	if err != nil {
		t.Fatal(err)
	}
	r := frozen.NewReader(d)
	t.Cleanup(r.Close)
	return r
}

func encode(t testing.TB, m *Model, inBytes bool, texts ...string) []Encoded {
	t.Helper()
	encoded, err := newReader(t, m, kernel.Available()[0], inBytes).Read(texts)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func assertNear(t *testing.T, what string, got []float32, want []float64, tolerance float64) {
	t.Helper()
	for j := range want {
		if !(math.Abs(float64(got[j])-want[j]) <= tolerance) {
			t.Fatalf("%s: element %d is %v, want %v", what, j, got[j], want[j])
		}
	}
}

func TestStatesMatchThePlainModel(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, architecture string) {
		m, plain := mustRead(t, transformertest.Folder(t, architecture)), plainModel{transformertest.New(architecture), architecture == MPNet}
		if n := len(m.Tokens(nil, texts[3])); n != transformertest.Length {
			t.Fatalf("a long text has %d pieces", n)
		}
		for _, text := range texts {
			want := plain.states(m.Tokens(nil, text))
			for _, kernels := range kernel.Available() {
				for inBytes, tolerance := range map[bool]float64{false: 3e-5, true: 0.2} {
					got, err := newReader(t, m, kernels, inBytes).Read([]string{text})
					if err != nil {
						t.Fatal(err)
					}
					for layer := range want {
						for piece, state := range want[layer] {
							assertNear(t, fmt.Sprint(kernels.Name, " ", inBytes, " ", layer, " ", piece), got[0].State(layer, piece), state, tolerance)
						}
					}
				}
			}
		}
	})
}

func TestPoolingFollowsTheFolder(t *testing.T) {
	m := mustRead(t, transformertest.Folder(t, BERT))
	last := plainModel{Published: transformertest.New(BERT)}.states(m.Tokens(nil, texts[0]))[transformertest.Layers]
	mean, highest := make([]float64, transformertest.Hidden), slices.Clone(last[0])
	for _, state := range last {
		floats.AddScaled(mean, 1/float64(len(last)), state)
		for j, v := range state {
			highest[j] = max(highest[j], v)
		}
	}
	unit := func(v []float64) []float64 { return floats.ScaleTo(slices.Clone(v), 1/floats.Norm(v, 2), v) }
	for name, c := range map[string]struct {
		modules  int
		settings transformertest.Object
		want     []float64
	}{
		"no modules": {0, nil, mean},
		"mean":       {2, transformertest.Object{"pooling_mode": []string{"mean"}}, mean},
		"unit mean":  {3, transformertest.Object{"pooling_mode_mean_tokens": true, "pooling_mode_max_tokens": false}, unit(mean)},
		"cls":        {2, transformertest.Object{"pooling_mode_cls_token": true}, last[0]},
		"unit max":   {3, transformertest.Object{"pooling_mode": "max"}, unit(highest)},
	} {
		p := transformertest.New(BERT)
		p.JSON["modules.json"], p.JSON["1_Pooling/config.json"] = p.JSON["modules.json"].([]transformertest.Object)[:c.modules], c.settings
		if c.modules == 0 {
			delete(p.JSON, "modules.json")
		}
		assertNear(t, name, encode(t, mustRead(t, p.Write(t)), false, texts[0])[0].Vector, c.want, 3e-5)
	}
}

func TestASentenceDoesNotDependOnItsBatch(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, architecture string) {
		m, batch := mustRead(t, transformertest.Folder(t, architecture)), slices.Repeat(texts, 4)
		for _, inBytes := range []bool{false, true} {
			r := newReader(t, m, kernel.Available()[0], inBytes)
			for i, together := range encode(t, m, inBytes, batch...) {
				alone, err := r.Read(batch[i : i+1])
				if err != nil || !slices.Equal(alone[0].Vector, together.Vector) || !slices.Equal(alone[0].States(2), together.States(2)) {
					t.Errorf("sentence %d differs alone (%v)", i, err)
				}
			}
			if none, err := r.Read(nil); len(none) != 0 || err != nil {
				t.Errorf("no texts give %v, %v", none, err)
			}
		}
	})
}

func TestLoweredPiecesKeepTheirPlaces(t *testing.T) {
	p := transformertest.New(BERT)
	p.JSON["tokenizer.json"].(transformertest.Object)["normalizer"] = nil
	p.JSON["sentence_bert_config.json"] = transformertest.Object{"do_lower_case": true}
	const text = "\u212a İ Ⱥ\xff THE" // the small letters are shorter, and longer
	var got []string
	for _, token := range mustRead(t, p.Write(t)).Tokens(nil, text) {
		got = append(got, text[token.Start:token.End])
	}
	if want := []string{"", "\u212a", "İ", "Ⱥ\xff", "THE", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkReader(b *testing.B) {
	m := mustRead(b, transformertest.Pretrained(b, "minilm"))
	for _, precision := range []string{"f32", "int8"} {
		r := newReader(b, m, kernel.Available()[0], precision == "int8")
		for _, n := range []int{1, 20} {
			b.Run(fmt.Sprint(precision, "/", n), func(b *testing.B) {
				batch := slices.Repeat([]string{"add this song to my list for the long drive"}, n) // 12 pieces
				for b.Loop() {
					if _, err := r.Read(batch); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(n*b.N)/b.Elapsed().Seconds(), "sentences/s")
			})
		}
	}
}

func TestASteadyReadAllocatesNothing(t *testing.T) {
	r := newReader(t, mustRead(t, transformertest.Folder(t, BERT)), kernel.Available()[0], true)
	read := func() {
		if _, err := r.Read(texts[:2]); err != nil {
			t.Fatal(err)
		}
	}
	// Under the race detector a sync.Pool loses some of what it is given, so the best run counts.
	fewest := math.Inf(1)
	for range 20 {
		fewest = min(fewest, testing.AllocsPerRun(1, read))
	}
	if fewest > 0 {
		t.Errorf("it allocates %v times", fewest)
	}
}
