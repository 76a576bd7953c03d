package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
)

func newBenchSpeedCommand() *cobra.Command {
	var (
		folders benchFlags
		o       bench.SpeedOptions
	)
	cmd := withAction(&cobra.Command{
		Use:     "speed",
		Short:   "Time training and parsing beside PyTorch and ONNX Runtime",
		Long:    "Time training and parsing beside PyTorch and ONNX Runtime. Nothing else should run meanwhile.",
		Example: "  purport bench speed --python ~/torch/bin/python",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) (err error) {
		if o.Rounds < 1 {
			return usagef("--rounds must be at least 1, not %d", o.Rounds)
		}
		for _, part := range o.Parts {
			if !slices.Contains(bench.SpeedParts(), part) {
				return usagef("there is no part %q; choose from %s", part, strings.Join(bench.SpeedParts(), ", "))
			}
		}
		if o.Program, err = os.Executable(); err != nil {
			return err
		}
		o.Data, o.Log = folders.data, c.warnf
		return runExperiment(c, folders, "speed", bench.Speed, o)
	})
	folders.addFolders(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.Python, "python", "", "`interpreter` that has PyTorch, sentence-transformers and onnxruntime; without it the peers are left out")
	flags.IntVar(&o.Rounds, "rounds", 3, "alternating rounds")
	flags.BoolVar(&o.Full, "full", false, "run the peer's whole training on ATIS instead of extrapolating its time")
	flags.StringSliceVar(&o.Parts, "parts", nil, "only these of "+strings.Join(bench.SpeedParts(), ", "))
	return cmd
}
