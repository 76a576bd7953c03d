package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/engine/kernel"
)

func newDoctorCommand() *cobra.Command {
	var (
		device string
		quick  bool
	)
	cmd := withAction(&cobra.Command{
		Use:   "doctor",
		Short: "Name the kernels in use and check them against the reference",
		Long: "Name the kernels in use and check them against the reference.\n\n" +
			"The environment variable " + kernel.Variable + " forces a slower set, such as avx2 or portable.",
		Example: "  purport doctor\n  purport doctor --device cuda",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		findings, err := open.Examine(device, c.threads, quick)
		for _, f := range findings {
			c.print(f, "%s on %s: %d of %d checks passed, worst error %.1e (limit %.0e)\n",
				f.Device, f.Platform, f.Checks-len(f.Failures), f.Checks, f.WorstError, f.Tolerance)
			for _, failure := range f.Failures {
				c.warnf("%s", failure)
				err = errors.New("this device gives wrong results; on a CPU, " + kernel.Variable + "=portable avoids its kernels")
			}
		}
		return err
	})
	registerDevice(cmd, &device)
	cmd.Flags().BoolVar(&quick, "quick", false, "leave out the large sizes")
	return cmd
}
