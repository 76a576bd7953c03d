package main

import (
	"github.com/spf13/cobra"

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
		score, err := model.Evaluate(c.interruptible(), examples)
		if err != nil {
			return err
		}
		c.print(score, "accuracy   %.1f%% (%.5g of %d best guesses)\n"+
			"reachable  %d have a correct candidate\n"+
			"answered   %d without doubt, %d of them correctly\n",
			100*score.Accuracy, score.Correct, score.Examples, score.Reachable, score.Answered, score.AnsweredCorrectly)
		return nil
	})
}
