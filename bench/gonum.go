package main

import (
	"context"
	"errors"
	"sync"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/bench/benchmark"
	"github.com/tilemat/tilemat/blas/gonumblas"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/linalg/gonumlapack"
)

// hostLibrary is the part of a library whose calls end with their results in host memory.
type hostLibrary struct {
	call func() error
	// at returns an element of an output, by row-major position.
	at func(output, position int) float64
}

func (l *hostLibrary) Run(_ context.Context, _ string, count int) (time.Duration, error) {
	return benchmark.Batch(count, l.call, func() error { return nil })
}

func (l *hostLibrary) Read(_ context.Context, output int, positions []int) ([]float64, error) {
	values := make([]float64, len(positions))
	for i, p := range positions {
		values[i] = l.at(output, p)
	}
	return values, nil
}

// prepareSquare sets up an untransposed product of square matrices for a BLAS.
func prepareSquare[T float32 | float64](l *hostLibrary, c benchmark.Case, gemm func(n int, a, b, c []T)) {
	a, b, product := benchmark.Data[T](c.Inputs[0]), benchmark.Data[T](c.Inputs[1]), make([]T, c.N*c.N)
	l.call = func() error { gemm(c.N, a, b, product); return nil }
	l.at = func(_, p int) float64 { return float64(product[p]) }
}

// gonumLibrary is a plain gonum program. Its factorizations also estimate their condition.
type gonumLibrary struct{ hostLibrary }

// newGonumOn is the same program after the line that switches its BLAS or, for the library
// "gonumlapack", its LAPACK.
func newGonumOn(dev *tilemat.Device, library string) *gonumLibrary {
	if library == "gonumlapack" {
		lapack64.Use(gonumlapack.New(dev))
	} else {
		blas64.Use(gonumblas.New(dev))
	}
	return new(gonumLibrary)
}

// prepareTransform plans once, and writes into slices that it keeps. gonum has only
// the transform of one line, so a 2-D one copies each column out and back.
func (l *gonumLibrary) prepareTransform(c benchmark.Case) {
	a := simd.Cast[complex128](benchmark.Data[float64](c.Inputs[0]))
	result, column := make([]complex128, len(a)), make([]complex128, c.M)
	across, down := fourier.NewCmplxFFT(c.N), fourier.NewCmplxFFT(c.M)
	l.call = func() error {
		for i := range c.M {
			across.Coefficients(result[i*c.N:][:c.N], a[i*c.N:][:c.N])
		}
		for j := 0; j < c.N && c.Op == "fft2"; j++ {
			simd.Copy(column, 0, 1, result, j, c.N, c.M)
			simd.Copy(result, j, c.N, down.Coefficients(column, column), 0, 1, c.M)
		}
		return nil
	}
	l.at = func(_, p int) float64 { return simd.Cast[float64](result)[p] }
}

func (l *gonumLibrary) Prepare(_ context.Context, c benchmark.Case, _ bool) ([]string, error) {
	if c.DType() == c128 {
		l.prepareTransform(c)
		return benchmark.DefaultWay, nil
	}
	if c.DType() == f32 {
		prepareSquare(&l.hostLibrary, c, func(n int, a, b, c []float32) {
			blas32.Implementation().Sgemm(blas.NoTrans, blas.NoTrans, n, n, n, 1, a, n, b, n, 0, c, n)
		})
		return benchmark.DefaultWay, nil
	}
	dense := func(in benchmark.Input) *mat.Dense {
		return mat.NewDense(in.Rows, in.Cols, benchmark.Data[float64](in))
	}
	a, b := dense(c.Inputs[0]), dense(c.Inputs[1])
	var symmetric *mat.SymDense
	if c.Inputs[0].Kind != benchmark.Uniform {
		symmetric = mat.NewSymDense(c.N, a.RawMatrix().Data)
	}
	succeeded := func(ok bool) error {
		if !ok {
			return errors.New("the factorization failed")
		}
		return nil
	}
	var (
		x, u, v  mat.Dense
		cholesky mat.Cholesky
		qr       mat.QR
		eigen    mat.EigenSym
		general  mat.Eigen
		svd      mat.SVD
		pc       stat.PC
	)
	column := func(values []float64) mat.Matrix { return mat.NewVecDense(len(values), values) }
	onlyX := func() []mat.Matrix { return []mat.Matrix{&x} }
	steps := map[string]struct {
		call    func() error
		outputs func() []mat.Matrix
	}{
		"gemm":    {func() error { x.Mul(a, b); return nil }, onlyX},
		"matmul":  {func() error { x = mat.Dense{}; x.Mul(a, b); return nil }, onlyX},
		"solve":   {func() error { return x.Solve(a, b) }, onlyX},
		"lstsq":   {func() error { return x.Solve(a, b) }, onlyX},
		"inverse": {func() error { return x.Inverse(a) }, onlyX},
		"pca": {
			func() error { return succeeded(pc.PrincipalComponents(a, nil)) },
			func() []mat.Matrix { pc.VectorsTo(&v); return []mat.Matrix{column(pc.VarsTo(nil)), &v} },
		},
		"cholesky": {
			func() error { return succeeded(cholesky.Factorize(symmetric)) },
			func() []mat.Matrix { return []mat.Matrix{cholesky.RawU().T()} },
		},
		"qr": {
			func() error { qr.Factorize(a); return nil },
			func() []mat.Matrix { qr.QTo(&u); qr.RTo(&v); return []mat.Matrix{&u, &v} },
		},
		"eigh": {
			func() error { return succeeded(eigen.Factorize(symmetric, true)) },
			func() []mat.Matrix { eigen.VectorsTo(&v); return []mat.Matrix{column(eigen.Values(nil)), &v} },
		},
		"eig": {
			func() error { return succeeded(general.Factorize(a, mat.EigenRight)) },
			func() []mat.Matrix {
				var vectors mat.CDense
				general.VectorsTo(&vectors)
				return []mat.Matrix{column(simd.Cast[float64](general.Values(nil))), column(simd.Cast[float64](vectors.RawCMatrix().Data))}
			},
		},
		"svd": {
			func() error { return succeeded(svd.Factorize(a, mat.SVDThin)) },
			func() []mat.Matrix { svd.UTo(&u); svd.VTo(&v); return []mat.Matrix{column(svd.Values(nil)), &u, &v} },
		},
	}[c.Op]
	outputs := sync.OnceValue(steps.outputs)
	l.call = steps.call
	l.at = func(output, p int) float64 {
		m := outputs()[output]
		_, cols := m.Dims()
		return m.At(p/cols, p%cols)
	}
	return benchmark.DefaultWay, nil
}
