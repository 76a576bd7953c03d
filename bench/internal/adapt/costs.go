package adapt

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/table"
	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/model"
)

// Costs are those of lessons by form. Times are medians, as multiples of a plain parse's.
type Costs struct {
	Lesson float64 `json:"lesson"`
	Bytes  int     `json:"bytes"` // of the largest file of one lesson
	// Parse is with so many Lessons.
	Parse   float64 `json:"parse"`
	Lessons int     `json:"lessons"`
}

// costsOf times each thing in turn with a plain parse. The others are sentences to teach and to parse.
func costsOf(ctx context.Context, m *model.Model, examples, others []data.Example) (c Costs, err error) {
	const timedSentences = 50
	timed := func(work func() error) float64 {
		began := time.Now()
		err = errors.Join(err, work())
		return time.Since(began).Seconds()
	}
	parse := func(m *model.Model, e data.Example) float64 {
		return timed(func() error { _, err := m.ParseWith(e.Sentence, model.Options{Turn: e.Turn}); return err })
	}
	var ratios []float64
	for _, e := range examples[:min(timedSentences, len(examples))] {
		e.Sentence = "now " + e.Sentence // which has not been read yet
		var one *finetune.Lessons
		ratios = append(ratios, timed(func() (err error) {
			one, _, err = finetune.TeachExamples(ctx, m, nil, []data.Example{e}, finetune.Options{})
			return err
		})/parse(m, e))
		content, failure := one.MarshalBinary()
		c.Bytes, err = max(c.Bytes, len(content)), errors.Join(err, failure)
	}
	c.Lesson, c.Lessons, ratios = stats.Median(ratios), min(finetune.MaxExamples, len(others)-timedSentences), nil
	lessons, _, failure := finetune.TeachExamples(ctx, m, nil, others[timedSentences:][:c.Lessons], finetune.Options{})
	if err = errors.Join(err, failure); err != nil {
		return c, err
	}
	taught, err := lessons.Apply(m)
	for i := 0; i < timedSentences && err == nil; i++ {
		ratios = append(ratios, parse(taught, others[i])/parse(m, others[i]))
	}
	c.Parse = stats.Median(ratios)
	return c, err
}

func correctionTables(all []Correction) string {
	gains := table.New("Set", "Examples", "Sentences", "Right before", "Lessons", "Retraining", "Share of the gain", "Training sentences and lessons changed")
	added := table.New("Set", "Examples", "New meanings: lessons", "Retraining", "Old meanings: before", "Lessons", "Retraining")
	costs := table.New("Set", "A lesson, in parses", "Most bytes", "Lessons", "A parse with them")
	net := func(change [2]int) int { return change[0] - change[1] }
	for _, c := range all {
		percent := func(e Effect, change [2]int) string {
			return fmt.Sprintf("%.1f", 100*float64(e.Before+net(change))/float64(max(e.Sentences, 1)))
		}
		if c.Kind == newMeanings {
			added.Add(c.Set, c.Examples, percent(c.New, c.New.Taught), percent(c.New, c.New.Retrained),
				percent(c.Old, [2]int{}), percent(c.Old, c.Old.Taught), percent(c.Old, c.Old.Retrained))
			continue
		}
		share, both := "", func(change [2]int) string { return fmt.Sprintf("+%d, −%d", change[0], change[1]) }
		if net(c.Old.Retrained) > 0 {
			share = fmt.Sprintf("%.0f%%", 100*float64(net(c.Old.Taught))/float64(net(c.Old.Retrained)))
		}
		gains.Add(c.Set, c.Examples, c.Old.Sentences, c.Old.Before, both(c.Old.Taught), both(c.Old.Retrained), share, c.Changed)
		if c.Costs != (Costs{}) {
			costs.Add(c.Set, fmt.Sprintf("%.1f", c.Costs.Lesson), c.Costs.Bytes, c.Costs.Lessons, fmt.Sprintf("%.2f", c.Costs.Parse))
		}
	}
	return gains.Under("Corrections with MiniLM: test sentences that become right, and wrong.") +
		added.Under("New meanings from five examples each: test accuracy in per cent.") + costs.Under("What lessons by form cost.")
}
