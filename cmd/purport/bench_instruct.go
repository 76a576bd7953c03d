package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/bench/instruct"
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
		ctx, stop := c.interruptible()
		defer stop()
		report, err := instruct.Run(ctx, instruct.Options{Data: instructionsDir(flags.data, false), FullGrid: fullGrid, Sweep: flags.sweepOptions(c)})
		if report == nil {
			return adviseFetch(err)
		}
		return flags.publish(c, "instruct", report)
	})
}
