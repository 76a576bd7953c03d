package tensorfile

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func exampleWithBytes() *File {
	f := example()
	f.Bytes = ByteTensors{{"odd", 1, 3, []int8{-128, 0, 127}}, {"no bytes", 0, 5, nil}, {"square", 2, 2, []int8{1, 2, 3, -4}}}
	return f
}

func TestBytesSurviveAndAreGuarded(t *testing.T) {
	want := exampleWithBytes()
	content := encoded(t, want)
	got, err := Decode("m", slices.Clone(content), want.Kind, want.Version)
	if err != nil || difference(want, got) != "" {
		t.Fatal(err, difference(want, got))
	}
	for i := range content {
		if _, err := Decode("m", content[:i], want.Kind, want.Version); err == nil {
			t.Fatalf("a file cut at %d was read", i)
		}
		damaged := slices.Clone(content)
		damaged[i] ^= 1 << (i % 8)
		if got, err := Decode("m", damaged, want.Kind, want.Version); err == nil && difference(want, got) != "" {
			t.Fatalf("a change of byte %d went unnoticed", i)
		}
	}
	for _, bad := range []ByteTensor{{"weights", 1, 1, []int8{1}}, {"short", 2, 2, []int8{1}}} {
		want.Bytes = ByteTensors{bad}
		if err := Encode(new(strings.Builder), want); err == nil || !strings.Contains(err.Error(), bad.Name) {
			t.Errorf("%s: got %v", bad.Name, err)
		}
	}
}

func TestPythonReadsBytes(t *testing.T) {
	python := os.Getenv("PURPORT_PYTHON")
	if python == "" {
		t.Skip("set PURPORT_PYTHON to an interpreter that has safetensors and numpy")
	}
	path := filepath.Join(t.TempDir(), "bytes.safetensors")
	if err := Save(path, exampleWithBytes()); err != nil {
		t.Fatal(err)
	}
	const script = `
import sys, safetensors
with safetensors.safe_open(sys.argv[1], "numpy") as f:
    print(*(f.get_tensor(k).tolist() for k in ("odd", "square", "bias")))`
	output, err := exec.CommandContext(t.Context(), python, "-c", script, path).CombinedOutput()
	if want := `[[-128, 0, 127]] [[1, 2], [3, -4]] [[7.0, 8.0]]`; err != nil || strings.TrimSpace(string(output)) != want {
		t.Errorf("got %s (%v), want %s", output, err, want)
	}
}
