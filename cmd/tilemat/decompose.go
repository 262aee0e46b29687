package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// A decomposition gives the command's result, and on request a matrix for each of its other outputs.
type decomposition func(ctx context.Context, a *core.Matrix, others bool, options linalg.Options) ([]*core.Matrix, error)

// decompose is run for an operation with other outputs. Those without a path are not wanted.
func (s solver) decompose(estimate func(a *table.Table, others bool) workload, compute decomposition, others ...*outputFlags) *cobra.Command {
	s.flagChecks = append(s.flagChecks, func() error { return s.addOutputs(others) })
	estimateAll := func(in []*table.Table) workload { return estimate(in[0], len(s.otherOutputs) > 0) }
	return s.run(estimateAll, func(ctx context.Context, in []*core.Matrix, options linalg.Options) (*core.Matrix, error) {
		results, err := compute(ctx, in[0], len(s.otherOutputs) > 0, options)
		if results == nil {
			return nil, err
		}
		if err := s.writeOthers(others, results[1:]); err != nil {
			return nil, err
		}
		return results[0], err
	})
}

// addOutputs checks the outputs that are wanted, and makes them the job's.
func (s solver) addOutputs(others []*outputFlags) error {
	taken := []string{s.output.destination()}
	for _, out := range others {
		if out.path == "" {
			continue
		}
		if slices.Contains(taken, out.destination()) {
			return usageError{fmt.Errorf("two results would both go to %s", out.destination())}
		}
		taken = append(taken, out.destination())
		if err := out.check(); err != nil {
			return err
		}
		out.stacked, s.otherOutputs = s.output.stacked, append(s.otherOutputs, out)
	}
	return nil
}

// writeOthers writes each matrix whose output is wanted.
func (s solver) writeOthers(others []*outputFlags, matrices []*core.Matrix) error {
	for i, out := range others {
		if out.path != "" {
			if err := out.writeMatrix(s.cmd, matrices[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// destination names where the output goes, alike for two spellings of one path.
func (out *outputFlags) destination() string {
	if out.isStandard() {
		return "standard output"
	}
	if path, err := filepath.Abs(out.path); err == nil {
		return path
	}
	return out.path
}
