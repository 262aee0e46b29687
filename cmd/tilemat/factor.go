package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

func newQRCommand() *cobra.Command {
	s := newSolver("qr A", "Factor a matrix as A = Q·R",
		"The result is the upper triangular R, whose diagonal is not negative. The thin Q has orthonormal columns.",
		"  tilemat qr a.csv\n  tilemat qr a.npy -o r.npy --q q.npy")
	var q outputFlags
	s.cmd.Flags().StringVar(&q.path, "q", "", "also write Q to `FILE`")
	return s.decompose(qrWorkload, func(ctx context.Context, a *core.Matrix, _ bool, options linalg.Options) ([]*core.Matrix, error) {
		factors, err := factorsOf(ctx, linalg.QR, a, options)
		if factors == nil {
			return nil, err
		}
		return []*core.Matrix{factors[1], factors[0]}, err
	}, &q)
}

func newCholCommand() *cobra.Command {
	s := newSolver("chol A", "Factor a positive definite matrix as A = L·Lᴴ",
		"The result is the lower triangular L. A must be symmetric or Hermitian.", "  tilemat chol covariance.csv -o l.npy")
	triangle := addTriangleFlag(s.cmd)
	return s.run(choleskyWorkload, func(ctx context.Context, in []*core.Matrix, options linalg.Options) (*core.Matrix, error) {
		options.Triangle = triangle.value
		factors, err := factorsOf(ctx, linalg.Cholesky, in[0], options)
		if factors == nil {
			return nil, err
		}
		return factors[0], err
	})
}

type factorizer func(context.Context, *core.Matrix, linalg.Options) (*linalg.Factorization, error)

// factorsOf returns the factors of a. Those of a batch may come with an error for some members.
func factorsOf(ctx context.Context, factor factorizer, a *core.Matrix, options linalg.Options) ([]*core.Matrix, error) {
	f, err := factor(ctx, a, options)
	if !hasResult(err) {
		return nil, err
	}
	defer f.Free()
	factors, laterErr := f.Factors(ctx, linalg.Options{})
	return factors, cmp.Or(laterErr, err)
}
