package lapack_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// matrix is the reference: a matrix on the host, in column-major order.
type matrix struct {
	rows, cols int
	data       []complex128
}

func generate(rows, cols int, f func(i, j int) complex128) matrix {
	a := matrix{rows, cols, make([]complex128, 0, rows*cols)}
	for j := range cols {
		for i := range rows {
			a.data = append(a.data, f(i, j))
		}
	}
	return a
}

func (a matrix) at(i, j int) complex128 { return a.data[j*a.rows+i] }

func (a matrix) adjoint() matrix {
	return generate(a.cols, a.rows, func(i, j int) complex128 { return cmplx.Conj(a.at(j, i)) })
}

func (a matrix) times(b matrix) matrix {
	return generate(a.rows, b.cols, func(i, j int) (sum complex128) {
		for k := range a.cols {
			sum += a.at(i, k) * b.at(k, j)
		}
		return sum
	})
}

// banded returns the matrix with the given diagonals, each of which may be nil.
func banded(rows, cols int, below, diagonal, above []complex128) matrix {
	return generate(rows, cols, func(i, j int) complex128 {
		switch {
		case i == j+1 && j < len(below):
			return below[j]
		case i == j && i < len(diagonal):
			return diagonal[i]
		case j == i+1 && i < len(above):
			return above[i]
		}
		return 0
	})
}

func diagonal(values []complex128) matrix { return banded(len(values), len(values), nil, values, nil) }

func ones(n int) []complex128 { return generate(n, 1, func(_, _ int) complex128 { return 1 }).data }

func asComplex(values []float64) []complex128 {
	return generate(len(values), 1, func(i, _ int) complex128 { return complex(values[i], 0) }).data
}

func realParts(a matrix) []float64 {
	parts := make([]float64, len(a.data))
	for i, z := range a.data {
		parts[i] = real(z)
	}
	return parts
}

// problem is one test of a routine, for an m×n matrix of one type.
type problem struct {
	*testing.T
	lapack.Workspace
	dtype driver.DType
	m, n  int
	rng   *rand.Rand
}

// eachProblem runs check on the CPU for each type and shape. The routines are the
// same on every back end, where the tests of package linalg run them.
func eachProblem(t *testing.T, shapes [][2]int, check func(p *problem)) {
	dev := core.NewDevice(drivertest.Device(t, "cpu"))
	for _, dtype := range []driver.DType{driver.Float32, driver.Float64, driver.Complex64, driver.Complex128} {
		for _, shape := range shapes {
			t.Run(fmt.Sprintf("%v/%dx%d", dtype, shape[0], shape[1]), func(t *testing.T) {
				call := dev.Begin("test")
				ws := lapack.Workspace{Call: call, Scheduler: lapack.Unthrottled{Call: call}}
				check(&problem{t, ws, dtype, shape[0], shape[1], rand.New(rand.NewPCG(1, 2))})
				if err := call.End(); err != nil {
					t.Fatal(err)
				}
			})
		}
	}
}

// random returns elements under 1 that every type holds exactly.
func (p *problem) random(rows, cols int) matrix {
	part := func() float64 { return float64(p.rng.IntN(2048)-1024) / 1024 }
	return generate(rows, cols, func(_, _ int) complex128 {
		if p.dtype.IsComplex() {
			return complex(part(), part())
		}
		return complex(part(), 0)
	})
}

// hermitian returns a random n×n Hermitian matrix, with shift added to its diagonal.
func (p *problem) hermitian(shift float64) matrix {
	a := p.random(p.n, p.n)
	return generate(p.n, p.n, func(i, j int) complex128 {
		z := (a.at(i, j) + cmplx.Conj(a.at(j, i))) / 2
		if i == j {
			z += complex(shift, 0)
		}
		return z
	})
}

func (p *problem) put(a matrix) *lapack.View { return p.Upload(p.dtype, a.rows, a.cols, a.data) }

func (p *problem) get(v *lapack.View) matrix {
	p.Helper()
	size := v.Type.Size()
	data := make([]byte, v.Rows*v.Cols*size)
	p.Call.Read(p.Context(), p.Clone(v).T(), data)
	if err := p.Call.Err(); err != nil {
		p.Fatal(err)
	}
	return generate(v.Rows, v.Cols, func(i, j int) complex128 { return core.Decode(v.Type, data[(j*v.Rows+i)*size:]) })
}

// near requires got to equal want within the rounding errors of a stable method,
// whose terms are about as large as scale.
func (p *problem) near(what string, got, want matrix, scale float64) {
	p.Helper()
	if got.rows != want.rows || got.cols != want.cols {
		p.Fatalf("%s is %d×%d, want %d×%d", what, got.rows, got.cols, want.rows, want.cols)
	}
	tolerance := 8 * float64(max(p.m, p.n)) * p.dtype.Epsilon() * scale
	for i, z := range got.data {
		if !(cmplx.Abs(z-want.data[i]) <= tolerance) {
			p.Fatalf("%s has %v at (%d, %d), want %v ± %g", what, z, i%got.rows, i/got.rows, want.data[i], tolerance)
		}
	}
}

// unitary requires the columns of q to be orthonormal, and returns it.
func (p *problem) unitary(what string, q matrix) matrix {
	p.Helper()
	p.near(what+"ᴴ·"+what, q.adjoint().times(q), diagonal(ones(q.cols)), 1)
	return q
}

func largest(a matrix) (size float64) {
	for _, z := range a.data {
		size = math.Max(size, cmplx.Abs(z))
	}
	return size
}
