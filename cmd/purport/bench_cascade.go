package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
)

func newBenchCascadeCommand() *cobra.Command {
	var (
		folders benchFlags
		o       bench.CascadeOptions
	)
	cmd := withAction(&cobra.Command{
		Use:     "cascade",
		Short:   "Plot the share of requests answered here, as a server learns from its fallback",
		Example: "  purport data fetch clinc150\n  purport bench cascade --only 'clinc150 gold'",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		if o.Requests < 5 {
			return usagef("--requests must be at least 5, not %d", o.Requests)
		}
		o.Data, o.Sweep, o.FallbackKey = folders.data, folders.sweepOptions(c), strings.TrimSpace(os.Getenv(fallbackKeyVariable))
		return runExperiment(c, folders, "cascade", bench.Cascade, o)
	})
	folders.add(cmd)
	o.Only = addOnly(cmd, "cascade clinc150 noisy seed 1")
	flags := cmd.Flags()
	flags.IntVar(&o.Seeds, "seeds", 3, "shuffles of each stream")
	flags.IntVar(&o.Requests, "requests", 5000, "most requests in a stream")
	flags.BoolVar(&o.Dev, "dev", false, "take the sentences from development files")
	flags.StringVar(&o.Fallback, "fallback", "", "base `URL` of a real fallback (default: a stand-in that returns the gold calls)")
	flags.StringVar(&o.FallbackModel, "fallback-model", "", "`NAME` of its model")
	return cmd
}
