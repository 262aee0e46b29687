package linalg

import (
	"context"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file holds what the square root and the logarithm share. Both have a branch cut along
// the negative real axis, and the principal value there is the limit from above.

// principalFunction is the operation that applies f to m, or to each of its members. Beside the
// Schur form, that takes the work of about so many products.
func principalFunction(ctx context.Context, name string, m *core.Matrix, options Options, products float64,
	f func(j *job, t driver.DType, c *coefficient) *view,
) (*core.Matrix, error) {
	j := beginBatch(ctx, name, m, options)
	a := j.square(m)
	work := schurWork(a) + products*solveWork(a, a.Rows)
	if j.batched {
		return firstOf(j.finishOneByOne(work, []*view{a}, []*view{a}, func(in []*core.Matrix) ([]*core.Matrix, error) {
			return listed(principalFunction(ctx, name, in[0], j.nested(), products, f))
		}))
	}
	return j.finishBalanced(work, func(mayBalance bool) *view {
		if isEmpty(a) {
			return j.result(a)
		}
		return f(j, a.Type, j.coefficientOf(a, theMatrix, mayBalance))
	})
}

// hermitianFunction returns V·f(Λ)·Vᴴ in type t, for a Hermitian c.w. Each
// call of f gets an eigenvalue, and the largest magnitude of all.
func (j *job) hermitianFunction(t driver.DType, c *coefficient, f func(value, size float64) complex128) *view {
	n := c.w.Rows
	spectrum := j.eigh(c.w, true)
	if !j.OK() {
		return c.w
	}
	read := j.readAll(spectrum[0], c.w.Diagonal())
	values := read[0].realParts()
	size := max(-values[0], values[n-1])
	// A value this far under every element of the diagonal is a rounding error, and its
	// root would be a much larger one. A small value that the diagonal shows is kept.
	least, _ := nonzeroRange(read[1].realParts())
	mapped := make([]complex128, n)
	for i, value := range values {
		if value > 0 && value <= t.Epsilon()*least {
			value = 0
		}
		mapped[i] = f(value, size)
	}
	v := j.convertedTo(t, spectrum[1])
	right := j.Clone(v.Adjoint())
	j.ScaleRows(right, mapped)
	x := j.Product(v, right)
	if slices.ContainsFunc(mapped, func(z complex128) bool { return imag(z) != 0 }) {
		return x
	}
	return j.symmetrized(x)
}

func isNegative(z complex128) bool { return imag(z) == 0 && real(z) < 0 }

// snapToTheCut moves onto the negative axis the eigenvalues that only rounding keeps off it.
// Equal ones would otherwise fall on both sides, where the function differs.
func (f *triangularForm) snapToTheCut() {
	t := f.t.Type
	noise := eigenvalueNoise(t, len(f.values), f.size)
	for i, value := range f.values {
		if math.Abs(imag(value)) <= min(noise, -real(value)*math.Sqrt(t.Epsilon())) {
			f.values[i] = complex(real(value), 0)
		}
	}
}

// requireOffTheCut fails if the type is real and the eigenvalue, value·2^exponent, is negative.
func (j *job) requireOffTheCut(t driver.DType, value complex128, exponent int, function string) {
	if isNegative(value) && !t.IsComplex() {
		j.fail(core.ErrNotPositiveDefinite, "the matrix has the negative eigenvalue %s, so its principal %s is not real: convert it to a complex type",
			twoDigits(math.Ldexp(real(value), exponent)), function)
	}
}

func (j *job) warnOfFunction(function string) {
	j.warning = driver.Errorf(core.ErrIllConditioned,
		"%s: the %s is ill-conditioned: the matrix is so near to one without it that the result may have few or no correct digits", j.name, function)
}
