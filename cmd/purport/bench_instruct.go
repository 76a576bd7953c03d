package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
)

func newBenchInstructCommand() *cobra.Command {
	var flags benchFlags
	var o bench.InstructOptions
	cmd := &cobra.Command{
		Use:     "instruct",
		Short:   "Tune and score the floating parsers on instructions to seven applications",
		Example: "  purport data fetch instructions\n  purport bench instruct --out results",
		Args:    cobra.NoArgs,
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&o.FullGrid, "full-grid", false, "tune over the paper's whole grid, which has nine times as many runs")
	cmd.Flags().BoolVar(&o.PhrasalOnly, "phrasal-only", false, "leave out the published parser's rows, which take most of the time")
	cmd.Flags().StringVar(&o.Encoder, "encoder", "", "add rows with the encoder of this `NAME`, such as minilm")
	return withAction(cmd, func(c *call, _ []string) error {
		o.Data, o.Sweep = instructionsDir(flags.data, false), flags.sweepOptions(c)
		return adviseFetch(runExperiment(c, flags, "instruct", bench.Instruct, o))
	})
}
