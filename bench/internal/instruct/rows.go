package instruct

import (
	"context"
	"fmt"
	"slices"

	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/floating"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
	"github.com/purport/purport/internal/floating/phrasal"
)

// seeds is the number of runs in each row of the phrasal parser.
const seeds = 3

// result is one run of one row of the table, on each test file.
type result struct {
	Row   string `json:"row"`
	Cells []cell `json:"cells"`
}

type cell struct {
	Accuracy float64   `json:"accuracy"`
	Oracle   float64   `json:"oracle"` // the accuracy of a perfect ranking of the candidates
	Credits  []float64 `json:"credits,omitempty"`
	Config   *Config   `json:"config,omitempty"` // as tuning chose it
}

// evaluate searches every problem once.
func evaluate(problems []learn.Problem, w *learn.Weights) (c cell) {
	for _, problem := range problems {
		problem.Search(w, func(r learn.Ranking) {
			credit := r.Credit()
			if c.Credits, c.Accuracy = append(c.Credits, credit), c.Accuracy+credit; r.Reachable() {
				c.Oracle++
			}
		})
	}
	n := float64(max(1, len(problems)))
	c.Accuracy, c.Oracle = c.Accuracy/n, c.Oracle/n
	return c
}

// experiment makes the runs that read the test files.
type experiment struct{ train, test split }

// method returns the training for one target.
type method func(ctx context.Context, train corpus, v *learn.Vocabulary, target int) ([]learn.Step, *Config, error)

func (e experiment) publishedRuns(tunings []tuning) (runs []sweep.Run[result]) {
	for _, trainer := range []string{"GMDP", "AdaGrad"} {
		for _, v := range variants {
			var trials []trial
			for _, t := range tunings {
				if t.Variant == v && t.Trials[0].Config.trainer() == trainer {
					trials = append(trials, t.Trials...)
				}
			}
			runs = append(runs, e.run(trainer+string(v), trials, v.prepare, tuned(trials)))
		}
	}
	for _, v := range []variant{"", "-FA"} {
		runs = append(runs, e.run("In-domain AdaGrad"+string(v), nil, v.prepare, crossValidated))
	}
	return runs
}

// runs leaves out the published parser if it is not tuned.
func (e experiment) runs(tunings []tuning) (runs []sweep.Run[result]) {
	if tunings != nil {
		runs = e.publishedRuns(tunings)
	}
	for _, row := range phrasalRows {
		for seed := uint64(1); seed <= seeds; seed++ {
			run := e.run(row.name, seed, preparePhrasal, row.method(seed))
			run.Key += fmt.Sprint(" seed ", seed)
			runs = append(runs, run)
		}
	}
	return append(runs, e.builtIn())
}

func (e experiment) run(row string, settings any, p parser, m method) sweep.Run[result] {
	do := func(ctx context.Context) (result, error) {
		v := learn.NewVocabulary()
		train, test := e.train.prepare(p, v), e.test.prepare(p, v)
		r := result{Row: row}
		for target, problems := range test.byApp {
			steps, config, err := m(ctx, train, v, target)
			if err != nil {
				return result{}, err
			}
			weights, err := learn.Train(ctx, steps...)
			if err != nil {
				return result{}, err
			}
			c := evaluate(problems, weights)
			c.Config = config
			r.Cells = append(r.Cells, c)
		}
		return r, nil
	}
	return sweep.Run[result]{Key: "instruct " + row, Settings: []any{revision, e.train.digest, e.test.digest, settings}, Do: do}
}

func tuned(trials []trial) method {
	return func(_ context.Context, train corpus, _ *learn.Vocabulary, target int) ([]learn.Step, *Config, error) {
		config := choose(trials, target)
		return config.steps(train, target), &config, nil
	}
}

func crossValidated(ctx context.Context, train corpus, _ *learn.Vocabulary, target int) ([]learn.Step, *Config, error) {
	config, err := crossValidate(ctx, train.of(target))
	return []learn.Step{{Problems: train.of(target), Passes: config.Passes, Settings: config.Settings}}, &config, err
}

func preparePhrasal(tokens []english.Token, caller *kb.Caller, desired [32]byte, v *learn.Vocabulary) learn.Problem {
	return phrasal.Instruction(tokens, caller, phrasal.Occasion{}, desired, v, beam)
}

// phrasalRow says what the phrasal parser trains on. Its settings are fixed.
type phrasalRow struct {
	name           string
	target, others bool
	without        []string // groups of features
}

var phrasalRows = []phrasalRow{
	{name: "Phrasal", others: true},
	{name: "Phrasal, no effect features", others: true, without: []string{"effect"}},
	{name: "Phrasal, no context features", others: true, without: []string{"fit", "role", "link"}},
	{name: "In-domain phrasal", target: true},
	{name: "In-domain phrasal, with the others", target: true, others: true},
}

func (r phrasalRow) method(seed uint64) method {
	return func(_ context.Context, train corpus, v *learn.Vocabulary, target int) ([]learn.Step, *Config, error) {
		var problems []learn.Problem
		for app := range train.byApp {
			if app == target && r.target || app != target && r.others {
				problems = slices.Concat(problems, train.byApp[app])
			}
		}
		steps := phrasal.Steps(problems, v, seed)
		for i, step := range steps {
			steps[i].Learns = func(feature int32) bool { return step.Learns(feature) && !slices.Contains(r.without, v.Group(feature)) }
		}
		return steps, nil, nil
	}
}

func (e experiment) builtIn() sweep.Run[result] {
	do := func(ctx context.Context) (result, error) {
		r := result{Row: "Phrasal, built-in model"}
		for _, examples := range e.test.examples {
			score, err := floating.Default().Evaluate(ctx, examples)
			if err != nil {
				return result{}, err
			}
			r.Cells = append(r.Cells, cell{Accuracy: score.Accuracy, Oracle: float64(score.Reachable) / float64(score.Examples)})
		}
		return r, nil
	}
	return sweep.Run[result]{Key: "instruct built-in model", Settings: []any{revision, e.test.digest}, Do: do}
}
