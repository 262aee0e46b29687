package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/sparse"
)

// An iteration runs the sparse solvers for a command, with the flags that steer them.
type iteration struct {
	*job
	tolerance float64
	maxSteps  countFlag
}

func newIteration(j *job) *iteration {
	it := &iteration{job: j}
	j.cmd.Flags().Float64Var(&it.tolerance, "tolerance", 0,
		"for a sparse matrix, stop at this relative `RESIDUAL` (default 1e-8, or 1e-4 in single precision)")
	j.cmd.Flags().Var(&it.maxSteps, "max-steps", "for a sparse matrix, give up after `N` steps (default 10 for each column of A, plus 1000)")
	j.flagChecks = append(j.flagChecks, func() error { return checkTolerance(it.tolerance) })
	return it
}

func checkTolerance(tolerance float64) error {
	if !(tolerance >= 0 && tolerance <= 1) {
		return usageError{errors.New("--tolerance must be from 0 to 1")}
	}
	return nil
}

// run calls a solver with the options of the flags, and shows its progress.
func (it *iteration) run(name string, solver func(sparse.Options) error) (stats sparse.Stats, err error) {
	report, erase := showProgress(it.cmd.ErrOrStderr(), name)
	defer erase()
	options := sparse.Options{MaxSteps: int(it.maxSteps), Progress: report, Stats: &stats}
	if it.cmd.Flags().Changed("tolerance") {
		options.Tolerance = &it.tolerance
	}
	err = solver(options)
	return stats, err
}

// conclude says how the named solver ended. One that gave up has still left a
// result, so the command fails only once that is written.
func (it *iteration) conclude(name string, stats sparse.Stats, err error) error {
	if errors.Is(err, core.ErrNoConvergence) {
		it.failure = fmt.Errorf("%w; the last iterate was written", err)
		return nil
	}
	if err == nil {
		it.note("%s took %d steps to a relative residual of %.2g", name, stats.Steps, stats.Residual)
	}
	return err
}

// A method is a sparse solver of A·X = B.
type method struct {
	name  string
	solve func(context.Context, *sparse.Operator, *core.Matrix, sparse.Options) (*core.Matrix, error)
}

// methodsFor lists the methods to try on a, the cheapest first. CG itself finds
// out whether a is symmetric, and in time whether it is definite.
func methodsFor(ctx context.Context, a *sparse.Matrix) ([]method, error) {
	if rows, cols := a.Shape(); rows != cols {
		return []method{{"LSMR", sparse.LSMR}}, nil
	}
	methods := []method{{"CG", sparse.CG}, {"BiCGStab", sparse.BiCGStab}, {"GMRES", sparse.GMRES}}
	onDevice := a.Diagonal()
	defer onDevice.Free()
	diagonal, err := download(ctx, onDevice)
	if err != nil {
		return nil, err
	}
	for i := range diagonal.Len() {
		if !(real(diagonal.At(i)) > 0) {
			return methods[1:], nil
		}
	}
	return methods, nil
}

// solve returns the solution by the first method that succeeds, or else the best iterate.
func (it *iteration) solve(ctx context.Context, dev *core.Device, in []*table.Table) (*core.Matrix, error) {
	a, b := uploadSparse(dev, in[0]), uploadDense(dev, in[1])
	methods, err := methodsFor(ctx, a)
	if err != nil {
		return nil, err
	}
	if rows, cols := a.Shape(); rows != cols { // even with --quiet, as a dense one would be refused
		say(it.cmd, "the matrix is %d×%d, so X is a least-squares solution", rows, cols)
	}
	var best struct {
		name  string
		x     *core.Matrix
		stats sparse.Stats
		err   error
	}
	for i, m := range methods {
		var x *core.Matrix
		stats, err := it.run(m.name, func(options sparse.Options) (err error) {
			x, err = m.solve(ctx, &sparse.Operator{Sparse: a}, b, options)
			return err
		})
		if errors.Is(err, core.ErrNotSymmetric) {
			continue
		}
		if !errors.Is(err, core.ErrNoConvergence) {
			return x, it.conclude(m.name, stats, err)
		}
		if best.x == nil || stats.Residual <= best.stats.Residual {
			best.name, best.x, best.stats, best.err = m.name, x, stats, err
		}
		// On a definite matrix, no other method would do better than CG.
		if i == len(methods)-1 || m.name == "CG" && !errors.Is(err, core.ErrNotPositiveDefinite) {
			break
		}
		why := "did not converge"
		if m.name == "CG" {
			why = "found that the matrix is not positive definite"
		}
		it.note("%s %s: trying %s", m.name, why, methods[i+1].name)
	}
	return best.x, it.conclude(best.name, best.stats, best.err)
}

// eigenpairs returns the values and the vectors of so many of the largest or smallest eigenpairs.
func (it *iteration) eigenpairs(ctx context.Context, a *sparse.Matrix, count int, smallest bool) ([]*core.Matrix, error) {
	pairs := make([]*core.Matrix, 2)
	stats, err := it.run("Eigsh", func(options sparse.Options) (err error) {
		options.Smallest = smallest
		pairs[0], pairs[1], err = sparse.Eigsh(ctx, &sparse.Operator{Sparse: a}, count, options)
		return err
	})
	if err := it.conclude("Eigsh", stats, err); err != nil {
		return nil, err
	}
	return withRealValues(pairs, nil)
}
