package instruct

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/internal/floating/chart"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

const (
	beam      = 200
	maxPasses = 3 // every number of passes up to this one is tried
)

// firstPasses are the numbers of passes tried in the first step of GMDP.
var firstPasses = [...]int{2, 4}

// variant is the published parser with or without its two additions: "", "-F"
// (no new features), "-A" (no application-logic filter) or "-FA".
type variant string

func (name variant) prepare(tokens []english.Token, caller *kb.Caller, desired [32]byte, v *learn.Vocabulary) learn.Problem {
	options := chart.Options{Beam: beam, Plain: name == "-F" || name == "-FA", Unfiltered: name == "-A" || name == "-FA"}
	return chart.Instruction(tokens, caller, desired, v, options)
}

// Config is one point of the paper's grid.
type Config struct {
	learn.Settings
	Passes int `json:"passes,omitzero"` // of GMDP: in its second step
	// The rest are zero for AdaGrad.
	Order       int `json:"order,omitzero"` // the seed of the order of applications
	FirstApps   int `json:"first_apps,omitzero"`
	FirstPasses int `json:"first_passes,omitzero"`
}

func (c Config) trainer() string {
	if c.FirstApps > 0 {
		return "GMDP"
	}
	return "AdaGrad"
}

func (c Config) order(apps int) []int { return rand.New(rand.NewPCG(uint64(c.Order), 0)).Perm(apps) }

// optimisers lists the values of η and λ.
func optimisers(full bool) []learn.Settings {
	settings := []learn.Settings{{Rate: 0.1, L1: 0.001}, {Rate: 0.01, L1: 0.001}, {Rate: 0.1, L1: 0.01}, {Rate: 0.01, L1: 0.01}}
	if full {
		return settings
	}
	return settings[:1]
}

// families lists the grid without its numbers of passes. Shorter runs are
// prefixes of longer ones, so one run tries them all.
func families(full bool) []Config {
	orders := 1
	if full {
		orders = 3
	}
	var configs []Config
	for _, settings := range optimisers(full) {
		configs = append(configs, Config{Settings: settings})
		for order := 1; order <= orders; order++ {
			configs = append(configs, Config{Settings: settings, Order: order, FirstApps: 3}, Config{Settings: settings, Order: order, FirstApps: 4})
		}
	}
	return configs
}

// trial says how well a configuration would serve each target: the mean, over
// the other applications, of the accuracy on one of them after training on the
// remaining ones. The target's examples play no part in its figure.
type trial struct {
	Config   Config    `json:"config"`
	ByTarget []float64 `json:"by_target"`
}

// tuner tries one family of configurations.
type tuner struct {
	corpus
	family Config
	starts map[string][]*learn.Weights // after the first step of GMDP, by its applications
	trials []trial
}

func tune(ctx context.Context, train corpus, family Config) ([]trial, error) {
	t := tuner{corpus: train, family: family, starts: map[string][]*learn.Weights{}}
	for a := range train.byApp {
		for b := range a {
			if err := t.leaveOut(ctx, a, b); err != nil {
				return nil, err
			}
		}
	}
	return t.trials, nil
}

// leaveOut trains without two applications. Each then stands in for the other
// as the target.
func (t *tuner) leaveOut(ctx context.Context, a, b int) error {
	apps := len(t.byApp)
	sources := without(t.family.order(apps), a, b)
	starts, err := t.firstStep(ctx, sources[:t.family.FirstApps])
	if err != nil {
		return err
	}
	problems := t.of(sources[t.family.FirstApps:]...)
	for i, start := range starts {
		config := t.family
		if config.FirstApps > 0 {
			config.FirstPasses = firstPasses[i]
		}
		trainer := learn.NewAdaGrad(start, config.Settings)
		for pass := range maxPasses {
			if err := trainer.Train(ctx, problems, 1); err != nil {
				return err
			}
			place := i*maxPasses + pass
			if config.Passes = pass + 1; place == len(t.trials) {
				t.trials = append(t.trials, trial{config, make([]float64, apps)})
			}
			weights := trainer.Weights()
			t.trials[place].ByTarget[a] += evaluate(t.byApp[b], weights).Accuracy / float64(apps-1)
			t.trials[place].ByTarget[b] += evaluate(t.byApp[a], weights).Accuracy / float64(apps-1)
		}
	}
	return nil
}

// firstStep returns the weights after each of firstPasses, or zero weights if
// there is no first step.
func (t *tuner) firstStep(ctx context.Context, apps []int) ([]*learn.Weights, error) {
	if len(apps) == 0 {
		return []*learn.Weights{{}}, nil
	}
	key := fmt.Sprint(apps)
	if t.starts[key] == nil {
		trainer, done := learn.NewAdaGrad(&learn.Weights{}, t.family.Settings), 0
		for _, passes := range firstPasses {
			if err := trainer.Train(ctx, t.of(apps...), passes-done); err != nil {
				return nil, err
			}
			t.starts[key], done = append(t.starts[key], trainer.Weights()), passes
		}
	}
	return t.starts[key], nil
}

// choose returns the first of the best configurations for a target.
func choose(trials []trial, target int) Config {
	return slices.MaxFunc(trials, func(a, b trial) int { return cmp.Compare(a.ByTarget[target], b.ByTarget[target]) }).Config
}

// steps returns the training for a target, on all other applications. The one
// that tuning left out joins the first step, which is the larger part.
func (c Config) steps(train corpus, target int) []learn.Step {
	sources := without(c.order(len(train.byApp)), target)
	if c.FirstApps == 0 {
		return []learn.Step{{Problems: train.of(sources...), Passes: c.Passes, Settings: c.Settings}}
	}
	return []learn.Step{
		{Problems: train.of(sources[:c.FirstApps+1]...), Passes: c.FirstPasses, Settings: c.Settings},
		{Problems: train.of(sources[c.FirstApps+1:]...), Passes: c.Passes, Settings: c.Settings},
	}
}

// crossValidate chooses AdaGrad's settings within one application's examples.
func crossValidate(ctx context.Context, problems []learn.Problem) (Config, error) {
	const folds = 3
	var trials []trial
	for _, settings := range optimisers(true) {
		for pass := range maxPasses {
			trials = append(trials, trial{Config{Settings: settings, Passes: pass + 1}, []float64{0}})
		}
		for fold := range folds {
			from, to := fold*len(problems)/folds, (fold+1)*len(problems)/folds
			trainer := learn.NewAdaGrad(&learn.Weights{}, settings)
			for _, t := range trials[len(trials)-maxPasses:] {
				if err := trainer.Train(ctx, slices.Concat(problems[:from], problems[to:]), 1); err != nil {
					return Config{}, err
				}
				t.ByTarget[0] += evaluate(problems[from:to], trainer.Weights()).Accuracy
			}
		}
	}
	return choose(trials, 0), nil
}
