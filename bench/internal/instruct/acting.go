package instruct

import (
	"context"
	"fmt"
	"slices"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/floating"
)

// reader is an encoder, or none.
type reader struct {
	name     string
	embedder floating.Embedder
}

func (r reader) with(model *floating.Model) *floating.Model {
	if r.embedder == nil {
		return model
	}
	return model.WithEncoder(r.embedder)
}

// Setting says what a row of the table of doubts measures.
type Setting struct {
	Data    string `json:"data"`
	Model   string `json:"model"`
	Encoder string `json:"encoder,omitzero"`
}

// acting is one run's shares of instructions, as means over the applications.
type acting struct {
	Setting
	Accuracy, Right, Wrong float64
}

func newActing(setting Setting, scores []floating.Score) acting {
	a := acting{Setting: setting}
	for _, s := range scores {
		n := float64(max(1, s.Examples) * len(scores))
		a.Accuracy += s.Correct / n
		a.Right += float64(s.AnsweredCorrectly+s.Refused) / n
		a.Wrong += float64(s.Answered-s.AnsweredCorrectly) / n
	}
	return a
}

// ActingRow says what a program would do that acts whenever there is no doubt.
type ActingRow struct {
	Setting
	Accuracy stats.Summary `json:"accuracy"` // of the best guess, doubted or not
	Right    stats.Summary `json:"right"`
	Wrong    stats.Summary `json:"wrong"`
}

func summarizeActing(runs []acting) (rows []ActingRow) {
	for _, first := range runs {
		if slices.ContainsFunc(rows, func(row ActingRow) bool { return row.Setting == first.Setting }) {
			continue
		}
		var accuracy, right, wrong []float64
		for _, a := range runs {
			if a.Setting == first.Setting {
				accuracy, right, wrong = append(accuracy, a.Accuracy), append(right, a.Right), append(wrong, a.Wrong)
			}
		}
		rows = append(rows, ActingRow{first.Setting, stats.Summarize(accuracy), stats.Summarize(right), stats.Summarize(wrong)})
	}
	return rows
}

func (e experiment) actingRuns(readers []reader) (runs []sweep.Run[[]acting]) {
	add := func(key string, do func(context.Context) ([]acting, error)) {
		settings := []any{revision, e.train.digest, e.test.digest, readers[len(readers)-1].name}
		runs = append(runs, sweep.Run[[]acting]{Key: "instruct acting " + key, Settings: settings, Do: do})
	}
	for seed := uint64(1); seed <= seeds; seed++ {
		add(fmt.Sprint("zero-shot seed ", seed), func(ctx context.Context) ([]acting, error) {
			var models []*floating.Model
			for target := range e.test.examples {
				others := slices.Concat(slices.Concat(e.train.examples[:target], e.train.examples[target+1:])...)
				model, err := floating.Train(ctx, others, floating.Options{Seed: seed})
				if err != nil {
					return nil, err
				}
				models = append(models, model)
			}
			return e.actOnSeven(ctx, "zero-shot", models, readers)
		})
	}
	add("built-in", func(ctx context.Context) ([]acting, error) {
		return e.actOnSeven(ctx, "built-in", slices.Repeat([]*floating.Model{floating.Default()}, len(e.test.examples)), readers)
	})
	add("invented", func(ctx context.Context) ([]acting, error) { return actOnInvented(ctx, readers) })
	return runs
}

// actOnSeven scores a model for each application, with its methods and without.
func (e experiment) actOnSeven(ctx context.Context, name string, models []*floating.Model, readers []reader) (rows []acting, err error) {
	for _, r := range readers {
		coded, described := make([]floating.Score, len(models)), make([]floating.Score, len(models))
		for app, examples := range e.test.examples {
			model := r.with(models[app])
			if coded[app], err = model.Evaluate(ctx, examples); err != nil {
				return nil, err
			}
			if described[app], err = evaluateDescribed(ctx, model, examples); err != nil {
				return nil, err
			}
		}
		rows = append(rows, newActing(Setting{"the seven", name, r.name}, coded), newActing(Setting{"the seven, no effects", name, r.name}, described))
	}
	return rows, nil
}
