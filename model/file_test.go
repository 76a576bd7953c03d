package model_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// goldenExamples is what the golden model was trained on.
func goldenExamples() []data.Example { return sample.TrainingSet()[:200] }

func goldenPath(t testing.TB) string {
	return testkit.Golden(t, "v1.safetensors", func(path string) error {
		m, _, err := train.Train(t.Context(), goldenExamples(), train.Options{Lexicon: sample.Names(), Hidden: 24, Members: 1, Epochs: 300, Precision: "f32"})
		if err != nil {
			return err
		}
		return m.Save(path)
	})
}

func loadGolden(t *testing.T) *model.Model {
	t.Helper()
	m, err := model.Load(goldenPath(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func TestGoldenModelOpensWhole(t *testing.T) {
	m := loadGolden(t)
	if score, err := m.Evaluate(t.Context(), goldenExamples(), model.Options{}); err != nil || score.Accuracy < 0.9 {
		t.Errorf("it has %v of its own examples right (%v)", score.Accuracy, err)
	}
	copied := filepath.Join(t.TempDir(), "copy")
	if err := m.Save(copied); err != nil {
		t.Fatal(err)
	}
	if again, err := model.Load(copied); err != nil || again.Hash() != m.Hash() {
		t.Errorf("saving it again changed it (%v)", err)
	}
}

func TestPythonOpensAModel(t *testing.T) {
	python := os.Getenv("PURPORT_PYTHON")
	if python == "" {
		t.Skip("needs PURPORT_PYTHON, an interpreter that has safetensors")
	}
	const script = `import json, sys, safetensors
with safetensors.safe_open(sys.argv[1], "np") as f:
    print(f.get_tensor("member.0.attention.weight").shape, json.loads(f.metadata()["settings"])["members"])`
	if output, err := exec.Command(python, "-c", script, goldenPath(t)).CombinedOutput(); err != nil || string(output) != "(48, 24) 1\n" {
		t.Errorf("got %s (%v)", output, err)
	}
}

// rewritten returns the golden model with a change, under a valid checksum.
func rewritten(t testing.TB, change func(*tensorfile.File)) (string, error) {
	f, err := tensorfile.Load(goldenPath(t), "model", 1)
	if err != nil {
		t.Fatal(err)
	}
	change(f)
	path := filepath.Join(t.TempDir(), "changed")
	return path, tensorfile.Save(path, f)
}

func TestUnfitFilesAreRefused(t *testing.T) {
	for want, change := range map[string]func(*tensorfile.File){
		"upgrade":      func(f *tensorfile.File) { f.Version = 99 },
		"tensor":       func(f *tensorfile.File) { f.Tensors = f.Tensors[1:] },
		"vocabularies": func(f *tensorfile.File) { f.Metadata["words"] = `["a"]` },
		"damaged":      func(f *tensorfile.File) { f.Metadata["settings"] = "{" },
	} {
		path, err := rewritten(t, change)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := model.Load(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got error %v", want, err)
		}
	}
}

// FuzzLoad gets past the checksum, which stops any accident, to the checks behind it.
func FuzzLoad(f *testing.F) {
	keys := []string{"settings", "words", "symbols", "pipeline", "examples"}
	for i := range keys {
		f.Add(uint8(i), uint16(30), uint8(2), "-1")
		f.Add(uint8(i), uint16(0), uint8(255), "null")
	}
	f.Fuzz(func(t *testing.T, key uint8, at uint16, length uint8, text string) {
		path, err := rewritten(t, func(file *tensorfile.File) {
			name := keys[int(key)%len(keys)]
			file.Metadata[name] = testkit.Splice(file.Metadata[name], int(at), int(length), text)
		})
		if err != nil {
			t.Skip(err)
		}
		m, err := model.Load(path)
		if err != nil {
			if !strings.Contains(err.Error(), path) {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		result, err := m.ParseWith("dim the hall lights to 30 percent", model.Options{Explain: true})
		if err == nil && !(result.Confidence >= 0 && result.Confidence <= 1) {
			t.Errorf("the confidence is %v", result.Confidence)
		}
	})
}

func TestASentenceParsesTheSameAloneAndAmongOthers(t *testing.T) {
	var sentences []string
	var want []model.Result
	for _, e := range goldenExamples()[:40] {
		result, err := loadGolden(t).Parse(e.Sentence)
		if err != nil {
			t.Fatal(err)
		}
		sentences, want = append(sentences, e.Sentence), append(want, result)
	}
	shared := loadGolden(t)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			var got []model.Result
			for result, err := range shared.ParseAll(t.Context(), slices.Values(sentences), model.Options{Threads: 3}) {
				if got = append(got, result); err != nil {
					t.Error(err)
				}
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
	group.Wait()
}

func TestAStreamAnswersBeforeItsNextSentenceArrives(t *testing.T) {
	answered := make(chan struct{})
	sentences := func(yield func(string) bool) {
		for yield("turn off the hall lights") {
			if _, more := <-answered; !more {
				return
			}
		}
	}
	count := 0
	for range loadGolden(t).ParseAll(t.Context(), sentences, model.Options{Threads: 2}) {
		if count++; count == 3 {
			break
		}
		answered <- struct{}{}
	}
	close(answered)
	if count != 3 {
		t.Errorf("got %d results", count)
	}
}

func TestAStreamEndsWithItsContextWhileItWaitsForASentence(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	silent := func(yield func(string) bool) {
		yield("turn off the hall lights")
		<-t.Context().Done()
	}
	var got []error
	for _, err := range loadGolden(t).ParseAll(ctx, silent, model.Options{}) {
		got = append(got, err)
		cancel()
	}
	if !slices.Equal(got, []error{nil, context.Canceled}) {
		t.Errorf("got the errors %v", got)
	}
}
