package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/floating/apps"
)

func newInstructEvalCommand() *cobra.Command {
	var flags instructFlags
	cmd := &cobra.Command{
		Use:   "eval [FILE...]",
		Short: "Score a model on examples, or on the test files of the built-in applications",
		Example: "  purport instruct eval -m others.json --app lighting\n" +
			"  purport instruct eval --app library.yaml --state books.json examples.jsonl",
	}
	flags.addData(cmd)
	flags.addApp(cmd)
	flags.addModel(cmd)
	return withAction(cmd, func(c *call, files []string) (err error) {
		targets := apps.All()
		if flags.app != "" {
			targets = targets[:1]
			if targets[0], err = openApp(flags.app); err != nil {
				return err
			}
		}
		model, release, err := flags.loadModel(c, 1)
		if err != nil {
			return err
		}
		defer release()
		examples, err := flags.examples(c, targets, "test", files)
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
		if score.ToRefuse > 0 && !c.json {
			c.printf("refused    %d of the %d that are not to be carried out\n", score.Refused, score.ToRefuse)
		}
		return nil
	})
}
