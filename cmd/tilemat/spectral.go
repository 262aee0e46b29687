package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

func newEigCommand() *cobra.Command {
	s := newSolver("eig A", "Compute the eigenvalues of any square matrix",
		"The result is a complex column, by falling magnitude. For a symmetric or Hermitian matrix, eigh is faster.",
		"  tilemat eig a.csv\n  tilemat eig a.npy -o values.npy --vectors vectors.npy")
	var vectors outputFlags
	s.cmd.Flags().StringVar(&vectors.path, "vectors", "", "also write the right eigenvectors, as columns, to `FILE`")
	return s.decompose(eigWorkload, linalg.Eig, &vectors)
}

func newEighCommand() *cobra.Command {
	s := newSolver("eigh A", "Compute the eigenvalues of a symmetric or Hermitian matrix",
		"The result is a column, in ascending order.",
		"  tilemat eigh a.mtx\n  tilemat eigh a.npy -o values.npy --vectors vectors.npy\n  tilemat eigh mesh.mtx --count 6 --smallest --sparse")
	var vectors outputFlags
	var count countFlag
	s.cmd.Flags().StringVar(&vectors.path, "vectors", "", "also write the eigenvectors, as columns, to `FILE`")
	triangle := addTriangleFlag(s.cmd)
	s.cmd.Flags().Var(&count, "count", "give only the `K` largest eigenvalues")
	smallest := s.cmd.Flags().Bool("smallest", false, "make --count give the smallest, which are the most negative")
	it := newIteration(s.job)
	s.addSparseMode(sparseMode{
		files: 1, denseCopies: 3,
		possible: func() bool { return count > 0 && triangle.name == "" },
		pays:     func(in []*table.Table) bool { return int(count) <= in[0].Rows/100 },
		estimate: func(in []*table.Table) workload { return sparseEigenWorkload(in[0], int(count)) },
		compute: func(ctx context.Context, dev *core.Device, in []*table.Table) (*core.Matrix, error) {
			pairs, err := it.eigenpairs(ctx, uploadSparse(dev, in[0]), int(count), *smallest)
			if err != nil {
				return nil, err
			}
			return pairs[0], s.writeOthers([]*outputFlags{&vectors}, pairs[1:])
		},
	})
	s.requireFlag("count", "smallest", "sparse", "tolerance", "max-steps")
	s.flagChecks = append(s.flagChecks, func() error {
		if s.sparse.asked && triangle.name != "" {
			return usageError{errors.New("--sparse reads both triangles, and cannot take --triangle")}
		}
		return nil
	})
	return s.decompose(spectralWorkload, func(ctx context.Context, a *core.Matrix, vectors bool, options linalg.Options) ([]*core.Matrix, error) {
		options.Triangle = triangle.value
		if count == 0 || a.Rows() != a.Cols() { // which Eigh refuses
			return withRealValues(linalg.Eigh(ctx, a, vectors, options))
		}
		if err := count.check("--count", a.Rows(), a.Cols(), "eigenvalues"); err != nil {
			return nil, err
		}
		options.Range = &[2]int{a.Rows() - int(count), a.Rows()}
		if *smallest {
			options.Range = &[2]int{0, int(count)}
		}
		return withRealValues(linalg.Eigh(ctx, a, vectors, options))
	}, &vectors)
}

func newSVDCommand() *cobra.Command {
	s := newSolver("svd A", "Compute the singular values of a matrix",
		"The result is a column S, in descending order. With the thin U and V, A = U·diag(S)·Vᴴ.",
		"  tilemat svd a.csv\n  tilemat svd a.npy -o s.npy --u u.npy --v v.npy\n  tilemat svd large.npy --rank 20 --v components.npy")
	var u, v outputFlags
	var rank countFlag
	s.cmd.Flags().StringVar(&u.path, "u", "", "also write the left singular vectors, as columns, to `FILE`")
	s.cmd.Flags().StringVar(&v.path, "v", "", "also write the right singular vectors, as columns, to `FILE`")
	s.cmd.Flags().Var(&rank, "rank", "give only the `K` largest singular values and their vectors, which is faster for a large matrix")
	estimate := func(a *table.Table, vectors bool) workload {
		if rank == 0 {
			return spectralWorkload(a, vectors)
		}
		return truncatedWorkload(a, int(rank))
	}
	return s.decompose(estimate, func(ctx context.Context, a *core.Matrix, vectors bool, options linalg.Options) ([]*core.Matrix, error) {
		if rank == 0 {
			return withRealValues(linalg.SVD(ctx, a, vectors, options))
		}
		if err := rank.check("--rank", a.Rows(), a.Cols(), "singular values"); err != nil {
			return nil, err
		}
		return withRealValues(linalg.TruncatedSVD(ctx, a, int(rank), options))
	}, &u, &v)
}

// withRealValues gives a real type to the first result, which has no imaginary parts.
func withRealValues(results []*core.Matrix, err error) ([]*core.Matrix, error) {
	if results != nil && results[0].Type().IsComplex() {
		results[0] = results[0].Real(results[0].Type().Real())
	}
	return results, err
}

// countFlag is a positive count, or 0 if the flag was not given.
type countFlag int

func (f *countFlag) String() string { return strconv.Itoa(int(*f)) }
func (f *countFlag) Type() string   { return "int" }

func (f *countFlag) Set(text string) error {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return errors.New("want a whole number from 1")
	}
	*f = countFlag(count)
	return nil
}

// check returns an error unless a rows×cols matrix has that many of the named values.
func (f *countFlag) check(flag string, rows, cols int, values string) error {
	if most := min(rows, cols); int(*f) > most {
		return fmt.Errorf("%s is %d, but a %d×%d matrix has only %d %s", flag, *f, rows, cols, most, values)
	}
	return nil
}

// triangleFlag is the value of --triangle.
type triangleFlag struct {
	name  string
	value linalg.Triangle
}

func addTriangleFlag(cmd *cobra.Command) *triangleFlag {
	f := new(triangleFlag)
	cmd.Flags().Var(f, "triangle", "read only the `lower|upper` triangle of A (default: both, which must nearly agree)")
	return f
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
