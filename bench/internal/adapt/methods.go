package adapt

import (
	"context"
	"errors"
	"strings"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/lesson/induce"
	"github.com/purport/purport/internal/lesson/rewrite"
	"github.com/purport/purport/internal/lesson/tune"
	"github.com/purport/purport/internal/parser"
)

// The methods that are not named in package tune.
const (
	auto           = finetune.Auto
	bareRule       = "rule"
	encoderVectors = "encoder+vectors"
)

// An Outcome is what one lesson achieved. Accuracies are from 0 to 1.
type Outcome struct {
	Lesson    string  `json:"lesson"`
	Sentences int     `json:"sentences"` // that were scored
	Reference float64 `json:"reference"`
	Untaught  float64 `json:"untaught"`
	// Curve has a point for each epoch, or one for a method that has none.
	Curve []Point `json:"curve"`
	// Setup is the seconds spent before the first epoch, on the data and the targets.
	Setup   float64  `json:"setup,omitempty"`
	Broken  int      `json:"broken"`
	Refused bool     `json:"refused,omitempty"`
	Bytes   int      `json:"bytes,omitempty"`
	Learned []string `json:"learned,omitempty"`
}

// A Point is the retrained accuracy after some time.
type Point struct {
	Seconds  float64 `json:"seconds"`
	Accuracy float64 `json:"accuracy"`
}

func (o *Outcome) last() Point { return o.Curve[len(o.Curve)-1] }

// A bare rule is applied wherever it matches.
type bare struct{ *rewrite.Book }

func (bare) Quotes([]int) bool { return true }

// measure teaches one lesson to the untaught model.
func (s *subject) measure(ctx context.Context, j job, t trial) (o Outcome, err error) {
	o = Outcome{Lesson: t.name, Sentences: len(t.reworded), Reference: s.accuracy(s.parser, t.original), Untaught: s.accuracy(s.parser, t.reworded)}
	switch j.Method {
	case auto:
		_, err = s.teachAuto(ctx, nil, t, &o)
	case bareRule:
		var view *parser.Parser
		seconds := s.timed(func() { view = s.parser.View(bare{s.ruleOf(t)}) })
		o.Curve, o.Broken = []Point{{seconds, s.accuracy(view, t.reworded)}}, s.broken(view)
	default:
		err = s.teachByTraining(ctx, j, t, &o)
	}
	return o, errors.Join(err, s.err)
}

// teachAuto adds a lesson to earlier ones, as the command teach does.
func (s *subject) teachAuto(ctx context.Context, earlier *finetune.Lessons, t trial, o *Outcome) (lessons *finetune.Lessons, err error) {
	var lesson finetune.Lesson
	seconds := s.timed(func() { lessons, lesson, err = finetune.Teach(ctx, s.model, earlier, t.pairs, finetune.Options{}) })
	if o.Refused = errors.Is(err, finetune.ErrRefused); o.Refused {
		lessons = earlier
	} else if err != nil {
		return nil, err
	}
	taught, errApply := lessons.Apply(s.model)
	stored, errStore := lessons.MarshalBinary()
	if err := errors.Join(errApply, errStore); err != nil {
		return nil, err
	}
	view := parser.Of(taught)
	o.Curve, o.Broken, o.Bytes, o.Learned = []Point{{seconds, s.accuracy(view, t.reworded)}}, s.broken(view), len(stored), lesson.Learned
	return lessons, nil
}

// teachInARow teaches all the lessons to one user. Each outcome is that at the end.
func (s *subject) teachInARow(ctx context.Context, trials []trial) ([]Outcome, error) {
	var lessons *finetune.Lessons
	outcomes := make([]Outcome, len(trials))
	for i, t := range trials {
		outcomes[i] = Outcome{Lesson: t.name, Sentences: len(t.reworded), Reference: s.accuracy(s.parser, t.original), Untaught: s.accuracy(s.parser, t.reworded)}
		var err error
		if lessons, err = s.teachAuto(ctx, lessons, t, &outcomes[i]); err != nil {
			return nil, err
		}
	}
	taught, err := lessons.Apply(s.model)
	if err != nil {
		return nil, err
	}
	for i, t := range trials {
		o := &outcomes[i]
		o.Curve = append(o.Curve, Point{o.last().Seconds, s.accuracy(parser.Of(taught), t.reworded)})
	}
	return outcomes, s.err
}

// ruleOf is the baseline that rewrites whatever lies between a pair's common start
// and end. It takes the difference that most pairs have, and of equals the shortest.
func (s *subject) ruleOf(t trial) *rewrite.Book {
	var (
		best  [2]string
		votes = map[[2]string]int{}
	)
	for _, pair := range t.pairs {
		a, _ := rewrite.Read(s.pipeline, pair.New) // the benchmarks' sentences are all short
		b, _ := rewrite.Read(s.pipeline, pair.Known)
		all := induce.Differences(a.Units, b.Units, rewrite.Unit.Same)
		if len(all) == 0 {
			continue
		}
		first, last := all[0], all[len(all)-1]
		edit := [2]string{a.Key(rewrite.Span{From: first.New.From, To: last.New.To}), b.Typed(rewrite.Span{From: first.Known.From, To: last.Known.To})}
		if edit[0] == "" {
			continue
		}
		if votes[edit]++; votes[edit] > votes[best] || votes[edit] == votes[best] && len(edit[0]) < len(best[0]) {
			best = edit
		}
	}
	book := &rewrite.Book{Pipeline: s.pipeline}
	if best[0] == "" {
		return book
	}
	return book.With(rewrite.Phrase(best[0], best[1]))
}

// teachByTraining scores the model after each epoch, off the clock.
func (s *subject) teachByTraining(ctx context.Context, j job, t trial, o *Outcome) (err error) {
	forms, vectors := []string{}, map[string][]float32{}
	for _, pair := range t.pairs {
		forms = append(forms, s.parse(s.parser, pair.Known))
		for _, word := range strings.Fields(pair.New) {
			if s.vectors != nil && j.Method != "encoder" {
				vectors[word], _ = s.vectors.Lookup(word)
			}
		}
	}
	var tuner *tune.Tuner
	o.Setup = s.timed(func() { tuner, err = j.Training.Start(s.parser, tune.State{}, t.pairs, forms, 0, vectors) })
	if o.Refused = errors.Is(err, finetune.ErrRefused); o.Refused {
		o.Curve = []Point{{0, o.Untaught}}
		return nil
	} else if err != nil {
		return err
	}
	defer tuner.Close()
	seconds := 0.0
	for epoch := 1; epoch <= j.Training.Epochs && err == nil; epoch++ {
		seconds += s.timed(func() { err = tuner.Epoch(ctx) })
		// The epochs of a method that rehearses nothing are far shorter than scoring them.
		if last := epoch == j.Training.Epochs; err == nil && (last || j.Training.Rehearses || epoch%5 == 0) {
			err = s.score(tuner, t, seconds, last, o)
		}
	}
	return err
}

func (s *subject) score(tuner *tune.Tuner, t trial, seconds float64, last bool, o *Outcome) error {
	state, err := tuner.State()
	if err != nil {
		return err
	}
	view, err := state.View(s.parser, nil)
	if err != nil {
		return err
	}
	defer view.Close()
	if o.Curve = append(o.Curve, Point{seconds, s.accuracy(view, t.reworded)}); last {
		o.Broken = s.broken(view)
	}
	return nil
}
