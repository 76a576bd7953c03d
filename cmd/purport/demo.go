package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// trainSample trains on the embedded sample, which is so regular that it needs
// fewer epochs than the preset's.
func trainSample(ctx context.Context, threads int, progress func(train.Progress)) (*model.Model, train.Report, error) {
	return train.Train(ctx, sample.TrainingSet(), train.Options{Lexicon: sample.Names(), Epochs: 12, Seed: 1, Threads: threads, Progress: progress})
}

func newDemoCommand() *cobra.Command {
	return withAction(&cobra.Command{
		Use:   "demo",
		Short: "Train a home assistant's parser, and teach it two new words",
		Long: `Train a home assistant's parser on the built-in sample, parse with it, and teach it
two words that it has never seen. Then turn a sentence into tool calls.
No file is read or written.

The sample is model-labelled: a language model wrote the grammar that its sentences
come from, and no person has checked them.`,
		Example: "  purport demo",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		ctx := c.interruptible()
		d := &demo{call: c}
		if err := d.train(ctx); err != nil {
			return err
		}
		return d.story(ctx)
	})
}

// A demo narrates its steps or, with --json, prints the object of each.
type demo struct {
	*call
	base, taught *model.Model
	lessons      *finetune.Lessons
}

func (d *demo) say(format string, args ...any) {
	if !d.json {
		d.printf(format+"\n", args...)
	}
}

func (d *demo) train(ctx context.Context) error {
	d.say("Training on %d model-labelled commands to a home assistant...", len(sample.TrainingSet()))
	progress, endProgress := d.trainingProgress()
	m, report, err := trainSample(ctx, d.threads, progress)
	if endProgress(); err != nil {
		return err
	}
	score, err := m.Evaluate(ctx, sample.TestSet(), model.Options{Threads: d.threads})
	if err != nil {
		return err
	}
	d.base, d.taught = m, m
	d.print(report, "That took %.1f s, on the %s. ", report.Seconds, report.Device)
	d.print(score, "Of %d wordings that training lacks, %d parse correctly.\n", score.Examples, score.Correct)
	return finetune.Prepare(m)
}

func (d *demo) story(ctx context.Context) error {
	for _, step := range []struct{ heading, sentence, means string }{
		{heading: "It parses:", sentence: "dim the kitchen lights to 30 percent"},
		{sentence: "if nobody is in the study turn off the hall lights"},
		{heading: "It has never seen the word \"kill\":", sentence: "kill the kitchen lights"},
		{heading: "One pair of sentences teaches it:", sentence: "kill the hall lights", means: "turn off the hall lights"},
		{heading: "Now it knows the word in other sentences:", sentence: "kill the kitchen lights"},
		{sentence: "kill the bedroom fan in 10 minutes"},
		{heading: "A user's own name for a room works the same way:", sentence: "is anyone in the snug", means: "is anyone in the lounge"},
		{sentence: "kill the tv in the snug"},
	} {
		if step.heading != "" {
			d.say("\n%s", step.heading)
		}
		var err error
		if step.means == "" {
			err = d.parse(step.sentence)
		} else {
			err = d.teach(ctx, data.Pair{New: step.sentence, Known: step.means})
		}
		if err != nil {
			return err
		}
	}
	d.say("\nThe model itself has not changed.")
	return d.callTools(ctx)
}

func (d *demo) callTools(ctx context.Context) (err error) {
	d.say("\nForms may also be tool calls. From %d tools and %d examples of one command each:", len(sample.Tools()), len(sample.Calls()))
	if d.taught, _, err = train.Train(ctx, sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory", Threads: d.threads}); err != nil {
		return err
	}
	err = d.parse("wake me tomorrow at half past five am and play some jazz")
	d.say("\nTo start on your own examples: purport train --help")
	return err
}

func (d *demo) parse(sentence string) error {
	result, err := d.taught.Parse(sentence)
	if err != nil {
		return err
	}
	if d.say("  > %s", sentence); len(result.UnknownWords) > 0 {
		d.print(result, "    unknown word %s, so this is a guess: %s\n", quoteAll(result.UnknownWords), result.Form)
	} else {
		d.print(result, "    %s\n", result.Form)
	}
	return nil
}

func (d *demo) teach(ctx context.Context, pair data.Pair) error {
	began := time.Now()
	lessons, lesson, err := finetune.Teach(ctx, d.base, d.lessons, []data.Pair{pair}, finetune.Options{})
	if err != nil {
		return err
	}
	seconds := time.Since(began).Seconds()
	d.print(taught{Lesson: lesson, Seconds: seconds},
		"  > teach %q means %q\n    learned %s in %.1f ms\n", pair.New, pair.Known, strings.Join(lesson.Learned, ", "), 1000*seconds)
	d.lessons = lessons
	d.taught, err = lessons.Apply(d.base)
	return err
}
