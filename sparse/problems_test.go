package sparse_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/sparse"
)

// triplets is a matrix on the host, and the reference for one on a device.
type triplets struct {
	rows, cols int
	i, j       []int
	values     []complex128
}

func (a *triplets) add(i, j int, v complex128) {
	a.i, a.j, a.values = append(a.i, i), append(a.j, j), append(a.values, v)
}

// times returns the product with a row-major matrix of so many columns.
func (a *triplets) times(x []complex128, cols int) []complex128 {
	y := make([]complex128, a.rows*cols)
	for k, v := range a.values {
		for c := range cols {
			y[a.i[k]*cols+c] += v * x[a.j[k]*cols+c]
		}
	}
	return y
}

func (a *triplets) dense() []complex128 {
	elements := make([]complex128, a.rows*a.cols)
	for k, v := range a.values {
		elements[a.i[k]*a.cols+a.j[k]] += v
	}
	return elements
}

// with returns a with each value replaced.
func (a *triplets) with(f func(i, j int, v complex128) complex128) *triplets {
	b := &triplets{rows: a.rows, cols: a.cols}
	for k, v := range a.values {
		b.add(a.i[k], a.j[k], f(a.i[k], a.j[k], v))
	}
	return b
}

func (a *triplets) transposed() *triplets { return &triplets{a.cols, a.rows, a.j, a.i, a.values} }

func (a *triplets) adjoint() *triplets {
	return a.transposed().with(func(_, _ int, v complex128) complex128 { return cmplx.Conj(v) })
}

func narrow[T sparse.Number](values []complex128) []T {
	data := make([]T, len(values))
	for k, v := range values {
		data[k] = devicetest.Narrow[T](v)
	}
	return data
}

func upload[T sparse.Number](p tilemat.Place, a *triplets) *sparse.Matrix[T] {
	return sparse.FromTriplets(p, a.rows, a.cols, a.i, a.j, narrow[T](a.values))
}

func column[T sparse.Number](p tilemat.Place, values ...complex128) *tilemat.Matrix[T] {
	return tilemat.FromSlice(p, len(values), 1, narrow[T](values))
}

func epsilon[T sparse.Number]() float64 { return devicetest.Type[T]().Epsilon() }

// small returns seeded multiples of 1/8, whose products and sums are exact in every type.
func small[T sparse.Number](count int, seed uint64) []complex128 {
	rng, values := rand.New(rand.NewPCG(seed, 1)), make([]complex128, count)
	for k := range values {
		values[k] = complex(float64(rng.IntN(17)-8)/8, 0)
		if devicetest.Type[T]().IsComplex() {
			values[k] += complex(0, float64(rng.IntN(17)-8)/8)
		}
	}
	return values
}

// scattered returns a matrix with entries at random places, which may repeat.
func scattered[T sparse.Number](rows, cols, entries int, seed uint64) *triplets {
	a, rng := &triplets{rows: rows, cols: cols}, rand.New(rand.NewPCG(seed, 2))
	for _, v := range small[T](entries, seed) {
		a.add(rng.IntN(rows), rng.IntN(cols), v)
	}
	return a
}

// laplacian returns the five-point Laplacian of a square grid with a fixed edge. For a complex
// T it is turned by a diagonal unitary matrix, which keeps its eigenvalues.
func laplacian[T sparse.Number](side int) *triplets {
	a, link := &triplets{rows: side * side, cols: side * side}, complex128(-1)
	if devicetest.Type[T]().IsComplex() {
		link = 1i
	}
	for k := range a.rows {
		a.add(k, k, 4)
		if k%side > 0 {
			a.add(k, k-1, link)
			a.add(k-1, k, cmplx.Conj(link))
		}
		if k >= side {
			a.add(k, k-side, -1)
			a.add(k-side, k, -1)
		}
	}
	return a
}

// uneven scales rows and columns alike, so that Jacobi's preconditioner has work to do.
func uneven(a *triplets) *triplets {
	return a.with(func(i, j int, v complex128) complex128 { return v * complex(float64(int(1)<<(i%3+j%3)), 0) })
}

// convection makes a Laplacian unsymmetric.
func convection(a *triplets) *triplets {
	return a.with(func(i, j int, v complex128) complex128 {
		if j < i {
			return v / 2
		}
		return v
	})
}

func diagonal(values ...complex128) *triplets {
	a := &triplets{rows: len(values), cols: len(values)}
	for k, v := range values {
		a.add(k, k, v)
	}
	return a
}

// freePath returns the Laplacian of a path, which takes constants to 0.
func freePath(n int) *triplets {
	a := &triplets{rows: n, cols: n}
	for k := 1; k < n; k++ {
		a.add(k, k, 1)
		a.add(k-1, k-1, 1)
		a.add(k, k-1, -1)
		a.add(k-1, k, -1)
	}
	return a
}

func norm(x []complex128) (length float64) {
	for _, v := range x {
		length = math.Hypot(length, cmplx.Abs(v))
	}
	return length
}

func minus(x, y []complex128) []complex128 {
	difference := make([]complex128, len(x))
	for k := range x {
		difference[k] = x[k] - y[k]
	}
	return difference
}

type deviceTest = func(*testing.T, *tilemat.Device)

// sampled reports that dev gets only part of the tests.
func sampled(dev *tilemat.Device) bool {
	return dev.Info().Kind == tilemat.SoftwareGPU && !drivertest.Full()
}

// eachType runs the instances of a test for float32, complex64, float64 and complex128, in that
// order. A software GPU, which takes long over each kernel, gets only the first few.
func eachType(t *testing.T, few int, tests ...deviceTest) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for n, test := range tests {
			if n < few || !sampled(dev) {
				t.Run([]driver.DType{driver.Float32, driver.Complex64, driver.Float64, driver.Complex128}[n].String(), func(t *testing.T) { test(t, dev) })
			}
		}
	})
}
