package train

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purport/purport/attention"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/internal/testkit"
)

// fuse is a context that ends once it has been consulted some number of times,
// which stops training at a chosen step.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func interrupt(t *testing.T, examples []data.Example, o Options, after int) {
	t.Helper()
	ctx := &fuse{Context: t.Context()}
	ctx.left.Store(int64(after))
	if _, _, err := Train(ctx, examples, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("after %d steps: got error %v", after, err)
	}
}

func TestResumingEndsAtTheSameWeights(t *testing.T) {
	examples := toy(1, 90)
	for _, o := range []Options{{Preset: "paper", Pairs: new(10)}, {Members: 2, Dev: toy(3, 20)}} {
		o.Hidden, o.Epochs, o.Threads, o.Checkpoint = 16, 6, 1, filepath.Join(t.TempDir(), "checkpoint")
		unbroken, _ := mustTrain(t, examples, o)
		for _, after := range []int{0, 3, 5, 6, 14} {
			o.Resume = false
			interrupt(t, examples, o, after)
			o.Resume = true
			interrupt(t, examples, o, 7)
			if resumed, _ := mustTrain(t, examples, o); resumed.Hash() != unbroken.Hash() {
				t.Errorf("preset %q: stopping after %d steps changed the model", o.Preset, after)
			}
		}
	}
}

func TestTrainingGoesOnWithoutItsCheckpoints(t *testing.T) {
	defer func(every time.Duration) { checkpointEvery = every }(checkpointEvery)
	checkpointEvery = -1
	var warnings []string
	_, report := mustTrain(t, toy(1, 20), Options{
		Hidden: 8, Epochs: 3, Checkpoint: filepath.Join(t.TempDir(), "absent", "checkpoint"),
		Warn: func(warning string) { warnings = append(warnings, warning) },
	})
	if report.Epochs != 3 || len(warnings) != 1 || !strings.Contains(warnings[0], "goes on") {
		t.Errorf("got %d epochs and the warnings %q", report.Epochs, warnings)
	}
}

func TestReadyKnowsTheSizeOfTheFile(t *testing.T) {
	var told int64
	var refusal error
	o := Options{Hidden: 8, Epochs: 1, Dev: toy(3, 20), Ready: func(size int64) error { told = size; return refusal }}
	m, _ := mustTrain(t, toy(1, 20), o)
	path := filepath.Join(t.TempDir(), "model")
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(path); max(info.Size()-told, told-info.Size()) > 1000 {
		t.Errorf("it was told %d bytes, and the file has %d", told, info.Size())
	}
	refusal, o.Progress = errors.New("no room"), func(Progress) { t.Error("an epoch ran") }
	if _, _, err := Train(t.Context(), toy(1, 20), o); !errors.Is(err, refusal) {
		t.Errorf("got error %v", err)
	}
}

func TestALexiconTooLargeToSaveIsRefusedBeforeTheFirstEpoch(t *testing.T) {
	if testing.Short() {
		t.Skip("encodes 100 MB")
	}
	// JSON spells each & in six bytes, and in seven once that is inside the header.
	names := make([]data.Name, tensorfile.MaxHeaderSize/7/200)
	for i := range names {
		names[i] = data.Name{Phrase: "name" + strconv.Itoa(i), Constant: strings.Repeat("&", 200), Type: "thing"}
	}
	lexicon, err := data.NewLexicon(names...)
	if err != nil {
		t.Fatal(err)
	}
	o := Options{Hidden: 8, Epochs: 1, Lexicon: lexicon, Progress: func(Progress) { t.Error("an epoch ran") }}
	if _, _, err := Train(t.Context(), toy(1, 20), o); err == nil || !strings.Contains(err.Error(), "smaller lexicon") {
		t.Errorf("got error %v", err)
	}
}

