package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
)

func newInstructEvalCommand() *cobra.Command {
	var flags instructFlags
	cmd := &cobra.Command{
		Use:     "eval",
		Short:   "Score a model on an application's test file, or on all of them",
		Example: "  purport instruct eval -m others.json --app lighting",
		Args:    cobra.NoArgs,
	}
	flags.addData(cmd)
	flags.addModelAndApp(cmd)
	return withAction(cmd, func(c *call, _ []string) (err error) {
		targets := apps.All()
		if flags.app != "" {
			if targets, err = namedApps("app", flags.app); err != nil {
				return err
			}
		}
		model, err := flags.loadModel()
		if err != nil {
			return err
		}
		examples, err := flags.examples(targets, "test")
		if err != nil {
			return err
		}
		ctx, stop := c.interruptible()
		defer stop()
		score, err := model.Evaluate(ctx, examples)
		if err == nil {
			printInstructScore(c, score)
		}
		return err
	})
}

func printInstructScore(c *call, score floating.Score) {
	if c.json {
		c.printJSON(score)
		return
	}
	c.printf("accuracy   %.1f%% (%.5g of %d best guesses)\n", 100*score.Accuracy, score.Correct, score.Examples)
	c.printf("reachable  %d have a correct candidate\n", score.Reachable)
	c.printf("answered   %d without doubt, %d of them correctly\n", score.Answered, score.AnsweredCorrectly)
}
