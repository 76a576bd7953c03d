package model_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/internal/transformer/transformertest"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

func laidExamples(seed uint64, n int) (examples []data.Example) {
	sentences, forms := testkit.Errands(seed, n)
	for i := range sentences {
		examples = append(examples, data.Example{Sentence: sentences[i], Form: forms[i]})
	}
	return examples
}

// version2Goldens has a model with a random encoder, a memory and a network, and two
// that remember only spellings: without the whole solve's coefficients, and with them.
func version2Goldens(t testing.TB) []string {
	golden := func(name string, options func() train.Options) string {
		return testkit.Golden(t, name, func(path string) error {
			m, _, err := train.Train(t.Context(), laidExamples(1, 40), options())
			if err != nil {
				return err
			}
			return m.Save(path)
		})
	}
	spellings := func() train.Options {
		return train.Options{Decoder: "memory", OffTopic: []string{"how are you", "sing a song"}}
	}
	return []string{
		golden("v2.safetensors", func() train.Options {
			return train.Options{Encoder: transformertest.Folder(t, "bert"), Hidden: 12, Members: 1, Epochs: 200, Precision: "f32"}
		}),
		golden("v2-spellings.safetensors", spellings), golden("v2-solved.safetensors", spellings),
	}
}

func mustLoad(t *testing.T, path string) *model.Model {
	t.Helper()
	m, err := model.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func TestGoldenModelsOfVersion2OpenWhole(t *testing.T) {
	for _, path := range version2Goldens(t) {
		m := mustLoad(t, path)
		if score, err := m.Evaluate(t.Context(), laidExamples(2, 50), model.Options{}); err != nil || score.Accuracy < 0.9 {
			t.Errorf("%s has %v of new examples right (%v)", path, score.Accuracy, err)
		}
		copied := filepath.Join(t.TempDir(), "copy")
		if err := m.Save(copied); err != nil {
			t.Fatal(err)
		}
		if mustLoad(t, copied).Hash() != m.Hash() {
			t.Errorf("saving %s again changed it", path)
		}
	}
}

func TestAMemoryShowsTheExamplesThatDecided(t *testing.T) {
	example := laidExamples(1, 40)[7]
	for _, path := range version2Goldens(t) {
		result, err := mustLoad(t, path).ParseWith(example.Sentence, model.Options{Explain: true})
		if e := result.Explanation; err != nil || !e.Decided || e.Nearest[0].Sentence != example.Sentence || e.Nearest[0].Similarity < 0.99 {
			t.Errorf("%s: got %+v (%v)", path, e, err)
		}
	}
}

func TestAMemoryDoubtsAnotherTopic(t *testing.T) {
	m := mustLoad(t, version2Goldens(t)[1])
	familiar, _ := m.Parse("remind me to wash soap soon")
	if strange, _ := m.Parse("how high is everest"); familiar.Confidence < 0.8 || strange.Confidence > 0.4 {
		t.Errorf("the confidences are %v and, off topic, %v", familiar.Confidence, strange.Confidence)
	}
}

func TestAModelLendsItsEncoder(t *testing.T) {
	paths := version2Goldens(t)
	e, err := mustLoad(t, paths[0]).Embedder(encoder.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	if vectors, err := e.Embed(t.Context(), "on", "off"); err != nil || len(vectors[0]) != transformertest.Hidden || slices.Equal(vectors[0], vectors[1]) {
		t.Errorf("got %v (%v)", vectors, err)
	}
	if _, err := mustLoad(t, paths[1]).Embedder(encoder.Options{}); err == nil || !strings.Contains(err.Error(), "--encoder") {
		t.Errorf("without an encoder, got error %v", err)
	}
}

// loadChanged loads a golden file with a change under a valid checksum, and uses it.
func loadChanged(t *testing.T, golden string, change func(*tensorfile.File)) error {
	f, err := tensorfile.Load(golden, "model", 2)
	if err != nil {
		t.Fatal(err)
	}
	change(f)
	path := filepath.Join(t.TempDir(), "changed")
	if err := tensorfile.Save(path, f); err != nil {
		t.Skip(err)
	}
	m, err := model.Load(path)
	if err != nil {
		if !strings.Contains(err.Error(), path) {
			t.Errorf("the error names no file: %v", err)
		}
		return err
	}
	defer m.Close()
	result, err := m.ParseWith("call the boss of zoe soon", model.Options{Explain: true, NBest: 2})
	if err == nil && !(result.Confidence >= 0 && result.Confidence <= 1) {
		t.Errorf("the confidence is %v", result.Confidence)
	}
	return nil
}

func TestAModelThatLacksAnyMatrixOfBytesIsRefused(t *testing.T) {
	for _, golden := range version2Goldens(t) {
		for i, count := 0, 1; i < count; i++ {
			var name string
			if loadChanged(t, golden, func(f *tensorfile.File) {
				count, name = len(f.Bytes), f.Bytes[i].Name
				f.Bytes = slices.Delete(f.Bytes, i, i+1)
			}) == nil {
				t.Errorf("%s opens without %s", golden, name)
			}
		}
	}
}

func FuzzLoadVersion2(f *testing.F) {
	for key := range uint8(10) {
		for _, text := range []string{"-1", "0", "99", "null"} {
			f.Add(key%2 == 0, key, uint16(30+3*len(text)), uint8(1), text)
		}
	}
	goldens := version2Goldens(f)
	f.Fuzz(func(t *testing.T, spellings bool, key uint8, at uint16, length uint8, text string) {
		golden := goldens[0]
		if spellings {
			golden = goldens[1]
		}
		_ = loadChanged(t, golden, func(file *tensorfile.File) { // a refusal is as good
			keys := slices.Sorted(maps.Keys(file.Metadata))
			name := keys[int(key)%len(keys)]
			file.Metadata[name] = testkit.Splice(file.Metadata[name], int(at), int(length), text)
		})
	})
}
