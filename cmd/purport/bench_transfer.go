package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
)

func newBenchTransferCommand() *cobra.Command {
	var (
		folders benchFlags
		o       bench.TransferOptions
	)
	cmd := withAction(&cobra.Command{
		Use:     "transfer",
		Short:   "Score accuracy and confidence on unprepared data in other notations",
		Example: "  purport bench transfer --data data --python ~/torch/bin/python --only funql",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		if err := o.Train.Check(); err != nil {
			return usageError{err}
		}
		o.Data, o.Sweep = folders.data, folders.sweepOptions(c)
		if o.HeldOut {
			return runExperiment(c, folders, "transfer-held-out", bench.Transfer, o)
		}
		return runExperiment(c, folders, "transfer", bench.Transfer, o)
	})
	folders.add(cmd)
	registerDevice(cmd, &o.Train.Device)
	flags := cmd.Flags()
	o.Only = addOnly(cmd, "transfer top peer seed 1")
	flags.IntVar(&o.Seeds, "seeds", 3, "runs on each set")
	flags.BoolVar(&o.HeldOut, "held-out", false, "score a fifth of each training file instead, and fit the confidence to it")
	flags.StringVar(&o.Train.Preset, "preset", "default", "default, paper or best")
	flags.StringVar(&o.Train.Decoder, "decoder", "seq", "seq or tree")
	flags.IntVar(&o.Train.Epochs, "epochs", 0, "epochs of each run (default: the preset's)")
	flags.StringVar(&o.Python, "python", "", "`interpreter` that has PyTorch; without it the peer is left out")
	flags.IntVar(&o.PeerSeeds, "peer-seeds", 1, "runs of the peer on each set")
	flags.IntVar(&o.PeerEpochs, "peer-epochs", 0, "the peer's epochs on sets of over 1,000 examples (default: 90, or 80 from 2,000 on)")
	return cmd
}
