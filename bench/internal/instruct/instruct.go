// Package instruct repeats the experiments of Givoli and Reichart (2019) on
// instructions to seven applications, and adds those of the default parser.
package instruct

import (
	"context"
	"fmt"
	"slices"

	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/encoder/pretrained"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/internal/floating/learn"
)

// revision is part of every saved run's settings. Raise it when a change to
// the parsers makes saved results stale.
const revision = 2

// Options say what to run, and where.
type Options struct {
	// Data holds APP/train.jsonl and APP/test.jsonl for the seven applications.
	Data string
	// FullGrid tunes over the paper's whole grid, in place of the part that has
	// η = 0.1, λ = 0.001 and one order of the applications.
	FullGrid bool
	// PhrasalOnly leaves out the published parser's rows, which take most of the time.
	PhrasalOnly bool
	// Encoder, if set, adds rows in which the default parser uses that encoder.
	Encoder string
	Sweep   sweep.Options
}

var variants = [...]variant{"", "-F", "-A", "-FA"}

// tuning is the result of one family of configurations.
type tuning struct {
	Variant variant `json:"variant"`
	Trials  []trial `json:"trials"`
}

func tuningRuns(train split, full bool) []sweep.Run[tuning] {
	var runs []sweep.Run[tuning]
	for _, v := range variants {
		for _, family := range families(full) {
			key := fmt.Sprintf("instruct tune %s%s rate %v l1 %v", family.trainer(), v, family.Rate, family.L1)
			if family.FirstApps > 0 {
				key += fmt.Sprintf(" order %d first %d", family.Order, family.FirstApps)
			}
			runs = append(runs, sweep.Run[tuning]{
				Key: key, Settings: []any{revision, train.digest},
				Do: func(ctx context.Context) (tuning, error) {
					trials, err := tune(ctx, train.prepare(v.prepare, learn.NewVocabulary()), family)
					return tuning{v, trials}, err
				},
			})
		}
	}
	return runs
}

// Run tunes on the train files and scores on the test files.
// With a shard it only tunes, and returns no report.
func Run(ctx context.Context, options Options) (*Report, error) {
	applications := apps.All()
	train, err := readSplit(options.Data, "train", applications)
	if err != nil {
		return nil, err
	}
	test, err := readSplit(options.Data, "test", applications)
	if err != nil {
		return nil, err
	}
	var tunings []tuning
	if !options.PhrasalOnly {
		tunings, err = sweep.Complete(ctx, options.Sweep, tuningRuns(train, options.FullGrid))
	}
	if err != nil || !options.Sweep.Shard.Whole() {
		return nil, err
	}
	results, err := sweep.Complete(ctx, options.Sweep, experiment{train, test}.runs(tunings))
	if err != nil {
		return nil, err
	}
	report := newReport(applications, results, options.FullGrid)
	readers := []reader{{}}
	if options.Encoder != "" {
		embedder, err := pretrained.Open(ctx, options.Encoder, encoder.Options{Threads: 1})
		if err != nil {
			return nil, err
		}
		defer embedder.Close()
		readers = append(readers, reader{options.Encoder, embedder})
	}
	actings, err := sweep.Complete(ctx, options.Sweep, experiment{train, test}.actingRuns(readers))
	if err != nil {
		return nil, err
	}
	report.Acting = summarizeActing(slices.Concat(actings...))
	if report.Milliseconds, err = timeParsers(ctx, train, test, readers[len(readers)-1]); err != nil {
		return nil, err
	}
	return report, nil
}
