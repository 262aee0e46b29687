package main

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/tune"
)

func newTuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Find the fastest product kernels for a GPU, and store them for all later use",
		Args:  cobra.NoArgs,
	}
	device := addDeviceFlag(cmd)
	budget := cmd.Flags().Duration("time", core.DefaultTuneTime, "about how long to search")
	dryRun := cmd.Flags().Bool("dry-run", false, "show the winners without storing them")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *budget <= 0 {
			return usageError{errors.New("--time must be positive")}
		}
		return withDevice(*device, func(dev *core.Device) error {
			say(cmd, "tuning %s (%s)", dev, dev.Info().Name)
			found, err := dev.Tune(cmd.Context(), core.TuneOptions{Budget: *budget, Store: !*dryRun})
			if len(found.Findings) > 0 {
				err = errors.Join(err, writeFindings(cmd.OutOrStdout(), found.Findings))
			} else if err == nil {
				say(cmd, "the cpu device needs no tuning; --device names a GPU")
			}
			if found.StoredIn != "" {
				say(cmd, "stored in %s", found.StoredIn)
			}
			return err
		})
	}
	return cmd
}

func writeFindings(out io.Writer, findings []tune.Finding) error {
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	// Flush reports a failure to write.
	_, _ = fmt.Fprintln(columns, "TYPE\tSIZE\tTRIED\tREJECTED\tGFLOP/S BEFORE\tAFTER\tKERNEL")
	for _, f := range findings {
		_, _ = fmt.Fprintf(columns, "%s\t%d\t%d\t%d\t%.1f\t%.1f\t%s\n",
			f.Slot.Type, f.Size, f.Tried, f.Rejected, f.Before, f.After, tune.Describe(f.Tile))
	}
	return columns.Flush()
}
