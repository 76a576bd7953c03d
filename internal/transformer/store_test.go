package transformer

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/cpu"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/transformer/transformertest"
)

func saved(t testing.TB, m *Model) []byte {
	t.Helper()
	f, content := &tensorfile.File{Kind: "model", Version: 1}, new(bytes.Buffer)
	if err := m.Store(f); err != nil {
		t.Fatal(err)
	}
	if err := tensorfile.Encode(content, f); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func opened(t testing.TB, content []byte) *tensorfile.File {
	t.Helper()
	f, err := tensorfile.Decode("m", content, "model", 1)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAStoredModelComesBackExactly(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, architecture string) {
		m := mustRead(t, transformertest.Folder(t, architecture))
		for _, want := range []*Model{m.Rounded(), m.Rounded().WithWeights(m.Weights(3))} {
			got, err := Stored(opened(t, saved(t, want)))
			if err != nil || got.Config != want.Config || !reflect.DeepEqual(got.tables, want.tables) {
				t.Fatalf("the model changed (%v)", err)
			}
			if !bytes.Equal(saved(t, got.Rounded()), saved(t, want.Rounded().Rounded())) {
				t.Error("rounding or saving again changes the file")
			}
			if !slices.Equal(encode(t, got, true, texts[0])[0].Vector, encode(t, want, true, texts[0])[0].Vector) {
				t.Error("the vectors differ")
			}
		}
		var want []float64
		for _, v := range encode(t, m, false, texts[0])[0].Vector {
			want = append(want, float64(v))
		}
		assertNear(t, "rounded", encode(t, m.Rounded(), false, texts[0])[0].Vector, want, 0.01)
	})
}

func TestStoredRefusesWhatDoesNotFit(t *testing.T) {
	if m, err := Stored(new(tensorfile.File)); m != nil || err != nil {
		t.Errorf("a file with no encoder gives %v, %v", m, err)
	}
	content := saved(t, mustRead(t, transformertest.Folder(t, BERT)).Rounded())
	for want, damage := range map[string]func(f *tensorfile.File){
		"limits":       func(f *tensorfile.File) { f.Metadata[configKey] = `{"architecture":"bert","hidden":-1}` },
		"tokenizer":    func(f *tensorfile.File) { f.Bytes = f.Bytes[:len(f.Bytes)-1] },
		"pieces":       func(f *tensorfile.File) { f.Tensors[0].Data = nil },
		"positions":    func(f *tensorfile.File) { f.Tensors[1].Rows-- },
		"0.qkv.weight": func(f *tensorfile.File) { f.Bytes[1].Data[5] = -128 },
	} {
		f := opened(t, slices.Clone(content))
		damage(f)
		if _, err := Stored(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestMiniLMLeavesRoomInThirtyMiB(t *testing.T) {
	if size := len(saved(t, mustRead(t, transformertest.Pretrained(t, "minilm")).Rounded())); size > 23<<20 {
		t.Errorf("it takes %d bytes", size)
	}
}

func BenchmarkLoad(b *testing.B) {
	dir := transformertest.Pretrained(b, "minilm")
	content := saved(b, mustRead(b, dir).Rounded())
	b.Logf("%.2f MiB stored", float64(len(content))/(1<<20))
	b.Run("published", func(b *testing.B) {
		for b.Loop() {
			mustRead(b, dir)
		}
	})
	b.Run("stored, to int8", func(b *testing.B) {
		for b.Loop() {
			m, err := Stored(opened(b, content))
			if err == nil {
				_, err = m.Freeze(cpu.New(kernel.Available()[0], device.Float32, 1), true)
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	})
}
