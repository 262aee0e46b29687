package benchmark

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
)

// spoiled changes every value that is read from a library.
type spoiled struct {
	Library
	change func(float64) float64
}

func (s spoiled) Read(ctx context.Context, output int, positions []int) ([]float64, error) {
	values, err := s.Library.Read(ctx, output, positions)
	for i, v := range values {
		values[i] = s.change(v)
	}
	return values, err
}

func smallCases(t driver.DType) []Case {
	const n = 37
	if t.IsComplex() {
		return []Case{Product(t, 5, 7, 300), Solver(t, "solve", n), Fourier(t, "rowFFT", 3, 1031), Fourier(t, "fft2", 6, n)}
	}
	cases := append(append(Bandwidth(t, n), Sums(t, 5, n)...), Product(t, 5, 7, 300), NewProduct(t, n), Transposed(t, n, true, false), Transposed(t, n, false, true), Batched(t, 3, 5))
	if t == driver.Float16 {
		return cases[len(cases)-5:]
	}
	for _, op := range []string{"axpy", "dot", "nrm2", "gemv", "ger", "symm", "syrk", "trmm", "trsm"} {
		cases = append(cases, Routine(t, op, n))
	}
	for _, op := range []string{"solve", "cholesky", "qr", "eigh", "svd", "inverse", "expm"} {
		cases = append(cases, Solver(t, op, n))
	}
	for _, op := range []string{"solve", "inverse", "cholesky", "eigh", "svd"} {
		cases = append(cases, BatchSolver(t, op, 11, 4))
	}
	for _, op := range []string{"pow", "matvec", "rowArgMin", "rowArgMax", "random"} {
		cases = append(cases, Operation(t, op, 9, n))
	}
	for _, op := range []string{"rowSort", "rowArgSort", "rowTop", "columnMedians"} {
		cases = append(cases, Ordering(t, op, 9, n))
	}
	if t == driver.Float64 {
		cases = append(cases, Eig(n), TruncatedSVD(Uniform, 300, n, 3), TruncatedSVD(Decaying, 300, n, 3), ConjugateGradients(9, 5))
	}
	cases = append(cases, SparseProduct(t, GridMatrix(5), 1), SparseProduct(t, GraphMatrix(n), 3))
	return append(cases, Tall(t, "lstsq", 300, 7), Tall(t, "svd", 300, 7), Operation(t, "permutation", n, 1),
		ReadProduct(t, n), Convolution(t, 1, 12, 7), Convolution(t, 3, 9, 3))
}

func TestOnlyRightResultsAreTimed(t *testing.T) {
	dev, err := tilemat.Open("cpu")
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	lib := &Tilemat{Device: dev}
	measure := func(c Case, change func(float64) float64) (Timing, error) {
		ways, err := lib.Prepare(t.Context(), c, false)
		if err != nil {
			t.Fatal(c.Label, err)
		}
		return Method{Span: 1000}.Measure(t.Context(), spoiled{lib, change}, ways, NewCheck(c))
	}
	for _, dtype := range []driver.DType{driver.Float32, driver.Float64, driver.Float16, driver.Complex64, driver.Complex128} {
		for _, c := range smallCases(dtype) {
			if timing, err := measure(c, func(v float64) float64 { return v }); err != nil || timing.Seconds <= 0 {
				t.Errorf("%s in %s: %v, %v", c.Label, c.Type, timing, err)
			}
			for _, factor := range []float64{0, 1.05, math.NaN()} {
				if _, err := measure(c, func(v float64) float64 { return factor * v }); !errors.Is(err, ErrWrong) {
					t.Errorf("%s in %s, times %g: %v", c.Label, c.Type, factor, err)
				}
			}
		}
	}

	const tf32Bits = 11
	if _, err := measure(Product(driver.Float32, 8, 8, 4096), func(v float64) float64 {
		fraction, exponent := math.Frexp(v)
		return math.Ldexp(math.Round(math.Ldexp(fraction, tf32Bits)), exponent-tf32Bits)
	}); !errors.Is(err, ErrWrong) {
		t.Errorf("a product with the precision of TF32 passed: %v", err)
	}
}

// repeating answers for the last member of a batch with the one before it.
type repeating struct {
	Library
	last, size int
}

func (r repeating) Read(ctx context.Context, output int, positions []int) ([]float64, error) {
	for i, p := range positions {
		if p/r.size == r.last {
			positions[i] -= r.size
		}
	}
	return r.Library.Read(ctx, output, positions)
}

func TestLastMemberIsChecked(t *testing.T) {
	dev, err := tilemat.Open("cpu")
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	const count, n = 50, 4
	for _, op := range []string{"inverse", "cholesky"} {
		c, lib := BatchSolver(driver.Float32, op, count, n), &Tilemat{Device: dev}
		ways, err := lib.Prepare(t.Context(), c, false)
		if err == nil {
			_, err = Method{}.Measure(t.Context(), repeating{lib, count - 1, n * n}, ways, NewCheck(c))
		}
		if !errors.Is(err, ErrWrong) {
			t.Errorf("%s: got %v", op, err)
		}
	}
}
