package adapt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// A Correction is what some examples do to a model with MiniLM, as lessons and by retraining.
type Correction struct {
	Set string `json:"set"`
	// Kind is "corrections" of errors on the development file, or "new meanings".
	Kind     string `json:"kind"`
	Examples int    `json:"examples"`
	// Old is on the test sentences of meanings that the model had, and New on any others.
	Old Effect `json:"old"`
	New Effect `json:"new,omitzero"`
	// Changed counts the training sentences and the examples that the lessons leave with
	// another form than before, or than was taught.
	Changed int   `json:"changed"`
	Costs   Costs `json:"costs,omitzero"`
}

// An Effect counts test sentences.
type Effect struct {
	Sentences int `json:"sentences"`
	Before    int `json:"before"` // that are right
	// These are those that become right, and wrong.
	Taught    [2]int `json:"taught"`
	Retrained [2]int `json:"retrained"`
}

const (
	corrections, newMeanings = "corrections", "new meanings"
	// mostTested keeps the largest test files to a few minutes.
	mostTested = 1500
)

// A drill is one run of the experiment with lessons by form.
type drill struct {
	*experiment
	set     dataset.Set
	split   dataset.Split
	options train.Options
}

func (e *experiment) correctionRuns() (runs []sweep.Run[Correction], err error) {
	sets := append(dataset.Assistants(), dataset.Set{Name: "overnight-calendar", Files: dataset.Overnight("calendar")})
	for _, set := range sets {
		add := func(name string, do func(context.Context, *drill) (Correction, error)) {
			key := fmt.Sprintf("adapt %s minilm %s", set.Name, name)
			if err != nil || e.Quick || e.Paper || !e.chosen(key) {
				return
			}
			d := &drill{experiment: e, set: set}
			if d.split, err = set.Load(e.Data); err == nil {
				d.options, err = set.Options(e.Data, d.split, "minilm", int(e.Seed))
				runs = append(runs, sweep.Run[Correction]{Key: key, Settings: []any{e.Seed, e.Tuning, d.split.Digest}, Do: func(ctx context.Context) (Correction, error) { return do(ctx, d) }})
			} else if errors.Is(err, fs.ErrNotExist) {
				err = nil
			}
		}
		labels := set.Name == "clinc150" || set.Name == "banking77"
		for _, n := range []int{20, 100} {
			if set.Name != "curekart" && (labels || n == 100) { // twenty gain less than a tuned model varies
				add(fmt.Sprint(n, " ", corrections), func(ctx context.Context, d *drill) (Correction, error) { return d.correct(ctx, n) })
			}
		}
		if n := map[string]int{"clinc150": 10, "banking77": 10, "snips": 2}[set.Name]; n > 0 {
			add(newMeanings, func(ctx context.Context, d *drill) (Correction, error) { return d.add(ctx, n) })
		}
	}
	return runs, err
}

// development returns the examples whose errors are corrected. With Tuning, half of them
// take the test file's place.
func (d *drill) development() (dev []data.Example, err error) {
	if d.set.Dev == "" {
		held := d.split.HeldOut(int(d.Seed))
		d.split.Training, dev = held.Training, held.Testing
	} else {
		files := d.set.Files
		files.Test.Path = d.set.Dev
		split, err := files.Load(d.Data)
		if dev = split.Testing; err != nil {
			return nil, err
		}
	}
	if dev = shuffled(seeded(d.Seed), dev); d.Tuning {
		dev, d.split.Testing = dev[:len(dev)/2], dev[len(dev)/2:]
	}
	return dev, nil
}

func (d *drill) trained(ctx context.Context, examples []data.Example) (*model.Model, error) {
	return dataset.Trained(ctx, d.Sweep.Dir, d.set.Name, examples, d.options)
}

func (d *drill) correct(ctx context.Context, most int) (Correction, error) {
	dev, err := d.development()
	if err != nil {
		return Correction{}, err
	}
	m, err := d.trained(ctx, d.split.Training)
	if err != nil {
		return Correction{}, err
	}
	defer m.Close()
	var wrong []data.Example
	for i := 0; i < len(dev) && len(wrong) < most; i++ {
		score, err := m.Evaluate(ctx, dev[i:i+1], model.Options{Threads: 1})
		if err != nil {
			return Correction{}, err
		} else if score.Correct == 0 {
			wrong = append(wrong, dev[i])
		}
	}
	c, err := d.compare(ctx, m, wrong, func(data.Example) bool { return false })
	if c.Kind = corrections; err == nil && most == 100 {
		c.Costs, err = costsOf(ctx, m, wrong, slices.Concat(dev, d.split.Testing))
	}
	return c, err
}

