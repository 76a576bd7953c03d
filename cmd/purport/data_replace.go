package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/pipeline"
)

func newDataReplaceCommand() *cobra.Command {
	var flags dataFlags
	cmd := &cobra.Command{
		Use:   "replace FILE",
		Short: "Show examples with their names and numbers replaced by placeholders",
		Long: `Replace prints each example as training sees it: normalised words, a TAB, and
the form, with typed placeholders for names and numbers in both.`,
		Example: "  purport data replace examples.tsv --lexicon names.tsv",
		Args:    cobra.ExactArgs(1),
	}
	flags.register(cmd)
	return withAction(cmd, func(c *call, args []string) error {
		instances, p, err := flags.prepare(c, args[0])
		for _, instance := range instances {
			sentence, form := p.Show(instance)
			if !c.json {
				c.printf("%s\t%s\n", sentence, form)
				continue
			}
			arguments := append([]pipeline.Argument{}, instance.Arguments...)
			for i := range arguments {
				arguments[i].Placeholder = pipeline.Plain(arguments[i].Placeholder)
			}
			c.printJSON(map[string]any{"sentence": sentence, "form": form, "arguments": arguments, "symbols": instance.Symbols})
		}
		return err
	})
}
