package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
)

func newBenchAccuracyCommand() *cobra.Command {
	var (
		folders benchFlags
		o       bench.AccuracyOptions
	)
	cmd := withAction(&cobra.Command{
		Use:     "accuracy",
		Short:   "Score the paper's models and the presets on GEO, ATIS and JOBS",
		Example: "  purport bench accuracy --only 'geo test' --out results",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		o.Data, o.Sweep, o.Log = folders.data, folders.sweepOptions(c), c.warnf
		return runExperiment(c, folders, "accuracy", bench.Accuracy, o)
	})
	folders.add(cmd)
	registerDevice(cmd, &o.Device)
	flags := cmd.Flags()
	o.Only = addOnly(cmd, "geo test tree 2")
	flags.StringVar(&o.Vectors, "vectors", "", "GloVe `file` for the preset best")
	flags.BoolVar(&o.Quick, "quick", false, "a few short runs, to try the machinery")
	return cmd
}