// add takes some meanings out of the training set, and teaches five examples of each.
func (d *drill) add(ctx context.Context, meanings int) (Correction, error) {
	const each = 5
	if _, err := d.development(); err != nil {
		return Correction{}, err
	}
	meaning := func(e data.Example) string {
		if parsed, _ := calls.Parse(e.Form); len(parsed) > 0 {
			return parsed[0].Name
		}
		return e.Form
	}
	counts := map[string]int{}
	var taught []data.Example
	for _, e := range shuffled(seeded(d.Seed), slices.Clone(d.split.Training)) {
		if n := counts[meaning(e)]; n < each && (n > 0 || len(counts) < meanings) {
			counts[meaning(e)], taught = n+1, append(taught, e)
		}
	}
	isNew := func(e data.Example) bool { return counts[meaning(e)] > 0 }
	d.split.Training = slices.DeleteFunc(d.split.Training, isNew)
	m, err := d.trained(ctx, d.split.Training)
	if err != nil {
		return Correction{}, err
	}
	defer m.Close()
	c, err := d.compare(ctx, m, taught, isNew)
	c.Kind = newMeanings
	return c, err
}

// compare teaches each example as a lesson of its own, and retrains with them all.
func (d *drill) compare(ctx context.Context, m *model.Model, examples []data.Example, isNew func(data.Example) bool) (Correction, error) {
	c := Correction{Set: d.set.Name, Examples: len(examples)}
	lessons, err := teachEach(ctx, m, examples)
	if err != nil {
		return c, err
	}
	taught, err := lessons.Apply(m)
	if err != nil {
		return c, err
	}
	retrained, err := d.trained(ctx, slices.Concat(d.split.Training, examples))
	if err != nil {
		return c, err
	}
	defer retrained.Close()
	outcomes := func(m *model.Model, examples []data.Example) []model.Outcome {
		score, failure := m.Evaluate(ctx, examples, model.Options{Threads: 1})
		err = errors.Join(err, failure)
		return score.Outcomes
	}
	tests, own := d.split.Testing, dataset.AtMost(d.split.Training, mostTested/3)
	if parser.Of(m).Contents().Pipeline.Labels() {
		own = d.split.Training
	} else {
		tests = dataset.AtMost(tests, mostTested)
	}
	before, after := outcomes(m, tests), [2][]model.Outcome{outcomes(taught, tests), outcomes(retrained, tests)}
	ownBefore, ownAfter, lessonsAfter := outcomes(m, own), outcomes(taught, own), outcomes(taught, examples)
	if err != nil {
		return c, err
	}
	for i, test := range tests {
		effect := &c.Old
		if isNew(test) {
			effect = &c.New
		}
		effect.Sentences, effect.Before = effect.Sentences+1, effect.Before+count(before[i].Correct)
		for k, change := range []*[2]int{&effect.Taught, &effect.Retrained} {
			change[0] += count(after[k][i].Correct && !before[i].Correct)
			change[1] += count(!after[k][i].Correct && before[i].Correct)
		}
	}
	for i := range own {
		retaught := slices.ContainsFunc(examples, func(e data.Example) bool {
			return parser.Of(m).Wording(e.Sentence) == parser.Of(m).Wording(own[i].Sentence)
		})
		c.Changed += count(ownBefore[i].Form != ownAfter[i].Form && !retaught)
	}
	for _, o := range lessonsAfter {
		c.Changed += count(!o.Correct)
	}
	return c, nil
}

func teachEach(ctx context.Context, m *model.Model, examples []data.Example) (lessons *finetune.Lessons, err error) {
	for i := 0; i < len(examples) && err == nil; i++ {
		lessons, _, err = finetune.TeachExamples(ctx, m, lessons, examples[i:i+1], finetune.Options{})
	}
	return lessons, err
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
