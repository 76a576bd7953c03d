package tensorfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/purport/purport/internal/testkit"
)

const golden = "testdata/v1.safetensors"

func example() *File {
	return &File{
		Kind: "model", Version: 2,
		Metadata: map[string]string{"words": "grün \"<b>\"\n"},
		Tensors: []Tensor{
			{"weights", 2, 3, []float32{1, -2, 3, 0.5, 0, 6}},
			{"none", 0, 3, nil},
			{"bias", 1, 2, []float32{7, 8}},
		},
	}
}

func encoded(t testing.TB, f *File) []byte {
	t.Helper()
	var content bytes.Buffer
	if err := Encode(&content, f); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func difference(want, got *File) string { return cmp.Diff(want, got, cmpopts.EquateEmpty()) }

func randomFile(random *rand.Rand) *File {
	text := func() string {
		alphabet := []rune("ab \"\\/\n\t\x00<é日😀\u2028{}:,")
		runes := make([]rune, random.IntN(8))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(runes)
	}
	f := &File{Kind: "model", Version: 1 + random.IntN(2), Metadata: map[string]string{}}
	for range random.IntN(4) {
		f.Metadata[text()] = text()
	}
	for i := range random.IntN(5) {
		t := Tensor{Name: fmt.Sprint(text(), i), Rows: random.IntN(4), Cols: random.IntN(6)}
		for len(t.Data) < t.Rows*t.Cols {
			if v := math.Float32frombits(random.Uint32()); math.Abs(float64(v)) <= math.MaxFloat32 {
				t.Data = append(t.Data, v)
			}
		}
		f.Tensors = append(f.Tensors, t)
	}
	return f
}

func TestRoundTripAtAnyAlignment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		want := randomFile(random)
		content := encoded(t, want)
		shifted := append(make([]byte, i%floatSize), content...)[i%floatSize:]
		got, err := Decode("m", shifted, "model", 2)
		if err != nil {
			t.Fatal(err)
		}
		if diff := difference(want, got); diff != "" {
			t.Fatal(diff)
		}
		if !bytes.Equal(encoded(t, got), content) {
			t.Fatal("equal content gave different bytes")
		}
	}
}

