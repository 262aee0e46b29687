package benchmark

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// ErrWrong marks a result that its reference refutes.
var ErrWrong = errors.New("wrong result")

// A Check tests the result of a library's one call of a case.
type Check func(context.Context, Library) error

// NewCheck returns the check of a case, which any number of libraries may share.
// It compares sampled elements with their formula in float64, or where they
// have none, puts them into the equation that they solve. Random results must
// have the properties of their kind.
func NewCheck(c Case) Check {
	if c.Inputs[0].Order > 0 {
		return checkAt(sparseExpectations(c))
	}
	known := references(c)
	maps.Copy(known, orderReferences(c))
	maps.Copy(known, fourierReferences(c))
	ref, ok := known[c.Op]
	if !ok {
		return func(ctx context.Context, lib Library) error {
			i := inspection{ctx: ctx, lib: lib}
			switch {
			case c.Op == "random":
				i.uniform(c.M * c.N)
			case c.Op == "permutation":
				i.permutation(c.M)
			case c.Members > 0:
				i.members(c)
			default:
				i.equation(c)
			}
			return i.err
		}
	}
	positions := spread(ref.rows*ref.cols, 24)
	want := make([]expected, len(positions))
	for k, p := range positions {
		want[k] = ref.at(p/ref.cols, p%ref.cols)
	}
	return checkAt(positions, want)
}

// checkAt returns the check that the first output has the wanted values at some positions.
func checkAt(positions []int, want []expected) Check {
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

// progression returns n positions, stride apart.
func progression(n, start, stride int) []int {
	positions := make([]int, n)
	for k := range positions {
		positions[k] = start + k*stride
	}
	return positions
}

// uniform checks the range of a sample of n random values, and that its first
// two moments are within six standard deviations.
func (s *inspection) uniform(n int) {
	count := min(n, 4096)
	values := s.read(0, progression(count, 0, n/count))
	for _, x := range values {
		s.compare(math.Floor(x), expected{})
	}
	total, norm := accumulate(count, func(k int) float64 { return values[k] })
	size := float64(count)
	s.compare(total, expected{size / 2, 6 * math.Sqrt(size/12)})
	s.compare(norm*norm, expected{size / 3, 6 * math.Sqrt(size*4/45)})
}

// permutation checks that each number below n comes once, and few in their own place.
func (s *inspection) permutation(n int) {
	values := s.read(0, progression(n, 0, 1))
	var unmoved float64
	for k, x := range values {
		if x == float64(k) {
			unmoved++
		}
	}
	s.compare(unmoved, expected{1, 16})
	slices.Sort(values)
	for k, x := range values {
		s.compare(x, expected{value: float64(k)})
	}
}
