package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/selfcheck"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check a device's results against the CPU's, and print a report",
		Long: `Check a device's results against the CPU's, and print a report.

Every family of kernels is run, which takes under a minute. The report names the
device, its driver, its limits and each failure: attach it to a bug report.`,
		Args: cobra.NoArgs,
	}
	device := addDeviceFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withDevice(*device, func(dev *core.Device) error { return checkDevice(cmd, dev) })
	}
	return cmd
}

func checkDevice(cmd *cobra.Command, dev *core.Device) error {
	say(cmd, "checking %s (%s)", dev, dev.Info().Name)
	report, err := selfcheck.Run(cmd.Context(), dev.Driver(), nil)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprint(cmd.OutOrStdout(), report.Text("")); err != nil {
		return err
	}
	if len(report.Failures) > 0 {
		return errors.New("this device cannot be trusted: name another with --device or $TILEMAT_DEVICE")
	}
	return nil
}
