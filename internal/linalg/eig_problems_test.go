package linalg_test

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// generalKinds are the kinds of square matrix for the general eigenproblem.
var generalKinds = []string{
	"random", "companion", "grcar", "frank", "jordan", "cycle", "graded", "unbalanced", "watkins", "reducible",
	"permutation", "hidden jordan", "rotations", "skew", "coupled", "repeated", "deficient", "huge", "tiny", "zero", "ones",
}

func one(condition bool) complex128 {
	if condition {
		return 1
	}
	return 0
}

// general returns the problem's kind of matrix, with a norm near 1.
func (p *problem) general() *dense {
	n := p.rows
	r, order := random(p.random, p.t, n, n), p.random.Perm(n)
	var element func(i, j int) complex128
	switch p.kind {
	case "companion":
		element = func(i, j int) complex128 { return one(i == j+1) + one(i == 0)*r.at(0, j) }
	case "grcar":
		element = func(i, j int) complex128 { return one(i <= j && j <= i+3) - one(i == j+1) }
	case "frank":
		element = func(i, j int) complex128 { return one(i <= j+1) * complex(float64(n-max(i, j)), 0) }
	case "jordan": // whose eigenvectors overflow unless they are guarded
		element = func(i, j int) complex128 { return one(i == j) + one(i == j+1) }
	case "hidden jordan":
		return p.placed(generate(n, n, func(i, j int) complex128 { return one(j == i+1) }).mixed(p.random, p.t, true))
	case "rotations": // a defective pair of complex values
		element = func(i, j int) complex128 { return one(i^1 == j)*complex(float64(i-j), 0) + one(j == i+2) }
	case "cycle": // on which the usual shifts make no progress
		element = func(i, j int) complex128 { return one(i == (j+1)%n) }
	case "permutation":
		element = func(i, j int) complex128 { return one(i == order[j]) }
	case "skew":
		element = func(i, j int) complex128 { return one(i == j+1) - one(j == i+1) }
	case "coupled": // whose shifts lie halfway between close eigenvalues
		element = func(i, j int) complex128 {
			return one(i^1 == j) + 1e-3*(one(i == j+1 && i%2 == 0)-one(j == i+1 && j%2 == 0))
		}
	case "unbalanced":
		element = func(i, j int) complex128 {
			return r.at(i, j) * complex(math.Pow(p.t.Epsilon(), 2*float64(order[i]-order[j])/float64(n)), 0)
		}
	case "watkins": // a nearly triangular Hessenberg matrix, which scaling harms
		element = func(i, j int) complex128 {
			return r.at(i, j) * (one(i <= j)*(1-one(i == j)*0.999) + one(i == j+1)*complex(p.t.Epsilon(), 0))
		}
	case "reducible": // triangular but for two blocks, and permuted
		element = func(i, j int) complex128 {
			i, j = order[i], order[j]
			return r.at(i, j) * one(i <= j || j > n/8 && i < n/2 || j >= n/2 && i < n-n/8)
		}
	default:
		return p.matrix(false)
	}
	return p.placed(generate(n, n, element))
}

// checkFactors requires a = z·t·zᴴ with a unitary z, and a Hessenberg t, which it returns.
func (p *problem) checkFactors(a, t, z *dense) *dense {
	p.Helper()
	p.orthonormal("the vectors", z)
	p.small("A·Z − Z·T", a.times(z).minus(z.times(t)), a.norm())
	for i := range t.rows {
		for j := range i - 1 {
			if t.at(i, j) != 0 {
				p.Fatalf("element (%d, %d) is %v", i, j, t.at(i, j))
			}
		}
	}
	return t
}

func (p *problem) factors(a *dense, results []*core.Matrix, err error) *dense {
	p.Helper()
	p.must(err)
	return p.checkFactors(a, p.download(results[0], a.rows, a.rows, p.shift), p.download(results[1], a.rows, a.rows, 0))
}

