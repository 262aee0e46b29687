package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/linalg"
)

// newTrial prepares a case. The factorizations are timed up to the point where
// they can solve, as LAPACK's routines leave them.
func newTrial[T float32 | float64](ctx context.Context, dev *tilemat.Device, name string, n int, epsilon float64) (*trial, error) {
	type matrix = *tilemat.Matrix[T]
	inputs := dev.NewScope()
	a, b := tilemat.RandomNormal[T](inputs, n, n, 1), tilemat.RandomNormal[T](inputs, n, 1, 2)
	if name == "cholesky" || name == "eigh" {
		a = a.Add(a.T())
	}
	if name == "cholesky" {
		a = a.Add(tilemat.Identity[T](inputs, n).Scale(T(n + 10)))
	}
	// residual returns a matrix that should be 0, and one whose norm joins a's as its scale.
	var residual func() (matrix, matrix, error)
	one := tilemat.Ones[T](inputs, 1, 1)
	solved := func(x matrix, err error) (matrix, matrix, error) { return a.MatMul(x).Sub(b), x, err }

	work := map[string]func(a matrix) error{
		"solve": func(a matrix) error {
			x, err := linalg.Solve(ctx, a, b)
			residual = func() (matrix, matrix, error) { return solved(x, nil) }
			if errors.Is(err, linalg.ErrIllConditioned) { // as a large random matrix can be in float32
				return nil
			}
			return err
		},
		"cholesky": func(a matrix) error {
			f, err := linalg.Cholesky(ctx, a)
			residual = func() (matrix, matrix, error) { return solved(f.Solve(ctx, b)) }
			return err
		},
		"qr": func(a matrix) error {
			f, err := linalg.QR(ctx, a)
			residual = func() (matrix, matrix, error) {
				q, r, err := f.Factors(ctx)
				return q.MatMul(r).Sub(a), one, err
			}
			return err
		},
		"eigh": func(a matrix) error {
			values, vectors, err := linalg.Eigh(ctx, a)
			residual = func() (matrix, matrix, error) {
				return vectors.MulElem(values.T()).MatMul(vectors.T()).Sub(a), one, nil
			}
			return err
		},
		"svd": func(a matrix) error {
			u, s, v, err := linalg.SVD(ctx, a)
			residual = func() (matrix, matrix, error) { return u.MulElem(s.T()).MatMul(v.T()).Sub(a), one, nil }
			return err
		},
	}[name]
	if work == nil {
		return nil, fmt.Errorf("there is no case %q", name)
	}

	results := dev.NewScope()
	return &trial{
		call: func() error {
			results.Close()
			results = dev.NewScope()
			return errors.Join(work(a.In(results)), dev.Wait(ctx))
		},
		check: func() (float64, error) {
			defer inputs.Close()
			defer results.Close()
			r, scale, err := residual()
			norm := func(m matrix) matrix { return m.Norm(tilemat.OneNorm) }
			ratio, readErr := norm(r).DivElem(norm(a)).DivElem(norm(scale)).Item(ctx)
			return float64(ratio) / (float64(n) * epsilon), errors.Join(err, readErr)
		},
	}, a.Wait(ctx)
}
