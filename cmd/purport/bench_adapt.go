package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
)

func newBenchAdaptCommand() *cobra.Command {
	var (
		f benchFlags
		o bench.AdaptOptions
	)
	cmd := withAction(&cobra.Command{
		Use:   "adapt",
		Short: "Compare the ways of teaching: accuracy, time and what they break",
		Long: `Compare the ways of teaching on GEO and ATIS, and on the Overnight sets if the
data folder has them. On the assistants' sets that it has, compare lessons by form
with retraining, with MiniLM.

It writes adapt.md, adapt.json and two plots to --out, and keeps the base models
and each run's result there, so that it resumes. Lessons are timed on one core;
--threads is for training the base models.`,
		Example: "  purport data fetch geo\n  purport bench adapt --quick --out results",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		if o.Lessons < 0 {
			return usagef("--lessons must be at least 1, not %d", o.Lessons)
		}
		o.Data, o.Sweep = f.data, f.sweepOptions(c)
		return runExperiment(c, f, "adapt", bench.Adapt, o)
	})
	f.add(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.Quick, "quick", false, "GEO alone, with three lessons for the methods that train")
	flags.BoolVar(&o.Paper, "paper", false, "the paper's own experiment at its size, with and without paraphrase attention; it takes hours")
	flags.BoolVar(&o.Tuning, "tuning", false, "use the half of the lists that settings are chosen on")
	flags.StringVar(&o.Only, "only", "", "do only the runs with all these `WORDS` in their name, such as \"geo auto\"")
	flags.IntVar(&o.Lessons, "lessons", 0, "lessons of each kind for the methods that train (default 10 for GEO, 3 for ATIS)")
	flags.StringVar(&o.Vectors, "vectors", "", "`FILE` of vectors of stems (default: vectors/glove-100d-stems.txt.gz in --data, if there)")
	flags.Uint64Var(&o.Seed, "seed", 1, "seed of the base models and of the choice of pairs")
	registerDevice(cmd, &o.Device)
	return cmd
}
