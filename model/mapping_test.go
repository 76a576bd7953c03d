package model_test

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/purport/purport/model"
)

func TestAMappedModelParsesAlikeAfterItsFileIsReplaced(t *testing.T) {
	goldens, path := version2Goldens(t), filepath.Join(t.TempDir(), "mapped")
	read := mustLoad(t, goldens[0])
	if err := read.Save(path); err != nil {
		t.Fatal(err)
	}
	mapped, err := model.LoadWith(path, model.LoadOptions{Map: true})
	if err != nil || mustLoad(t, goldens[1]).Save(path) != nil {
		t.Fatal(err)
	}
	for _, e := range laidExamples(2, 10) {
		runtime.GC()
		got, err := mapped.Parse(e.Sentence)
		if want, _ := read.Parse(e.Sentence); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	}
	if runtime.GOOS == "linux" && !isMapped(t, path) {
		t.Error("the file is not mapped")
	}
	if err := mapped.Save(path); err != nil || mustLoad(t, path).Hash() != read.Hash() {
		t.Errorf("saving it again changed it (%v)", err)
	}
	for deadline := time.Now().Add(time.Minute); runtime.GOOS == "linux" && isMapped(t, path); runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("the mapping outlives the model")
		}
	}
}

func isMapped(t *testing.T, path string) bool {
	mappings, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Contains(string(mappings), path)
}

func TestMappingRefusesWhatReadingDoes(t *testing.T) {
	content, err := os.ReadFile(version2Goldens(t)[0])
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	paths := []string{dir, filepath.Join(dir, "missing")}
	for name, damaged := range map[string][]byte{"empty": nil, "short": content[:5], "cut": content[:len(content)-1], "text": []byte("turn on the light\n")} {
		paths = append(paths, filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), damaged, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range paths {
		_, got := model.LoadWith(path, model.LoadOptions{Map: true})
		if _, want := model.Load(path); got == nil || want == nil || got.Error() != want.Error() {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
