package benchmark

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// ErrWrong marks a result that its reference refutes.
var ErrWrong = errors.New("wrong result")

// A Check tests the result of a library's one call of a case.
type Check func(context.Context, Library) error

// NewCheck returns the check of a case, which any number of libraries may share.
// It compares sampled elements with their formula in float64, or where they
// have none, puts them into the equation that they solve.
func NewCheck(c Case) Check {
	ref, ok := references(c)[c.Op]
	if !ok {
		return func(ctx context.Context, lib Library) error {
			i := inspection{ctx: ctx, lib: lib}
			i.equation(c)
			return i.err
		}
	}
	positions := spread(ref.rows*ref.cols, 24)
	want := make([]expected, len(positions))
	for k, p := range positions {
		want[k] = ref.at(p/ref.cols, p%ref.cols)
	}
	return func(ctx context.Context, lib Library) error {
		i := inspection{ctx: ctx, lib: lib}
		for k, got := range i.read(0, positions) {
			i.compare(got, want[k])
		}
		return i.err
	}
}

// spread returns up to count places below n: the first, the last and random ones.
func spread(n, count int) []int {
	places := make([]int, min(n, count))
	for k := 1; k < len(places); k++ {
		places[k] = int((draw(k) + 1) / 2 * float64(n))
	}
	places[len(places)-1] = n - 1
	return places
}

// inspection reads and compares a library's outputs, and keeps the first failure.
type inspection struct {
	ctx context.Context
	lib Library
	err error
}

func (s *inspection) read(output int, positions []int) []float64 {
	if s.err == nil {
		var values []float64
		if values, s.err = s.lib.Read(s.ctx, output, positions); s.err == nil {
			if len(values) == len(positions) {
				return values
			}
			s.err = fmt.Errorf("%w: %d values for %d positions", ErrWrong, len(values), len(positions))
		}
	}
	return make([]float64, len(positions))
}

func (s *inspection) compare(got float64, want expected) {
	if s.err == nil && !(math.Abs(got-want.value) <= want.tolerance) {
		s.err = fmt.Errorf("%w: %g is not within %.2g of %g", ErrWrong, got, want.tolerance, want.value)
	}
}

// equation checks the solvers, each by a few rows of what defines it.
func (s *inspection) equation(c Case) {
	t, n, a, b := c.DType(), c.N, c.Inputs[0].At, c.Inputs[1].At
	line := func(output, start, stride int) []float64 {
		positions := make([]int, n)
		for k := range positions {
			positions[k] = start + k*stride
		}
		return s.read(output, positions)
	}
	row := func(output, i int) []float64 { return line(output, i*n, 1) }
	column := func(output, j int) []float64 { return line(output, j, n) }
	// stable is a sum with the error that LAPACK's tests allow: 30·n·ε of its size.
	stable := func(n int, term func(k int) float64) expected {
		total, norm := accumulate(n, term)
		return expected{total, 30 * float64(n) * t.Epsilon() * norm}
	}
	// maps checks that A·v is scale·u, and that v is a unit vector.
	maps := func(v []float64, scale float64, u []float64) {
		_, norm := accumulate(n, func(k int) float64 { return v[k] })
		s.compare(norm, expected{1, 30 * float64(n) * t.Epsilon()})
		for _, i := range spread(n, 16) {
			s.compare(scale*u[i], stable(n, func(k int) float64 { return a(i, k) * v[k] }))
		}
	}

	switch c.Op {
	case "solve":
		x := row(0, 0)
		for _, i := range spread(n, 24) {
			s.compare(b(i, 0), stable(n, func(k int) float64 { return a(i, k) * x[k] }))
		}
	case "trsm":
		x := row(0, n-1)
		for _, j := range spread(n, 24) {
			s.compare(b(n-1, j), sum(t, j+1, func(k int) float64 { return a(k, j) * x[k] }))
		}
	case "cholesky":
		bottom := row(0, n-1)
		for _, i := range spread(n, 4) {
			l := row(0, i)
			s.compare(a(n-1, i), sum(t, i+1, func(k int) float64 { return bottom[k] * l[k] }))
		}
	case "qr":
		r := column(1, n-1)
		for _, i := range spread(n, 4) {
			q := row(0, i)
			s.compare(a(i, n-1), stable(n, func(k int) float64 { return q[k] * r[k] }))
		}
	case "eigh", "svd":
		values := row(0, 0)
		for _, j := range spread(n, 3) {
			u := column(1, j)
			if c.Op == "svd" {
				maps(column(2, j), values[j], u)
			} else {
				maps(u, values[j], u)
			}
		}
	case "eighValues":
		// The values keep the matrix's trace and its Frobenius norm.
		values := row(0, 0)
		total, norm := accumulate(n, func(k int) float64 { return values[k] })
		trace, _ := accumulate(n, func(k int) float64 { return a(k, k) })
		_, frobenius := accumulate(n*n, func(p int) float64 { return a(p/n, p%n) })
		tolerance := 30 * float64(n) * t.Epsilon() * frobenius
		s.compare(total, expected{trace, tolerance})
		s.compare(norm, expected{frobenius, tolerance})
	default:
		s.err = fmt.Errorf("%s has no reference", c.Op)
	}
}
