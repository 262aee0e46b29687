package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

func newEighCommand() *cobra.Command {
	s := newSolver("eigh A", "Compute the eigenvalues of a symmetric or Hermitian matrix",
		"The result is a column, in ascending order.", "  tilemat eigh a.mtx\n  tilemat eigh a.npy -o values.npy --vectors vectors.npy")
	var vectors outputFlags
	s.cmd.Flags().StringVar(&vectors.path, "vectors", "", "also write the eigenvectors, as columns, to `FILE`")
	var triangle triangleFlag
	s.cmd.Flags().Var(&triangle, "triangle", "read only the `lower|upper` triangle of A (default: both, which must nearly agree)")
	return s.decompose(func(ctx context.Context, a *core.Matrix, vectors bool, options linalg.Options) ([]*core.Matrix, error) {
		options.Triangle = triangle.value
		return linalg.Eigh(ctx, a, vectors, options)
	}, &vectors)
}

// triangleFlag is the value of --triangle.
type triangleFlag struct {
	name  string
	value linalg.Triangle
}

func (f *triangleFlag) String() string { return f.name }
func (f *triangleFlag) Type() string   { return "triangle" }

func (f *triangleFlag) Set(name string) error {
	value, ok := map[string]linalg.Triangle{"lower": linalg.LowerTriangle, "upper": linalg.UpperTriangle}[name]
	if !ok {
		return errors.New("want lower or upper")
	}
	f.name, f.value = name, value
	return nil
}

func newSVDCommand() *cobra.Command {
	s := newSolver("svd A", "Compute the singular values of a matrix",
		"The result is a column S, in descending order. With the thin U and V, A = U·diag(S)·Vᴴ.",
		"  tilemat svd a.csv\n  tilemat svd a.npy -o s.npy --u u.npy --v v.npy")
	var u, v outputFlags
	s.cmd.Flags().StringVar(&u.path, "u", "", "also write the left singular vectors, as columns, to `FILE`")
	s.cmd.Flags().StringVar(&v.path, "v", "", "also write the right singular vectors, as columns, to `FILE`")
	return s.decompose(linalg.SVD, &u, &v)
}

type decomposition func(ctx context.Context, a *core.Matrix, vectors bool, options linalg.Options) ([]*core.Matrix, error)

// decompose is run for an operation that gives values, and then vectors for
// each of the outputs. Those without a path are not wanted.
func (s solver) decompose(compute decomposition, vectors ...*outputFlags) *cobra.Command {
	wanted := func(out *outputFlags) bool { return out.path != "" }
	s.cmd.PreRunE = func(*cobra.Command, []string) error {
		taken := []string{s.output.destination()}
		for _, out := range vectors {
			if !wanted(out) {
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
	estimate := func(in []*table.Table) workload { return spectralWorkload(in[0], slices.ContainsFunc(vectors, wanted)) }
	return s.run(estimate, func(ctx context.Context, in []*core.Matrix, options linalg.Options) (*core.Matrix, error) {
		results, err := compute(ctx, in[0], slices.ContainsFunc(vectors, wanted), options)
		if !hasResult(err) {
			return nil, err
		}
		for i, out := range vectors {
			if !wanted(out) {
				continue
			}
			if err := out.writeMatrix(s.cmd, results[1+i]); err != nil {
				return nil, err
			}
		}
		values := results[0]
		if t := values.Type(); t.IsComplex() {
			values = values.Real(t.Real())
		}
		return values, err
	})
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
