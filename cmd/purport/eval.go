package main

import "github.com/spf13/cobra"

func newEvalCommand() *cobra.Command {
	var (
		parsing parsingFlags
		file    fileFlags
	)
	cmd := withAction(&cobra.Command{
		Use:     "eval FILE -m MODEL",
		Short:   "Score a model on a file of examples",
		Example: "  purport eval test.tsv -m home.safetensors",
		Args:    cobra.ExactArgs(1),
	}, func(c *call, args []string) error {
		m, err := parsing.load(c)
		if err != nil {
			return err
		}
		defer m.Close()
		examples, err := file.read(c, args[0])
		if err != nil {
			return err
		}
		score, err := m.Evaluate(c.Context(), examples, parsing.options, c.threads)
		if err != nil {
			return err
		}
		if c.json {
			c.printJSON(score)
		} else {
			c.printf("%d of %d right: %.1f%%\n", score.Correct, score.Examples, 100*score.Accuracy)
		}
		return nil
	})
	parsing.register(cmd)
	file.register(cmd)
	return cmd
}
