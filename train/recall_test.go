package train

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/internal/transformer/transformertest"
	"github.com/purport/purport/model"
)

func errands(seed uint64, n int) (examples []data.Example) {
	sentences, forms := testkit.Errands(seed, n)
	for i := range sentences {
		examples = append(examples, data.Example{Sentence: sentences[i], Form: forms[i]})
	}
	return examples
}

// intents has the errands' first words as their labels.
func intents(seed uint64, n int) []data.Example {
	examples := errands(seed, n)
	for i, e := range examples {
		examples[i].Form = map[byte]string{'r': "set reminder", 'a': "send question", 'c': "phone someone"}[e.Sentence[0]]
	}
	return examples
}

func TestTheDataChoosesTheDecoder(t *testing.T) {
	encoder, short := transformertest.Folder(t, "bert"), map[string]any{"epochs": 1, "hidden": 8, "embedding": 8}
	wrapped := errands(1, 40)
	for i := range wrapped {
		wrapped[i].Form = "[lambda x [and [wanted x ] " + wrapped[i].Form + " ] ]"
	}
	for name, c := range map[string]struct {
		examples []data.Example
		options  Options
		want     string
		tunes    bool
	}{
		"labels":                       {intents(1, 40), Options{}, "both", false},
		"labels, encoder":              {intents(1, 40), Options{Encoder: encoder}, "memory", false},
		"labels, encoder, best":        {intents(1, 40), Options{Encoder: encoder, Preset: "best"}, "memory", true},
		"labels, a network's flag":     {intents(1, 40), Options{Encoder: encoder, Members: 1}, "both", false},
		"laid":                         {errands(1, 40), Options{}, "seq", false},
		"laid, encoder":                {errands(1, 40), Options{Encoder: encoder}, "memory", true},
		"laid, encoder, tree":          {errands(1, 40), Options{Encoder: encoder, Decoder: "tree"}, "tree", false},
		"in order, but in long frames": {wrapped, Options{Encoder: encoder}, "seq", false},
		"free, encoder":                {toy(1, 40), Options{Encoder: encoder}, "seq", false},
	} {
		tuned := false
		c.options.Recipe, c.options.Progress = short, func(p Progress) { tuned = tuned || p.Tuning }
		if _, report := mustTrain(t, c.examples, c.options); report.Decoder != c.want || tuned != c.tunes {
			t.Errorf("%s: the decoder is %s, and tuned is %v", name, report.Decoder, tuned)
		}
	}
}

func TestEveryDecoderLearnsOverEveryEncoderAndSurvivesItsFile(t *testing.T) {
	bert, mpnet := transformertest.Folder(t, "bert"), transformertest.Folder(t, "mpnet")
	for name, c := range map[string]struct {
		task    func(uint64, int) []data.Example
		options Options
	}{
		"labels by spelling": {intents, Options{Decoder: "memory"}},
		"labels":             {intents, Options{Encoder: mpnet}},
		"laid by spelling":   {errands, Options{Decoder: "memory"}},
		"laid":               {errands, Options{Encoder: bert}},
		"laid, both":         {errands, Options{Encoder: mpnet, Hidden: 32, Epochs: 10, Members: 1}},
		"pointer":            {errands, Options{Encoder: bert, Decoder: "seq", Hidden: 32, Epochs: 40, Members: 1}},
		"tree with pairs":    {toy, Options{Encoder: bert, Decoder: "tree", Pairs: new(20), Hidden: 32, Epochs: 80, Members: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			c.options.Threads = 1
			m, _ := mustTrain(t, c.task(1, 200), c.options)
			test := c.task(2, 50)
			if got := accuracy(t, m, test); got < 0.85 {
				t.Errorf("accuracy is %v", got)
			}
			path := filepath.Join(t.TempDir(), "model")
			if err := m.Save(path); err != nil {
				t.Fatal(err)
			}
			loaded, err := model.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			defer loaded.Close()
			for _, sentence := range []string{test[0].Sentence, "?", "zebra", strings.Repeat("remind été ", 90)} {
				want, wantErr := m.ParseWith(sentence, model.Options{Explain: true, NBest: 3})
				got, err := loaded.ParseWith(sentence, model.Options{Explain: true, NBest: 3})
				if err := errors.Join(err, wantErr); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%q: got %+v, want %+v (%v)", sentence, got, want, err)
				}
			}
		})
	}
}

