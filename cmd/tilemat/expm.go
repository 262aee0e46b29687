package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

func newExpmCommand() *cobra.Command {
	s := newSolver("expm A", "Compute the exponential of a square matrix",
		"If A is so large that few digits are left, the answer comes with a warning.", "  tilemat expm generator.csv -o transitions.csv")
	return s.run(expmWorkload, func(ctx context.Context, in []*core.Matrix, options linalg.Options) (*core.Matrix, error) {
		return linalg.Expm(ctx, in[0], options)
	})
}
