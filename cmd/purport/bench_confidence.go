package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
)

func newBenchConfidenceCommand() *cobra.Command {
	var (
		folders benchFlags
		o       bench.ConfidenceOptions
	)
	cmd := withAction(&cobra.Command{
		Use:     "confidence",
		Short:   "Measure when an assistant would act, on traps, slips and off-topic sentences",
		Example: "  purport bench confidence --only 'home lstm'",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		if o.Most < 0 {
			return usagef("--most must be 0 or more, not %d", o.Most)
		}
		o.Data, o.Sweep = folders.data, folders.sweepOptions(c)
		return runExperiment(c, folders, "confidence", bench.Confidence, o)
	})
	folders.add(cmd)
	o.Only = addOnly(cmd, "confidence clinc150 minilm seed 1")
	flags := cmd.Flags()
	flags.IntVar(&o.Seeds, "seeds", 3, "runs on each set")
	flags.BoolVar(&o.Dev, "dev", false, "score development files, or fifths of the training file, instead of test files")
	flags.IntVar(&o.Most, "most", 0, "score at most `N` sentences of each set (default all)")
	return cmd
}