func mustVectors(t testing.TB, text string) *data.Vectors {
	t.Helper()
	vectors, err := data.ParseVectors("vectors", strings.NewReader(text), data.VectorOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

const goldenStop = 395 // epochs

// goldenRun returns what the golden checkpoint's run was given. It sets every
// option that is part of an origin.
func goldenRun(t testing.TB) ([]data.Example, Options) {
	examples := sample.TrainingSet()
	return examples[:20], Options{
		Hidden: 8, Layers: 1, Batch: 20, Epochs: 400, Members: 1, Rate: 0.007, Pairs: new(0), Seed: 1, Precision: "f32", Threads: 1,
		Dev: examples[20:22], Lexicon: sample.Names(), Vectors: mustVectors(t, "the 1 -0.5\nlight 0.25 2\n"), Stem: "english", Unordered: []string{"and"},
	}
}

// goldenCheckpoint returns the path of a copy of the golden file, with a change.
func goldenCheckpoint(t testing.TB, change func(*tensorfile.File)) (string, error) {
	f, err := tensorfile.Load(testkit.Golden(t, "v1.checkpoint", func(path string) error {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		examples, o := goldenRun(t)
		o.Checkpoint, o.Progress = path, func(p Progress) {
			if p.Epoch == goldenStop {
				stop()
			}
		}
		if _, _, err := Train(ctx, examples, o); !errors.Is(err, context.Canceled) {
			return err
		}
		return nil
	}), checkpointKind, 1)
	if err != nil {
		t.Fatal(err)
	}
	change(f)
	path := filepath.Join(t.TempDir(), "checkpoint")
	return path, tensorfile.Save(path, f)
}

// resumingGolden returns the examples and options that resume goldenCheckpoint.
func resumingGolden(t *testing.T, change func(*tensorfile.File)) ([]data.Example, Options) {
	t.Helper()
	examples, o := goldenRun(t)
	path, err := goldenCheckpoint(t, change)
	if err != nil {
		t.Fatal(err)
	}
	o.Checkpoint, o.Resume = path, true
	return examples, o
}

func unchanged(*tensorfile.File) {}

func TestGoldenCheckpointResumes(t *testing.T) {
	var losses []float64
	examples, o := resumingGolden(t, unchanged)
	o.Progress = func(p Progress) { losses = append(losses, p.Loss) }
	mustTrain(t, examples, o)
	_, fresh := goldenRun(t)
	fresh.Epochs = 1
	if _, untrained := mustTrain(t, examples, fresh); len(losses) != o.Epochs-goldenStop || losses[0] > 0.7*untrained.Loss {
		t.Errorf("resumed with the losses %v, against %v untrained", losses, untrained.Loss)
	}
}

// The changes stand for a release that learned another pipeline and other words.
func TestResumingKeepsTheStoredPipelineAndVocabularies(t *testing.T) {
	examples, o := resumingGolden(t, func(f *tensorfile.File) {
		f.Metadata["words"] = strings.Replace(f.Metadata["words"], `"turn"`, `"Turn"`, 1)
		f.Metadata["symbols"] = strings.Replace(f.Metadata["symbols"], `"lights"`, `"lamps"`, 1)
		f.Metadata["pipeline"] = strings.Replace(f.Metadata["pipeline"], `"unordered":["and"]`, `"unordered":["both"]`, 1)
	})
	m, _ := mustTrain(t, examples, o)
	c := parser.Of(m).Contents()
	words, symbols := c.Words.Tokens(), c.Symbols.Tokens()
	if !slices.Contains(words, "Turn") || slices.Contains(words, "turn") || !slices.Contains(symbols, "lamps") || !slices.Equal(c.Pipeline.Unordered, []string{"both"}) {
		t.Errorf("the model has the words %q, the symbols %q and the unordered operators %q", words, symbols, c.Pipeline.Unordered)
	}
}

func TestResumingWithNamesEndsAtTheSameModel(t *testing.T) {
	examples, o := goldenRun(t)
	o.Epochs, o.Checkpoint = 3, filepath.Join(t.TempDir(), "checkpoint")
	unbroken, _ := mustTrain(t, examples, o)
	interrupt(t, examples, o, 4)
	// Neither is a change: the precision is the checkpoint's, and no example has zebras.
	o.Resume, o.Precision, o.Vectors = true, "", mustVectors(t, "zebra 1 1\nlight 0.25 2\nthe 1 -0.5\n")
	if resumed, _ := mustTrain(t, examples, o); resumed.Hash() != unbroken.Hash() {
		t.Error("stopping changed the model")
	}
}

type renamed struct{ attention.Dot }

func (renamed) Name() string { return "renamed" }

func TestResumingAnotherRunNamesTheDifference(t *testing.T) {
	examples, same := resumingGolden(t, unchanged)
	for want, change := range map[string]func(*Options){
		"(attention)":        func(o *Options) { o.Attention = renamed{} },
		"(no-induced-names)": func(o *Options) { o.NoInducedNames = true },
		"(dev)":              func(o *Options) { o.Dev = nil },
		"(lexicon)":          func(o *Options) { o.Lexicon, _ = data.NewLexicon(o.Lexicon.Names()[1:]...) },
		"(pairs, seed)":      func(o *Options) { o.Pairs, o.Seed = nil, 2 },
		"(vectors)":          func(o *Options) { o.Vectors = mustVectors(t, "the 1 -0.5\nlight 0.25 3\n") },
		"(epochs, vectors)":  func(o *Options) { o.Vectors, o.Epochs = nil, 500 },
	} {
		o := same
		change(&o)
		if _, _, err := Train(t.Context(), examples, o); err == nil || !strings.Contains(err.Error(), "other data or settings "+want) {
			t.Errorf("%s: got error %v", want, err)
		}
	}
	if _, _, err := Train(t.Context(), examples[1:], same); err == nil || !strings.Contains(err.Error(), "(examples)") {
		t.Errorf("other examples: got error %v", err)
	}
}

func TestUnfitCheckpointsAreRefused(t *testing.T) {
	inState := func(old, replacement string) func(*tensorfile.File) {
		return func(f *tensorfile.File) {
			f.Metadata["state"] = strings.Replace(f.Metadata["state"], old, replacement, 1)
		}
	}
	for want, change := range map[string]func(*tensorfile.File){
		"upgrade":      func(f *tensorfile.File) { f.Version = 99 },
		"tensor":       func(f *tensorfile.File) { f.Tensors = slices.Delete(f.Tensors, 1, 2) },
		"vocabularies": func(f *tensorfile.File) { f.Metadata["words"] = `["a"]` },
		"counts":       inState(`"epoch":`, `"epoch":-`),
		"recipe":       inState(`"dropout":0`, `"dropout":1`),
		"batch size":   inState(`"batch":20`, `"batch":0`),
	} {
		examples, o := resumingGolden(t, change)
		if _, _, err := Train(t.Context(), examples, o); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), o.Checkpoint) {
			t.Errorf("%s: got error %v", want, err)
		}
	}
}

// FuzzResume gets past the checksum to the checks behind it, and trains one batch.
func FuzzResume(f *testing.F) {
	keys := []string{"state", "settings", "words", "symbols", "pipeline"}
	for i := range keys {
		f.Add(uint8(i), uint16(30), uint8(2), "-1")
		f.Add(uint8(i), uint16(0), uint8(0), " ")
	}
	examples, o := goldenRun(f)
	f.Fuzz(func(t *testing.T, key uint8, at uint16, length uint8, text string) {
		path, err := goldenCheckpoint(t, func(file *tensorfile.File) {
			name := keys[int(key)%len(keys)]
			file.Metadata[name] = testkit.Splice(file.Metadata[name], int(at), int(length), text)
		})
		if err != nil {
			t.Skip(err)
		}
		ctx := &fuse{Context: t.Context()}
		ctx.left.Store(1)
		o.Checkpoint, o.Resume = path, true
		if _, _, err := Train(ctx, examples, o); err != nil && strings.Contains(err.Error(), "\n") {
			t.Errorf("the error is no message of one line: %v", err)
		}
	})
}
