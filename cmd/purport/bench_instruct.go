package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
)

func newBenchInstructCommand() *cobra.Command {
	var flags benchFlags
	var fullGrid bool
	cmd := &cobra.Command{
		Use:     "instruct",
		Short:   "Tune and score the floating parsers on instructions to seven applications",
		Example: "  purport data fetch instructions\n  purport bench instruct --out results",
		Args:    cobra.NoArgs,
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&fullGrid, "full-grid", false, "tune over the paper's whole grid, which has nine times as many runs")
	return withAction(cmd, func(c *call, _ []string) error {
		o := bench.InstructOptions{Data: instructionsDir(flags.data, false), FullGrid: fullGrid, Sweep: flags.sweepOptions(c)}
		return adviseFetch(runExperiment(c, flags, "instruct", bench.Instruct, o))
	})
}
