package main

import (
	"regexp"

	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/bench/accuracy"
)

func newBenchAccuracyCommand() *cobra.Command {
	var (
		folders benchFlags
		o       accuracy.Options
		only    string
	)
	cmd := withAction(&cobra.Command{
		Use:     "accuracy",
		Short:   "Score the paper's models and the presets on GEO, ATIS and JOBS",
		Example: "  purport bench accuracy --only 'geo test' --out results",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) (err error) {
		if err := checkDevice(o.Device); err != nil {
			return err
		}
		if o.Only, err = regexp.Compile(only); err != nil {
			return usagef("--only: %w", err)
		}
		o.Data, o.Sweep, o.Log = folders.data, folders.sweepOptions(c), c.warnf
		ctx, stop := c.interruptible()
		defer stop()
		report, err := accuracy.Run(ctx, o)
		if report == nil {
			return err
		}
		return folders.publish(c, "accuracy", report)
	})
	folders.add(cmd)
	registerDevice(cmd, &o.Device)
	flags := cmd.Flags()
	flags.StringVar(&only, "only", "", "do only the runs whose key, such as 'geo test tree 2', matches this `regexp`")
	flags.StringVar(&o.Vectors, "vectors", "", "GloVe `file` for the preset best")
	flags.BoolVar(&o.Quick, "quick", false, "a few short runs, to try the machinery")
	return cmd
}
