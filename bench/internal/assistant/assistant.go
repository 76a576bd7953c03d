// Package assistant measures encoders and presets on what builders of assistants
// have: a few examples for each meaning, and real people's wording.
package assistant

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"github.com/purport/purport/bench/internal/sweep"
)

// Options says what to run.
type Options struct {
	// Data is the folder of the data sets. Those that it lacks are left out.
	Data string
	// Only, if set, keeps the runs whose key it matches.
	Only  *regexp.Regexp
	Seeds int
	// Dev scores development files, or fifths of the training file, instead of test files.
	Dev bool
	// Encoders is nil for lstm and minilm, with multilingual where a row has other languages.
	Encoders, Presets []string
	// Epochs, if set, replaces the presets'.
	Epochs int
	// Program is the path of purport.
	Program string
	// Python has scikit-learn and sentence-transformers. Without it the peers are left out.
	Python string
	Sweep  sweep.Options

	peer fs.FS // its Python files
}

// A system is a column of the table: an encoder with a preset, or a peer, which has none.
type system struct{ name, preset string }

func (s system) isPeer() bool { return s.preset == "" }

func (s system) String() string {
	if s.isPeer() {
		return s.name
	}
	return s.name + " " + s.preset
}

func (o Options) systems(r row) (systems []system) {
	encoders := o.Encoders
	if encoders == nil {
		if encoders = []string{"lstm", "minilm"}; r.languages != nil {
			encoders = append(encoders, "multilingual")
		}
	}
	for _, encoder := range encoders {
		for _, preset := range o.Presets {
			systems = append(systems, system{encoder, preset})
		}
	}
	if r.labels && o.Python != "" {
		systems = append(systems, system{name: "svm"}, system{name: "logistic"})
	}
	return systems
}

// Run completes the experiment. A shard of it has no report.
func Run(ctx context.Context, o Options, peer fs.FS) (*Report, error) {
	o.peer = peer
	var trials []trial
	var missing []string
	for _, r := range allRows() {
		switch planned, err := o.plan(r); {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, r.name)
		case err != nil:
			return nil, err
		default:
			trials = append(trials, planned...)
		}
	}
	if len(trials) == 0 && missing != nil {
		return nil, fmt.Errorf("%s has none of the data sets; run 'purport data fetch', or name their folder in --data", o.Data)
	} else if len(trials) == 0 {
		return nil, errors.New("no run is chosen; widen --only or raise --seeds")
	}
	// Seed by seed, so that a sweep that is cut short has covered every row.
	slices.SortStableFunc(trials, func(a, b trial) int { return a.seed - b.seed })
	runs := make([]sweep.Run[outcome], len(trials))
	for i, t := range trials {
		settings, err := t.settings(o)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.key(), err)
		}
		runs[i] = sweep.Run[outcome]{Key: t.key(), Settings: settings, Do: func(ctx context.Context) (outcome, error) { return t.do(ctx, o) }}
	}
	outcomes, err := sweep.Complete(ctx, o.Sweep, runs)
	if err != nil || !o.Sweep.Shard.Whole() {
		return nil, err
	}
	return newReport(trials, outcomes, o.Dev, missing), nil
}

// plan returns a row's chosen trials, and reads its files only if there are any.
func (o Options) plan(r row) (trials []trial, err error) {
	folds := o.Dev && r.dev == ""
	for seed := 1; seed <= o.Seeds; seed++ {
		for _, s := range o.systems(r) {
			// The peers give the same result for the same examples.
			repeats := s.isPeer() && seed > 1 && !folds
			if t := (trial{row: r, system: s, seed: seed}); !repeats && (o.Only == nil || o.Only.MatchString(t.key())) {
				trials = append(trials, t)
			}
		}
	}
	if trials == nil {
		return nil, nil
	}
	splits, err := r.load(o.Data, o.Dev)
	for i := range trials {
		for _, split := range splits {
			if folds {
				split = split.HeldOut(trials[i].seed)
			}
			trials[i].splits = append(trials[i].splits, split)
		}
	}
	return trials, err
}
