package main

import (
	"regexp"

	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/bench/transfer"
)

func newBenchTransferCommand() *cobra.Command {
	var (
		folders benchFlags
		o       transfer.Options
		only    string
	)
	cmd := withAction(&cobra.Command{
		Use:     "transfer",
		Short:   "Score accuracy and confidence on unprepared data in other notations",
		Example: "  purport bench transfer --data data --python ~/torch/bin/python --only funql",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) (err error) {
		if o.Only, err = regexp.Compile(only); err != nil {
			return usagef("--only: %w", err)
		}
		if err := o.Train.Check(); err != nil {
			return usageError{err}
		}
		o.Data, o.Sweep = folders.data, folders.sweepOptions(c)
		ctx, stop := c.interruptible()
		defer stop()
		report, err := transfer.Run(ctx, o)
		if report == nil {
			return err
		}
		if o.HeldOut {
			return folders.publish(c, "transfer-held-out", report)
		}
		return folders.publish(c, "transfer", report)
	})
	folders.add(cmd)
	registerDevice(cmd, &o.Train.Device)
	flags := cmd.Flags()
	flags.StringVar(&only, "only", "", "do only the runs whose key, such as 'transfer top peer seed 1', matches this `regexp`")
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