func TestGoldenFile(t *testing.T) {
	want := example()
	want.Checksum = Checksum(want)
	got, err := Load(golden, "model", 2)
	if err != nil {
		t.Fatal(err)
	}
	if diff := difference(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTensorsShareTheContentButNotEachOther(t *testing.T) {
	content := encoded(t, example())
	f, err := Decode("m", content, "model", 2)
	if err != nil {
		t.Fatal(err)
	}
	if data := f.Tensors[0].Data; cap(data) != len(data) {
		t.Error("appending to a tensor would overwrite the next")
	}
	clear(content)
	if littleEndian() && f.Tensors[0].Data[0] != 0 {
		t.Error("the floats were copied")
	}
}

func TestEveryCutIsNamed(t *testing.T) {
	content := encoded(t, example())
	for n := 1; n < len(content); n++ {
		if _, err := Decode("m", content[:n], "model", 2); !errors.Is(err, errCut) {
			t.Fatalf("cut to %d bytes: %v", n, err)
		}
	}
}

func TestNoFlippedBitChangesTheContent(t *testing.T) {
	want := example()
	content := encoded(t, want)
	for bit := range 8 * len(content) {
		altered := bytes.Clone(content)
		altered[bit/8] ^= 1 << (bit % 8)
		// Some flips only respell the JSON, as \u003c to \u003C.
		if got, err := Decode("m", altered, "model", 2); err == nil && difference(want, got) != "" {
			t.Fatalf("bit %d went unnoticed", bit)
		}
	}
}

func TestLoadNamesFileCauseAndFix(t *testing.T) {
	good := string(encoded(t, example()))
	edit := func(change func(*File)) string {
		f := example()
		change(f)
		content, _, err := encodeHeader(f, Checksum(f))
		if err != nil {
			t.Fatal(err)
		}
		for _, tensor := range f.Tensors {
			content = append(content, asBytes(tensor.Data)...)
		}
		return string(content)
	}
	for _, c := range []struct{ content, want string }{
		{"", "is empty; copy it again"},
		{good[:len(good)-1], "is cut short; copy it again"},
		{good + "x", "was altered after it was saved; copy it again"},
		{good[:len(good)-1] + "x", "was altered"},
		{strings.Replace(good, "grün", "grön", 1), "was altered"},
		{"turn it off\t(off)\n", "is not a purport model file; name one"},
		{"\x02\x00\x00\x00\x00\x00\x00\x00{}", "is not a purport model file"},
		{edit(func(f *File) { f.Kind = "lessons" }), `of kind "lessons"; name a model file`},
		{edit(func(f *File) { f.Version = 3 }), "version 3, and this purport reads up to 2; upgrade"},
		{edit(func(f *File) { f.Tensors[2].Data[1] = float32(math.NaN()) }), `NaN or infinite weights in tensor "bias"; train`},
	} {
		path := testkit.File(t, "home.safetensors", c.content)
		_, err := Load(path, "model", 2)
		if err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if _, err := Load(filepath.Join(t.TempDir(), "absent"), "model", 2); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gave %v", err)
	}
	if _, err := Load(t.TempDir(), "model", 2); err == nil || !strings.Contains(err.Error(), "cannot read") {
		t.Errorf("a folder gave %v", err)
	}
}

func TestRefusedSaveKeepsTheOldFile(t *testing.T) {
	path := testkit.File(t, "home.safetensors", "old")
	for name, spoil := range map[string]func(*File){
		"NaN":           func(f *File) { f.Tensors[0].Data[5] = float32(math.NaN()) },
		"infinity":      func(f *File) { f.Tensors[2].Data[0] = float32(math.Inf(-1)) },
		"shape":         func(f *File) { f.Tensors[0].Rows++ },
		"repeated name": func(f *File) { f.Tensors[1].Name = "bias" },
		"reserved name": func(f *File) { f.Tensors[1].Name = metadataKey },
		"reserved key":  func(f *File) { f.Metadata[kindKey] = "x" },
		"not UTF-8":     func(f *File) { f.Metadata["words"] = "\xff" },
		"no version":    func(f *File) { f.Version = 0 },
	} {
		f := example()
		spoil(f)
		if err := Save(path, f); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", name, err)
		}
		if content, _ := os.ReadFile(path); string(content) != "old" {
			t.Fatalf("%s: the old file was lost", name)
		}
	}
}

func TestPythonOpensAFile(t *testing.T) {
	python := os.Getenv("PURPORT_PYTHON")
	if python == "" {
		t.Skip("set PURPORT_PYTHON to an interpreter that has safetensors and numpy")
	}
	path := filepath.Join(t.TempDir(), "home.safetensors")
	if err := Save(path, example()); err != nil {
		t.Fatal(err)
	}
	const script = `
import sys, safetensors
with safetensors.safe_open(sys.argv[1], "numpy") as f:
    print(ascii(f.metadata()["words"]), *(f.get_tensor(k).tolist() for k in ("weights", "none", "bias")))`
	output, err := exec.CommandContext(t.Context(), python, "-c", script, path).CombinedOutput()
	if bytes.Contains(output, []byte("ModuleNotFoundError")) {
		t.Skipf("%s lacks safetensors or numpy", python)
	}
	const want = `'gr\xfcn "<b>"\n' [[1.0, -2.0, 3.0], [0.5, 0.0, 6.0]] [] [[7.0, 8.0]]`
	if err != nil || strings.TrimSpace(string(output)) != want {
		t.Errorf("got %s (%v), want %s", output, err, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encoded(f, example()))
	f.Add(encoded(f, &File{Kind: "model", Version: 1}))
	f.Fuzz(func(t *testing.T, content []byte) {
		file, err := Decode("m", content, "model", 2)
		if err != nil {
			return
		}
		again, err := Decode("m", encoded(t, file), "model", 2)
		if err != nil || difference(file, again) != "" {
			t.Errorf("an accepted file does not survive saving: %v", err)
		}
	})
}

// BenchmarkLoad reads a million weights and 300 kB of training sentences.
func BenchmarkLoad(b *testing.B) {
	path := filepath.Join(b.TempDir(), "m")
	err := Save(path, &File{
		Kind: "model", Version: 1,
		Metadata: map[string]string{"examples": strings.Repeat(`["turn off the hall lights","(turn_off hall:room)"],`, 6000)},
		Tensors:  []Tensor{{"weights", 1000, 1000, make([]float32, 1e6)}},
	})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := Load(path, "model", 1); err != nil {
			b.Fatal(err)
		}
	}
}