// checkTriangular requires the Hessenberg matrix t to be a standardized Schur form.
func (p *problem) checkTriangular(t *dense) {
	p.Helper()
	for k := 1; k < t.rows; k++ {
		b, c := real(t.at(k-1, k)), t.at(k, k-1)
		if c == 0 {
			continue
		}
		// At the bottom of the range, b may underflow.
		opposite := b < 0 != (real(c) < 0) && b != 0 || p.kind == "tiny"
		if p.t.IsComplex() || !opposite || t.at(k-1, k-1) != t.at(k, k) || k > 1 && t.at(k-1, k-2) != 0 {
			p.Fatalf("the block at %d is (%v %v; %v %v)", k-1, t.at(k-1, k-1), b, c, t.at(k, k))
		}
	}
}

// checkValues requires falling magnitudes, exact pairs and the right sum.
func (p *problem) checkValues(a, values *dense) {
	p.Helper()
	var gap complex128
	for i, value := range values.data {
		gap += value - a.at(i, i)
		if i > 0 && cmplx.Abs(value) > cmplx.Abs(values.data[i-1])*(1+2*p.t.Epsilon()) {
			p.Errorf("value %d, %v, follows %v", i, value, values.data[i-1])
		}
	}
	p.small("the error of the trace", &dense{1, 1, []complex128{gap}}, a.norm())
	for i := 0; i < values.rows && !p.t.IsComplex(); i++ {
		if value := values.data[i]; imag(value) != 0 {
			if i++; imag(value) < 0 || i == values.rows || values.data[i] != cmplx.Conj(value) {
				p.Fatalf("value %d, %v, is not the first of a pair", i-1, value)
			}
		}
	}
}

// checkVectors requires each to have a norm of 1, a real peak and a small residual.
func (p *problem) checkVectors(a, values, vectors *dense) {
	p.Helper()
	product, norm := a.times(vectors), a.norm()
	for j, value := range values.data {
		x := generate(a.rows, 1, func(i, _ int) complex128 { return vectors.at(i, j) })
		p.small("A·x − λ·x", generate(a.rows, 1, func(i, _ int) complex128 { return product.at(i, j) - value*x.data[i] }), norm*x.norm())
		p.orthonormal("a vector", x)
		var peak, realPeak float64
		for i, z := range x.data {
			if peak = max(peak, cmplx.Abs(z)); imag(z) == 0 {
				realPeak = max(realPeak, real(z))
			}
			if !p.t.IsComplex() && imag(value) > 0 && vectors.at(i, j+1) != cmplx.Conj(z) {
				p.Fatalf("vectors %d and %d are not conjugates", j, j+1)
			}
		}
		if realPeak < peak*(1-4*p.t.Epsilon()) {
			p.Fatalf("the largest element of vector %d is not real and positive", j)
		}
	}
}

// eig checks all of Eig for a, and returns the values.
func (p *problem) eig(a *dense) *dense {
	p.Helper()
	p.rows, p.cols = a.rows, a.rows
	results, err := linalg.Eig(p.Context(), p.upload(a), true, linalg.Options{})
	p.must(err)
	values := p.download(results[0], a.rows, 1, p.shift)
	p.checkValues(a, values)
	p.checkVectors(a, values, p.download(results[1], a.rows, a.rows, 0))
	return values
}

// schur checks all of Schur for a, and returns T.
func (p *problem) schur(a *dense) *dense {
	p.Helper()
	p.rows, p.cols = a.rows, a.rows
	results, err := linalg.Schur(p.Context(), p.upload(a), linalg.Options{})
	t := p.factors(a, results, err)
	p.checkTriangular(t)
	return t
}

// distances returns the row of how far each of the values lies from the nearest of the others.
func distances(values, others *dense) *dense {
	return generate(1, values.rows, func(_, i int) complex128 {
		least := math.Inf(1)
		for _, other := range others.data {
			least = min(least, cmplx.Abs(values.data[i]-other))
		}
		return complex(least, 0)
	})
}
