package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
	"github.com/purport/purport/train"
)

func newBenchAssistantCommand() *cobra.Command {
	var (
		folders benchFlags
		o       bench.AssistantOptions
	)
	cmd := withAction(&cobra.Command{
		Use:     "assistant",
		Short:   "Score encoders and presets on few examples of real people's wording",
		Example: "  purport data fetch banking77 clinc150 curekart\n  purport bench assistant --python ~/st/bin/python",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) (err error) {
		if slices.Contains(o.Presets, "") || slices.Contains(o.Encoders, "") {
			return usagef("--encoders and --presets cannot have an empty name")
		}
		for _, preset := range o.Presets {
			if err := (train.Options{Preset: preset, Epochs: o.Epochs}).Check(); err != nil {
				return usageError{err}
			}
		}
		if o.Program, err = os.Executable(); err != nil {
			return err
		}
		o.Data, o.Sweep = folders.data, folders.sweepOptions(c)
		if o.Dev {
			return runExperiment(c, folders, "assistant-dev", bench.Assistant, o)
		}
		return runExperiment(c, folders, "assistant", bench.Assistant, o)
	})
	folders.add(cmd)
	o.Only = addOnly(cmd, "assistant banking77 minilm default seed 1")
	flags := cmd.Flags()
	flags.IntVar(&o.Seeds, "seeds", 3, "runs on each set")
	flags.BoolVar(&o.Dev, "dev", false, "score development files, or fifths of the training file, instead of test files")
	flags.StringSliceVar(&o.Encoders, "encoders", nil, "`encoders` to train with (default lstm,minilm, and multilingual on FunQL)")
	flags.StringSliceVar(&o.Presets, "presets", []string{"default"}, "`presets` to train each encoder with")
	flags.IntVar(&o.Epochs, "epochs", 0, "epochs of each run (default: the preset's)")
	flags.StringVar(&o.Python, "python", "", "`interpreter` that has scikit-learn and sentence-transformers; without it the peers are left out")
	return cmd
}
