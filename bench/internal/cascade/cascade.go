// Package cascade sends a stream of chat requests through a server that starts from tools
// alone and learns from its fallback.
package cascade

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/schema"
)

// Options says what to run.
type Options struct {
	// Data is the folder of the data sets. Those that it lacks are left out.
	Data  string
	Only  *regexp.Regexp
	Seeds int
	// Requests is the most in a stream.
	Requests int
	// Dev takes them from development files.
	Dev bool
	// Fallback is the base URL of a real one, and FallbackModel its model. Without it, a
	// stand-in returns the gold calls, in one run always and in another nine times in ten.
	Fallback, FallbackModel, FallbackKey string
	// Sweep's folder also gets the plot.
	Sweep sweep.Options
}

// A Stream is one run's requests, in order.
type Stream struct {
	Set      string    `json:"set"`
	Fallback string    `json:"fallback"`
	Requests []Request `json:"requests"`
	Lessons  int       `json:"lessons"` // at the end
}

// A Request is how one was answered.
type Request struct {
	Local   bool    `json:"local,omitempty"`
	Right   bool    `json:"right,omitempty"`
	Seconds float32 `json:"seconds"`
	// A real fallback is also asked by itself for what was answered here.
	FallbackRight   bool    `json:"fallback_right,omitempty"`
	FallbackSeconds float32 `json:"fallback_seconds,omitempty"`
}

// The kinds of fallback.
const gold, noisy, actual = "gold", "noisy", "real"

// Run completes the experiment. A shard of it has no report.
func Run(ctx context.Context, o Options) (*Report, error) {
	fallbacks := []string{gold, noisy}
	if o.Fallback != "" {
		fallbacks = []string{actual}
	}
	var runs []sweep.Run[Stream]
	for seed := 1; seed <= o.Seeds; seed++ {
		for _, set := range []string{"clinc150", "snips", "sgd"} {
			for _, fallback := range fallbacks {
				key := fmt.Sprintf("cascade %s %s seed %d", set, fallback, seed)
				if o.Only != nil && !o.Only.MatchString(key) {
					continue
				}
				t := trial{Options: o, set: set, fallback: fallback, seed: seed}
				digest, err := t.load()
				if errors.Is(err, fs.ErrNotExist) {
					continue
				} else if err != nil {
					return nil, err
				}
				runs = append(runs, sweep.Run[Stream]{Key: key, Settings: []any{o.Requests, o.Dev, o.FallbackModel, digest}, Do: t.do})
			}
		}
	}
	if len(runs) == 0 {
		return nil, errors.New("no run is chosen; widen --only, raise --seeds, or name the data sets' folder in --data")
	}
	streams, err := sweep.Complete(ctx, o.Sweep, runs)
	if err != nil || !o.Sweep.Shard.Whole() {
		return nil, err
	}
	report := &Report{streams}
	return report, report.plot(filepath.Join(o.Sweep.Dir, "cascade.png"))
}

// load reads the trial's sentences, shuffled, and its tools.
func (t *trial) load() (digest string, err error) {
	files := map[string][]string{"clinc150": {"train.tsv"}, "snips": {"train.jsonl"}, "sgd": {"train-20.jsonl", "dev.jsonl", "test.jsonl"}}[t.set]
	if t.Dev {
		files = []string{"dev" + filepath.Ext(files[0])}
	}
	for _, name := range files {
		split, err := dataset.Files{Train: dataset.File{Path: "assistant/" + t.set + "/" + name}}.Load(t.Data)
		if err != nil {
			return "", err
		}
		t.examples, digest = append(t.examples, split.Training...), digest+split.Digest
	}
	for i, e := range t.examples {
		if t.set == "clinc150" { // a label is a tool that takes nothing
			t.examples[i].Form = schema.Print([]calls.Call{{Name: e.Form, Arguments: map[string]any{}}})
		}
	}
	if t.set == "sgd" {
		t.tools, err = data.ReadTools(filepath.Join(t.Data, "assistant", "sgd", "tools.json"))
	} else if box, failure := calls.Learn(t.examples, nil, nil); failure != nil {
		return "", failure
	} else {
		t.tools = box.Definitions // their names and their arguments' are all that they have
	}
	random := rand.New(rand.NewPCG(uint64(t.seed), 0))
	random.Shuffle(len(t.examples), func(i, j int) { t.examples[i], t.examples[j] = t.examples[j], t.examples[i] })
	t.examples = slices.Clip(t.examples[:min(len(t.examples), t.Requests)])
	return digest, err
}
