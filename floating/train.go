package floating

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/floating/internal/seed"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
	"github.com/purport/purport/internal/floating/phrasal"
)

// Train learns a model from zero weights, on one thread. The examples may come
// from any number of applications, and the model serves others too.
func Train(ctx context.Context, examples []Example, options Options) (*Model, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(examples, func(e Example) bool { return !e.Refuse }) {
		return nil, errors.New("there are no examples to train on")
	}
	if options.BuiltIn {
		examples = slices.Concat(examples, seedExamples())
	}
	v := learn.NewVocabulary()
	problems, callers := make([]learn.Problem, len(examples)), make([]*kb.Caller, len(examples))
	var applications []string
	for i, e := range examples {
		var err error
		if problems[i], callers[i], err = options.prepareExample(e, v); err != nil {
			return nil, inExample(i, e, err)
		}
		applications = append(applications, e.App.Name)
	}
	slices.Sort(applications)
	applications = slices.Compact(applications)
	var steps []learn.Step
	if options.Parser == Chart {
		steps = gmdpSteps(examples, problems, slices.Clone(applications), options.Seed)
	} else {
		steps = phrasal.Steps(problems, v, options.Seed)
	}
	weights, err := learn.Train(ctx, steps...)
	if err != nil {
		return nil, err
	}
	for i, caller := range callers {
		if caller.Panic != nil {
			return nil, inExample(i, examples[i], caller.Panic)
		}
	}
	return newModel(modelFile{modelFormat, modelVersion, options, applications, v.Named(weights)}), nil
}

// gmdpSteps trains on two thirds of the applications, then on the others.
func gmdpSteps(examples []Example, problems []learn.Problem, applications []string, seed uint64) []learn.Step {
	random := rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(applications), func(i, j int) { applications[i], applications[j] = applications[j], applications[i] })
	first := applications[:max(1, 2*len(applications)/3)]
	steps := slices.Repeat([]learn.Step{{Passes: 2, Settings: learn.Settings{Rate: 0.1, L1: 0.001}}}, 2)
	for _, i := range random.Perm(len(examples)) {
		step := &steps[1]
		if slices.Contains(first, examples[i].App.Name) {
			step = &steps[0]
		}
		step.Problems = append(step.Problems, problems[i])
	}
	return steps
}

func (o Options) prepareExample(e Example, v *learn.Vocabulary) (learn.Problem, *kb.Caller, error) {
	t, err := labelledTurn(e)
	if err != nil {
		return nil, nil, err
	}
	p, caller := o.problem(t, v)
	return p, caller, nil
}

// labelledTurn is newTurn for an example that must say what is right.
func labelledTurn(e Example) (turn, error) {
	t, err := newTurn(e)
	switch {
	case err != nil || e.Refuse:
	case e.Calls != nil:
		if _, t.desired, err = kb.Run(e.Initial, stepsOf(e.App, e.Calls)); err != nil {
			err = fmt.Errorf("its calls fail: %w", err)
		}
	default:
		if t.desired, err = e.Desired.Fingerprint(), e.App.Check(e.Desired); err != nil {
			err = fmt.Errorf("the desired state does not suit %s: %w", e.App.Name, err)
		}
	}
	return t, err
}

func seedExamples() (examples []Example) {
	for _, e := range seed.Examples() {
		examples = append(examples, Example{App: e.App, Instruction: e.Instruction, Initial: e.Initial, Desired: e.Desired})
	}
	return examples
}

func inExample(i int, e Example, err error) error {
	return fmt.Errorf("example %d (%.40q): %w", i+1, e.Instruction, err)
}
