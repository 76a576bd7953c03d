package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/language/paraphrase"
)

func newDataPairsCommand() *cobra.Command {
	var (
		flags dataFlags
		count int
		seed  uint64
	)
	cmd := &cobra.Command{
		Use:   "pairs FILE",
		Short: "Show paraphrase pairs mined from examples",
		Long: `Pairs draws ordered pairs of different sentences that have the same form once
names and numbers are replaced. Each line is the two sentences and their form.`,
		Example: "  purport data pairs examples.tsv --lexicon names.tsv --pairs 20",
		Args:    cobra.ExactArgs(1),
	}
	flags.register(cmd)
	cmd.Flags().IntVar(&count, "pairs", 1000, "how many to draw, if there are so many")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "seed of the draw")
	return withAction(cmd, func(c *call, args []string) error {
		if count < 1 {
			return usagef("--pairs must be at least 1, not %d", count)
		}
		instances, p, err := flags.prepare(c, args[0])
		if err != nil {
			return err
		}
		pairs := paraphrase.MinePairs(instances, p, count, seed)
		if len(pairs) == 0 {
			c.warnf("no two different sentences of %s have the same form", args[0])
		}
		for _, pair := range pairs {
			sentence, form := p.Show(instances[pair[0]])
			other, _ := p.Show(instances[pair[1]])
			c.print(map[string]string{"sentence": sentence, "paraphrase": other, "form": form}, "%s\n", tableRow(sentence, other, form))
		}
		return nil
	})
}
