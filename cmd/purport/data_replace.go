package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/language/reading"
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
			arguments := append([]reading.Argument{}, instance.Arguments...)
			for i := range arguments {
				arguments[i].Placeholder = reading.Plain(arguments[i].Placeholder)
			}
			c.print(map[string]any{"sentence": sentence, "form": form, "arguments": arguments, "symbols": instance.Symbols}, "%s\n", tableRow(sentence, form))
		}
		return err
	})
}
