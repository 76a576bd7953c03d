// Package accuracy trains and scores the paper's four models and the presets on
// GEO, ATIS and JOBS, over seeds and folds.
package accuracy

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/training/recipe"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// Options says which runs to do.
type Options struct {
	Data string // the folder of the data sets
	// Vectors is a stock GloVe file for the preset "best". Without it, that preset
	// uses the stemmed vectors in Data, or is left out.
	Vectors string
	// Only, if set, keeps the runs whose key it matches, such as "geo test tree 2"
	// or "jobs folds default 10".
	Only *regexp.Regexp
	// Quick does a few short runs on GEO, to try the machinery.
	Quick bool
	// Device is "cpu" or "cuda". On a card, each of the sweep's workers has a stream.
	Device string
	Sweep  sweep.Options
	Log    func(format string, args ...any)
}

// A Result is one run's.
type Result struct {
	Set      string `json:"set"`
	Protocol string `json:"protocol"`
	System   string `json:"system"`
	Number   int    `json:"number"` // of the seed or fold
	// Right has a 1 for each example that was parsed rightly, and Unseen for each
	// whose line is not in the training set.
	Right   string  `json:"right"`
	Unseen  string  `json:"unseen"`
	Seconds float64 `json:"seconds"` // of training, on one thread
}

// Run does the runs that have no saved result. Under a shard it returns no report.
func Run(ctx context.Context, o Options) (*Report, error) {
	runs, err := o.plan()
	if err != nil {
		return nil, err
	}
	answerRuns, err := o.planAnswers()
	if err != nil {
		return nil, err
	}
	if len(runs)+len(answerRuns) == 0 {
		return nil, fmt.Errorf("there is nothing to run; check --only, or fill %s with `purport data fetch geo`", o.Data)
	}
	results, err := sweep.Complete(ctx, o.Sweep, runs)
	if err != nil {
		return nil, err
	}
	answers, err := sweep.Complete(ctx, o.Sweep, answerRuns)
	if err != nil || !o.Sweep.Shard.Whole() {
		return nil, err
	}
	return &Report{Results: results, Answers: answers}, nil
}

func (o Options) plan() (runs []sweep.Run[Result], err error) {
	vectors, err := findVectors(o)
	if err != nil {
		return nil, err
	}
	for _, name := range sets {
		set, err := readSet(o.Data, name)
		if err != nil {
			return nil, err
		}
		if set == nil {
			o.Log("skipping %s, which is not in %s; `purport data fetch %s` gets it", name, o.Data, name)
			continue
		}
		for _, p := range protocols {
			for _, s := range p.systems {
				for number := 1; number <= p.count(set, s); number++ {
					r := run{Result{Set: name, Protocol: p.name, System: s.name, Number: number}, s, p.split(set, number), vectors, o.Quick, o.Device}
					if o.wants(r) {
						runs = append(runs, r.forSweep(set.digest))
					}
				}
			}
		}
	}
	return runs, nil
}

func (o Options) wants(r run) bool {
	switch {
	case r.system.vectors && r.vectors == nil:
		return false
	case o.Quick && (r.Set != "geo" || r.Protocol != "test" || r.Number > 2 || r.system.options.Preset != "paper"):
		return false
	}
	return o.Only == nil || o.Only.MatchString(r.key())
}

type run struct {
	Result
	system  system
	split   split
	vectors *vectorFile
	quick   bool
	device  string
}

func (r run) key() string { return fmt.Sprint(r.Set, " ", r.Protocol, " ", r.System, " ", r.Number) }

func (r run) options() train.Options {
	o := r.system.options
	o.Seed, o.Threads, o.Device = uint64(r.Number), 1, r.device
	if o.Preset == "paper" {
		o.Dev = r.split.dev // its rate never falls far, so its last epoch is a matter of luck
	}
	if r.quick {
		o.Hidden, o.Epochs = 32, 12
	}
	return o
}

func (r run) forSweep(digest string) sweep.Run[Result] {
	// The recipe is among the settings, so that a changed preset runs again.
	o := r.options()
	planned, _ := recipe.New(o.Preset, recipe.Data{Examples: len(r.split.train)}, o.Decoder == "tree")
	settings := []any{digest, r.quick, planned}
	if o.Dev != nil {
		settings = append(settings, "best epoch")
	}
	if r.system.vectors {
		settings = append(settings, r.vectors.digest)
	}
	if r.device == "cuda" {
		settings = append(settings, r.device) // it rounds differently
	}
	return sweep.Run[Result]{Key: r.key(), Settings: settings, Do: r.do}
}

func (r run) do(ctx context.Context) (_ Result, err error) {
	o := r.options()
	if r.system.vectors {
		if o.Vectors, err = r.vectors.read(); err != nil {
			return Result{}, err
		}
	}
	began := time.Now()
	m, _, err := train.Train(ctx, r.split.train, o)
	if err != nil {
		return Result{}, err
	}
	defer m.Close()
	r.Seconds = time.Since(began).Seconds()
	score, err := m.Evaluate(ctx, r.split.test, model.Options{Threads: 1})
	if err != nil {
		return Result{}, err
	}
	seen := map[[2]string]bool{}
	line := func(e data.Example) [2]string { return [2]string{e.Sentence, e.Form} }
	for _, e := range r.split.train {
		seen[line(e)] = true
	}
	digit := map[bool]string{false: "0", true: "1"}
	for i, e := range r.split.test {
		r.Right += digit[score.Outcomes[i].Correct]
		r.Unseen += digit[!seen[line(e)]]
	}
	return r.Result, nil
}
