package main

import (
	"errors"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// gonumTrial is newTrial's case in gonum, whose factorizations also estimate
// their condition.
func gonumTrial(name string, n int) *trial {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(rows, cols int) *mat.Dense {
		m := mat.NewDense(rows, cols, nil)
		m.Apply(func(_, _ int, _ float64) float64 { return r.NormFloat64() }, m)
		return m
	}
	a, b := random(n, n), random(n, 1)
	if name == "cholesky" || name == "eigh" {
		a.Add(a, mat.DenseCopyOf(a.T()))
	}
	for i := 0; name == "cholesky" && i < n; i++ {
		a.Set(i, i, a.At(i, i)+float64(n+10))
	}
	symmetric := mat.NewSymDense(n, a.RawMatrix().Data)

	// residual returns ‖product − want‖ over ‖a‖, in units of n·ε.
	residual := func(want mat.Matrix, factors ...mat.Matrix) float64 {
		var d mat.Dense
		d.Product(factors...)
		d.Sub(&d, want)
		return mat.Norm(&d, 1) / mat.Norm(a, 1) / (float64(n) * 0x1p-52)
	}
	succeeded := func(ok bool) error {
		if !ok {
			return errors.New("gonum failed at " + name)
		}
		return nil
	}
	var x, u, v mat.Dense
	var cholesky mat.Cholesky
	var qr mat.QR
	var eigen mat.EigenSym
	var svd mat.SVD
	return map[string]*trial{
		"solve": {
			func() error { return x.Solve(a, b) },
			func() (float64, error) { return residual(b, a, &x) / mat.Norm(&x, 1), nil },
		},
		"cholesky": {
			func() error { return succeeded(cholesky.Factorize(symmetric)) },
			func() (float64, error) {
				err := cholesky.SolveTo(&x, b)
				return residual(b, a, &x) / mat.Norm(&x, 1), err
			},
		},
		"qr": {
			func() error { qr.Factorize(a); return nil },
			func() (float64, error) {
				qr.QTo(&u)
				qr.RTo(&v)
				return residual(a, &u, &v), nil
			},
		},
		"eigh": {
			func() error { return succeeded(eigen.Factorize(symmetric, true)) },
			func() (float64, error) {
				eigen.VectorsTo(&v)
				return residual(a, &v, mat.NewDiagDense(n, eigen.Values(nil)), v.T()), nil
			},
		},
		"svd": {
			func() error { return succeeded(svd.Factorize(a, mat.SVDThin)) },
			func() (float64, error) {
				svd.UTo(&u)
				svd.VTo(&v)
				return residual(a, &u, mat.NewDiagDense(n, svd.Values(nil)), v.T()), nil
			},
		},
	}[name]
}