func TestTuningLowersItsLossAndRepeats(t *testing.T) {
	var losses []float64
	o := Options{Encoder: transformertest.Folder(t, "bert"), Threads: 1, Recipe: map[string]any{"tune_rate": 0.003, "tune_layers": 2}}
	o.Progress = func(p Progress) { losses = append(losses, p.Loss) }
	first, _ := mustTrain(t, errands(1, 60), o)
	if len(losses) != 10 || losses[9] > 0.7*losses[0] {
		t.Errorf("the losses are %v", losses)
	}
	o.Threads = 2
	if second, _ := mustTrain(t, errands(1, 60), o); second.Hash() != first.Hash() {
		t.Error("the number of threads changed the model")
	}
}

func TestAMemoryOfOneExampleAnswers(t *testing.T) {
	for _, encoder := range []string{"", transformertest.Folder(t, "bert")} {
		for _, examples := range [][]data.Example{intents(1, 1), errands(1, 1), toy(1, 1)} {
			if m, _ := mustTrain(t, examples, Options{Encoder: encoder, Decoder: "memory"}); accuracy(t, m, examples) != 1 {
				t.Errorf("it forgot %v", examples)
			}
		}
	}
}

// version2Run has a tuned encoder, a memory and a network. The encoder's folder is
// needed only to start it.
func version2Run(checkpoint string) ([]data.Example, Options) {
	return errands(1, 12), Options{
		Encoder: "./tiny", Decoder: "both", Hidden: 8, Epochs: 20, Members: 1, Precision: "f32", Threads: 1, Checkpoint: checkpoint,
	}
}

func startVersion2Run(t *testing.T, checkpoint string, stopAt int) {
	t.Helper()
	examples, o := version2Run(checkpoint)
	t.Run("start", func(t *testing.T) {
		t.Chdir(t.TempDir())
		if err := os.CopyFS(o.Encoder, os.DirFS(transformertest.Folder(t, "bert"))); err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		o.Progress = func(p Progress) {
			if !p.Tuning && p.Epoch == stopAt {
				stop()
			}
		}
		if _, _, err := Train(ctx, examples, o); !errors.Is(err, context.Canceled) {
			t.Fatalf("got error %v", err)
		}
	})
}

func TestResumingNeedsNoEncoderAndEndsAtTheSameModel(t *testing.T) {
	var hashes []string
	for _, stopAt := range []int{2, 17} {
		examples, o := version2Run(filepath.Join(t.TempDir(), "checkpoint"))
		startVersion2Run(t, o.Checkpoint, stopAt)
		o.Resume = true
		m, _ := mustTrain(t, examples, o)
		hashes = append(hashes, m.Hash())
	}
	if hashes[0] != hashes[1] {
		t.Error("where it stopped changed the model")
	}
}

func TestGoldenCheckpointOfVersion2Resumes(t *testing.T) {
	golden := testkit.Golden(t, "v2.checkpoint", func(path string) error {
		path, err := filepath.Abs(path)
		startVersion2Run(t, path, 15)
		return err
	})
	if f, err := tensorfile.Load(golden, checkpointKind, checkpointVersion); err != nil || f.Version != 2 {
		t.Fatalf("it is not of version 2 (%v)", err)
	}
	examples, o := version2Run(golden)
	o.Resume = true
	if m, report := mustTrain(t, examples, o); report.Decoder != "both" || accuracy(t, m, examples) != 1 {
		t.Errorf("got %+v", report)
	}
}
