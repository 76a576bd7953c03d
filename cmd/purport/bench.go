package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/atomicfile"
	"github.com/purport/purport/internal/fetch"
	"github.com/purport/purport/internal/sweep"
)

func newBenchCommand() *cobra.Command {
	group := groupCommand("bench", "Run the experiments and report on them")
	group.Example = "  purport data fetch geo\n  purport bench accuracy --out results"
	// One command a line, in the order of the help.
	group.AddCommand(
		newBenchAccuracyCommand(),
		newBenchTransferCommand(),
		newBenchAdaptCommand(),
		newBenchSpeedCommand(),
		newBenchInstructCommand(),
	)
	return group
}

// benchFlags are the flags that the experiments share.
type benchFlags struct {
	data, out string
	shard     sweep.Shard
}

// addFolders defines --data and --out.
func (f *benchFlags) addFolders(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.data, "data", fetch.DefaultDir(), "`DIR` that holds the data sets, as filled by 'data fetch'")
	cmd.Flags().StringVar(&f.out, "out", "results", "`DIR` for reports and each run's result")
}

// add defines --data, --out and --shard, for an experiment that is a sweep.
func (f *benchFlags) add(cmd *cobra.Command) {
	f.addFolders(cmd)
	cmd.Flags().Var(&f.shard, "shard", "do only share K of N of the runs, and write no report")
}

// sweepOptions gives each of the call's threads one run at a time.
func (f *benchFlags) sweepOptions(c *call) sweep.Options {
	return sweep.Options{
		Dir: f.out, Shard: f.shard, Workers: c.threads,
		Progress: func(key string, done, total int) { c.warnf("run %d of %d done: %s", done, total, key) },
	}
}

// publish prints an experiment's report, and writes it as NAME.md and NAME.json.
func (f *benchFlags) publish(c *call, name string, report fmt.Stringer) error {
	if c.json {
		c.printJSON(report)
	} else {
		c.printf("%s", report)
	}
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
