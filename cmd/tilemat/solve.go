package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// A solver is a job that runs an operation of package linalg.
type solver struct{ *job }

func newSolver(use, short, long, example string) solver {
	j := newJob(use, short, long)
	j.computeType, j.cmd.Example = atLeastFloat32, example
	return solver{j}
}

// run makes compute the command's work. It shows progress on a terminal, and
// turns the error of a nearly singular matrix into a warning. A batch's result is
// kept even if some members have failed.
func (s solver) run(estimate estimator, compute func(context.Context, []*core.Matrix, linalg.Options) (*core.Matrix, error)) *cobra.Command {
	s.cmd.RunE = s.onDevice(estimate, func(ctx context.Context, in []*core.Matrix) (*core.Matrix, error) {
		report, erase := showProgress(s.cmd.ErrOrStderr(), s.cmd.Name())
		result, err := compute(ctx, in, linalg.Options{Progress: report})
		erase()
		if batch, ok := errors.AsType[*linalg.BatchError](err); ok {
			s.failure = s.reportMembers(batch, result.Count())
			return result, nil
		}
		if errors.Is(err, core.ErrIllConditioned) {
			say(s.cmd, "warning: %v", err)
			return result, nil
		}
		return result, err
	})
	return s.cmd
}

func newSolveCommand() *cobra.Command {
	s := newSolver("solve A B", "Solve A·X = B for a square A",
		"If A is nearly singular, the answer comes with a warning. A sparse A is solved by iteration,\nand by least squares if it is not square.",
		"  tilemat solve a.csv b.csv -o x.csv\n  tilemat solve mesh.mtx load.npy --sparse --tolerance 1e-10")
	s.addSparseMode(sparseMode{files: 1, denseCopies: 2, pays: fewColumns, estimate: sparseSolveWorkload, compute: newIteration(s.job).solve})
	return s.run(solveWorkload, func(ctx context.Context, in []*core.Matrix, options linalg.Options) (*core.Matrix, error) {
		return linalg.Solve(ctx, in[0], in[1], options)
	})
}

func newLstsqCommand() *cobra.Command {
	s := newSolver("lstsq A B", "Find the X that brings A·X nearest to B",
		"A may have any shape. Where many X fit alike, the result is the shortest.", "  tilemat lstsq features.csv targets.csv")
	tolerance := s.cmd.Flags().Float64("tolerance", 0,
		"count as 0 the singular values up to this `FRACTION` of the largest, with the columns scaled alike (default: rounding errors)")
	s.flagChecks = append(s.flagChecks, func() error { return checkTolerance(*tolerance) })
	return s.run(lstsqWorkload, func(ctx context.Context, in []*core.Matrix, options linalg.Options) (*core.Matrix, error) {
		if s.cmd.Flags().Changed("tolerance") {
			options.Tolerance = tolerance
		}
		x, rank, err := linalg.Lstsq(ctx, in[0], in[1], options)
		if full := min(in[0].Rows(), in[0].Cols()); err == nil && !x.IsBatch() && rank < full {
			say(s.cmd, "the matrix has rank %d, not %d: this is the shortest of the best fits", rank, full)
		}
		return x, err
	})
}

func newInvCommand() *cobra.Command {
	s := newSolver("inv A", "Invert a square matrix",
		"If A is nearly singular, the answer comes with a warning.", "  tilemat inv a.npy -o inverse.npy")
	return s.run(inverseWorkload, func(ctx context.Context, in []*core.Matrix, options linalg.Options) (*core.Matrix, error) {
		return linalg.Inverse(ctx, in[0], options)
	})
}
