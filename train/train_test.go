package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

// toy returns a task that must be learned: three or so colours become their
// initials, nested from the last to the first.
func toy(seed uint64, n int) []data.Example {
	random := rand.New(rand.NewPCG(seed, 0))
	examples := make([]data.Example, n)
	for i := range examples {
		words, form := []string{[]string{"paint", "draw"}[random.IntN(2)]}, "end"
		for range 2 + random.IntN(2) {
			color := []string{"red", "green", "blue", "white", "pink"}[random.IntN(5)]
			words, form = append(words, color), fmt.Sprintf("(%c %s)", color[0], form)
		}
		examples[i] = data.Example{Sentence: strings.Join(words, " "), Form: form}
	}
	return examples
}

func mustTrain(t *testing.T, examples []data.Example, o Options) (*model.Model, Report) {
	t.Helper()
	m, report, err := Train(t.Context(), examples, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m, report
}

func accuracy(t *testing.T, m *model.Model, examples []data.Example) float64 {
	t.Helper()
	score, err := m.Evaluate(t.Context(), examples, model.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	return score.Accuracy
}

func TestEveryKindOfModelLearnsTheToyTask(t *testing.T) {
	for name, o := range map[string]Options{
		"paper":            {Preset: "paper", Epochs: 50, Rate: 0.01},
		"paper tree":       {Preset: "paper", Epochs: 50, Rate: 0.01, Decoder: "tree", Precision: "f32"},
		"default":          {Epochs: 50},
		"default two deep": {Epochs: 50, Decoder: "tree", Layers: 2, Members: 1},
	} {
		t.Run(name, func(t *testing.T) {
			o.Hidden, o.Threads = 32, 1
			if o.Preset == "paper" {
				o.Recipe = map[string]any{"dropout": 0.1}
			}
			m, _, err := Train(t.Context(), toy(1, 300), o)
			if err != nil {
				t.Fatal(err)
			}
			if got := accuracy(t, m, toy(2, 100)); got < 0.85 {
				t.Errorf("accuracy is %v", got)
			}
		})
	}
}

func TestTheSeedAloneDecidesTheFile(t *testing.T) {
	file := func(seed uint64, threads int) string {
		m, _ := mustTrain(t, toy(1, 100), Options{Hidden: 40, Epochs: 2, Seed: seed, Threads: threads, Members: 1})
		path := filepath.Join(t.TempDir(), "model")
		if err := m.Save(path); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(path)
		return string(content)
	}
	if first := file(1, 1); first != file(1, 1) || first != file(1, 2) || first == file(2, 1) {
		t.Error("files differ with the same seed, or agree with another")
	}
}

func TestTheBestEpochIsKept(t *testing.T) {
	// The development set wants whatever the model says after a few epochs.
	o := Options{Preset: "paper", Hidden: 32, Epochs: 8, Threads: 1}
	early, _ := mustTrain(t, toy(1, 200), o)
	o.Dev, o.Epochs = toy(2, 50), 30
	for i := range o.Dev {
		result, _ := early.Parse(o.Dev[i].Sentence)
		o.Dev[i].Form = result.Form
	}
	var seen []float64
	o.Progress = func(p Progress) { seen = append(seen, *p.DevAccuracy) }
	m, report := mustTrain(t, toy(1, 200), o)
	if seen[len(seen)-1] == 1 || seen[report.BestEpoch-1] != 1 || accuracy(t, m, o.Dev) != 1 {
		t.Errorf("kept epoch %d of %v", report.BestEpoch, seen)
	}
}

func TestDivergenceSavesNothing(t *testing.T) {
	checkpoint := filepath.Join(t.TempDir(), "checkpoint")
	_, _, err := Train(t.Context(), toy(1, 90), Options{Hidden: 16, Rate: 1e37, Threads: 1, Checkpoint: checkpoint})
	if _, statErr := os.Stat(checkpoint); err == nil || !strings.Contains(err.Error(), "NaN") || statErr == nil {
		t.Errorf("got error %v, and for the checkpoint %v", err, statErr)
	}
}

func TestVectorsStartTheirWords(t *testing.T) {
	vectors := mustVectors(t, "red 3 -4\nteal 1 1\n")
	start := func(preset string, vectors *data.Vectors) []float32 {
		m, _ := mustTrain(t, toy(1, 20), Options{Preset: preset, Hidden: 8, Epochs: 1, Rate: 1e-9, Threads: 1, Vectors: vectors})
		c := parser.Of(m).Contents()
		return c.Members[0].Find("encoder.embedding").Data[int(c.Words.ID("red"))*c.Architecture.Embedding:][:3]
	}
	// The vector's root mean square becomes 0.25. The rest of the row stays random.
	x, y := float32(0.25*3/math.Sqrt(12.5)), float32(0.25*-4/math.Sqrt(12.5))
	paper, standard := start("paper", nil), start("default", nil)
	for preset, want := range map[string][]float32{
		"paper":   {x, y, paper[2]},
		"default": {0.7 * (x + standard[0]), 0.7 * (y + standard[1]), standard[2]},
	} {
		if diff := cmp.Diff(want, start(preset, vectors), cmpopts.EquateApprox(0, 1e-5)); diff != "" {
			t.Errorf("%s: %s", preset, diff)
		}
	}
}

func TestVectorsOfOtherWordsDrawAWarning(t *testing.T) {
	for text, want := range map[string]int{"red 1 1\n": 0, "rot 1 1\n": 1} {
		var warnings []string
		mustTrain(t, toy(1, 5), Options{Hidden: 4, Epochs: 1, Threads: 1, Vectors: mustVectors(t, text), Warn: func(w string) { warnings = append(warnings, w) }})
		if len(warnings) != want {
			t.Errorf("%q: got the warnings %q", text, warnings)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, o := range map[string]Options{
		"preset": {Preset: "x"}, "decoder": {Decoder: "x"}, "precision": {Precision: "x"}, "device": {Device: "x"},
		"hidden": {Hidden: 1 << 20}, "layers": {Layers: -1}, "batch": {Batch: -1}, "epochs": {Epochs: -1},
		"pairs": {Pairs: new(-1)}, "members": {Members: 1000}, "rate": {Rate: -1}, "Checkpoint": {Resume: true},
	} {
		if _, _, err := Train(t.Context(), toy(1, 5), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v", want, err)
		}
	}
	if _, _, err := Train(t.Context(), nil, Options{}); err == nil {
		t.Error("trained on nothing")
	}
}

func TestABatchThatWouldFillTheMemoryIsRefusedAtOnce(t *testing.T) {
	_, _, err := Train(t.Context(), toy(1, 4096), Options{Batch: 4096, Hidden: 512, Members: 8, Epochs: 1, Decoder: "seq"})
	if err == nil || !strings.Contains(err.Error(), "lower --batch") {
		t.Errorf("got %v", err)
	}
}

func TestRecipeSettingsAreChecked(t *testing.T) {
	for _, settings := range []map[string]any{{"droput": 0.1}, {"dropout": 1}, {"beam": 0}, {"lexical": "no"}} {
		if err := (Options{Recipe: settings}).Check(); err == nil || !strings.Contains(err.Error(), "recipe") {
			t.Errorf("%v: got %v", settings, err)
		}
	}
}
