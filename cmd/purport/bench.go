package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
	"github.com/purport/purport/internal/files/atomicfile"
)

func newBenchCommand() *cobra.Command {
	group := groupCommand("bench", "Run the experiments and report on them")
	group.Example = "  purport data fetch geo\n  purport bench accuracy --out results"
	// One command a line, in the order of the help.
	group.AddCommand(
		newBenchAccuracyCommand(),
		newBenchTransferCommand(),
		newBenchAssistantCommand(),
		newBenchConfidenceCommand(),
		newBenchAdaptCommand(),
		newBenchCascadeCommand(),
		newBenchSpeedCommand(),
		newBenchInstructCommand(),
	)
	return group
}

// benchFlags are the flags that the experiments share.
type benchFlags struct {
	data, out string
	shard     bench.Shard
}

// addFolders defines --data and --out.
func (f *benchFlags) addFolders(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.data, "data", bench.DataDir(), "`DIR` that holds the data sets, as filled by 'data fetch'")
	cmd.Flags().StringVar(&f.out, "out", "results", "`DIR` for reports and each run's result")
}

// add defines --data, --out and --shard, for an experiment that is a sweep.
func (f *benchFlags) add(cmd *cobra.Command) {
	f.addFolders(cmd)
	cmd.Flags().Var(&f.shard, "shard", "do only share K of N of the runs, and write no report")
}

// addOnly defines --only, and returns its value.
func addOnly(cmd *cobra.Command, example string) *regexp.Regexp {
	only := new(regexp.Regexp)
	cmd.Flags().TextVar(only, "only", regexp.MustCompile(""), "do only the runs whose key, such as '"+example+"', matches this `regexp`")
	return only
}

// sweepOptions gives each of the call's threads one run at a time.
func (f *benchFlags) sweepOptions(c *call) bench.Sweep {
	return bench.Sweep{
		Dir: f.out, Shard: f.shard, Workers: c.threads,
		Progress: func(key string, done, total int) { c.warnf("run %d of %d done: %s", done, total, key) },
	}
}

// runExperiment prints an experiment's report, and writes it to --out as NAME.md and
// NAME.json. A shard has none.
func runExperiment[O any](c *call, f benchFlags, name string, experiment func(context.Context, O) (fmt.Stringer, error), options O) error {
	report, err := experiment(c.interruptible(), options)
	if report == nil || err != nil {
		return err
	}
	c.print(report, "%s", report)
	encoded, err := json.MarshalIndent(report, "", " ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.out, 0o777); err != nil {
		return err
	}
	stem := filepath.Join(f.out, name)
	return errors.Join(atomicfile.WriteFile(stem+".md", []byte(report.String())), atomicfile.WriteFile(stem+".json", encoded))
}
