package linalg_test

import (
	"errors"
	"math"
	"math/cmplx"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
)

// offAxisKinds are the kinds of offAxis.
var offAxisKinds = []string{"random", "companion", "grcar", "frank", "jordan", "permutation", "graded", "unbalanced", "definite", "huge", "tiny"}

// offAxis returns the problem's kind of n×n matrix, in a form that has no eigenvalue at 0 or,
// if it is real, on the negative axis.
func (p *problem) offAxis(n int) *dense {
	r := random(p.random, p.t, n, n)
	when := func(condition bool, x float64) complex128 {
		if condition {
			return complex(x, 0)
		}
		return 0
	}
	dominant := func(i, j int) complex128 { return r.at(i, j) + when(i == j, 4*math.Sqrt(float64(n))) }
	units := p.units(n, 6)
	element := map[string]func(i, j int) complex128{
		// Its polynomial has alternating signs, and so no negative root.
		"companion": func(i, j int) complex128 {
			return when(i == j+1, 1) + when(i == 0, float64(1-j%2*2)*(1+p.random.Float64()))
		},
		"grcar": func(i, j int) complex128 { return when(i == j+1, -1) + when(i <= j && j <= i+3, 1) },
		// Without the shift, rounding would scatter a large one's small eigenvalues all around 0.
		"frank": func(i, j int) complex128 {
			return when(j >= i-1, float64(n-max(i, j))) + when(i == j && n > 2, float64(n))
		},
		"jordan": func(i, j int) complex128 { return when(i == j, 1.25) + when(i == j+1, 1) },
		// A cycle of even length would have the eigenvalue −1.
		"permutation": func(i, j int) complex128 {
			odd := n - 1 + n%2
			return when(i < odd && j == (i+1)%odd || i == odd && j == odd, 1)
		},
		"graded": func(i, j int) complex128 {
			return dominant(i, j) * when(true, math.Pow(p.t.Epsilon(), float64(i+j)/float64(4*n)))
		},
		"unbalanced": func(i, j int) complex128 { return dominant(i, j) * units.at(i, i) / units.at(j, j) },
		"definite":   func(i, j int) complex128 { return dominant(i, j) + cmplx.Conj(dominant(j, i)) },
		"huge":       dominant,
		"tiny":       dominant,
	}[p.kind]
	if element == nil { // The eigenvalues lie all around 0, but the real ones are squares.
		a := r.plus(r.adjoint().shifted(-1), -1)
		return a.times(a)
	}
	return generate(n, n, element)
}

// plus returns a + weight·b.
func (a *dense) plus(b *dense, weight complex128) *dense {
	return generate(a.rows, a.cols, func(i, j int) complex128 { return a.at(i, j) + weight*b.at(i, j) })
}

// exponential is a plain Taylor series, with scaling and squaring.
func (a *dense) exponential() *dense {
	// A high power shows the scale of a badly balanced matrix, where needless squarings would cost digits.
	power := a
	for range 4 {
		power = power.times(power)
	}
	_, s := math.Frexp(math.Pow(power.norm(), 1.0/16))
	s = max(s, 0)
	x, small := identity(a.rows), a.shifted(-s)
	for k := 20; k > 0; k-- {
		x = identity(a.rows).plus(small.times(x), complex(1/float64(k), 0))
	}
	for range s {
		x = x.times(x)
	}
	return x
}

// tolerate is must, but lets a large single-precision problem be ill-conditioned.
func (p *problem) tolerate(err error) {
	p.Helper()
	if !errors.Is(err, core.ErrIllConditioned) || p.t.Real() == driver.Float64 || max(p.rows, p.cols) < 30 {
		p.must(err)
	}
}

func (p *problem) exactlyHermitian(what string, x *dense) {
	p.Helper()
	p.near(what, x, x.adjoint(), 0)
}

func TestSqrtmResiduals(t *testing.T) {
	eachProblemOf(t, true, offAxisKinds, 3, func(p *problem) {
		a := p.placed(p.offAxis(p.rows))
		root, err := linalg.Sqrtm(p.Context(), p.upload(a), linalg.Options{})
		p.tolerate(err)
		x := p.download(root, p.rows, p.rows, p.shift/2)
		p.small("X·X − A", x.times(x).minus(a), min(x.norm()*x.norm(), 100*a.norm()))
		if p.kind == "definite" {
			p.exactlyHermitian("the root", x)
		}
	})
}

func TestLogmResiduals(t *testing.T) {
	eachProblemOf(t, true, offAxisKinds, 3, func(p *problem) {
		a := p.placed(p.offAxis(p.rows))
		log, err := linalg.Logm(p.Context(), p.upload(a), linalg.Options{})
		p.tolerate(err)
		shift := float64(p.shift) * math.Ln2
		x := p.download(log, p.rows, p.rows, 0).plus(identity(p.rows), complex(-shift, 0))
		// Rounding X changes e^X by at least ε·‖X‖ of its size.
		p.small("e^X − A", x.exponential().minus(a), a.norm()*(1+min(x.norm(), 100)+math.Abs(shift)))
		if p.kind == "definite" {
			p.exactlyHermitian("the logarithm", x)
		}
	})
}

// A residual cannot tell the principal value from the others, nor see the small elements of a badly balanced one.
func TestRootAndLogarithmArePrincipal(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 9
		p.rows, p.cols = n, n
		// The eigenvalues of b are 1 + i·y, with y up to about ±2.5.
		r := random(p.random, p.t, n, n)
		skew := r.minus(r.adjoint())
		b := identity(n).plus(skew, complex(3/skew.norm(), 0))
		for _, digits := range []float64{0, 12} {
			units := p.units(n, digits)
			inUnits := func(a *dense, power complex128) *dense {
				return generate(n, n, func(i, j int) complex128 { return a.at(i, j) * cmplx.Pow(units.at(i, i)/units.at(j, j), power) })
			}
			root := p.get(linalg.Sqrtm(p.Context(), p.put(inUnits(b.times(b), 1)), linalg.Options{}))
			p.small("√(B·B) − B", inUnits(root, -1).minus(b), b.norm())
			log := p.get(linalg.Logm(p.Context(), p.put(inUnits(b.exponential(), 1)), linalg.Options{}))
			p.small("log e^B − B", inUnits(log, -1).minus(b), b.norm())
		}
	})
}

func TestSingularMatricesHaveTheirRoots(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		root := func(a *dense) *dense {
			p.Helper()
			p.rows = a.rows
			x := p.get(linalg.Sqrtm(p.Context(), p.put(a), linalg.Options{}))
			p.small("X·X − A", x.times(x).minus(a), x.norm()*x.norm())
			return x
		}
		tolerance := 16 * p.t.Epsilon()
		corners := matrixOf(4, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1)
		p.near("the root of four corners", root(corners), corners.plus(corners, math.Sqrt2/2-1), tolerance)
		p.near("the root of 0", root(matrixOf(2, 0, 0, 0, 0, 0)), matrixOf(2, 0, 0, 0, 0, 0), 0)
		p.near("the root of a graded diagonal", root(matrixOf(2, 1, 1, 0, 0, 0x1p-80)), matrixOf(2, 1, 1, 0, 0, 0x1p-40), 0x1p-40*tolerance)
		// With any other corner it is still a root, but not the principal one.
		projector := matrixOf(3, 1, 0, 1, 1, 0, 1, 1, 0, 0, 0)
		p.near("the root of a projector", root(projector), projector, 4*tolerance)

		for trial := range p.trials() / 3 {
			n := 2 + 3*trial
			covariance := func() *dense {
				samples := random(p.random, p.t, n, 1+p.random.IntN(n-1))
				return samples.times(samples.adjoint())
			}
			c := covariance()
			p.exactlyHermitian("the root of a covariance", root(c))
			c.data[1] *= complex(1+2*p.t.Epsilon(), 0)
			root(c)
			root(c.times(covariance())) // as in the Fréchet distance
		}
	})
}

// The product of two covariances, as in the Fréchet distance, has many eigenvalues near ε that are no zeros.
func TestRootKeepsSmallEigenvalues(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 37
		least := math.Sqrt(4 * p.t.Epsilon())
		triangle := random(p.random, p.t, n, n)
		root := generate(n, n, func(i, j int) complex128 {
			size := complex(least*math.Pow(1/least, math.Pow(float64(n-1-max(i, j))/(n-1), 4)), 0)
			switch {
			case i < j:
				return size * triangle.at(i, j) / n
			case i == j:
				return size
			}
			return 0
		}).mixed(p.random, p.t, true)
		x := p.get(linalg.Sqrtm(p.Context(), p.put(root.times(root)), linalg.Options{}))
		var excess complex128
		for i := range n {
			excess += x.at(i, i) - root.at(i, i)
		}
		// Most of the root's eigenvalues are near the least. Rounding moves each by a small part of it, either way.
		if !(cmplx.Abs(excess) <= n*least/12) {
			p.Errorf("the trace is off by %.3g times the least eigenvalue", excess/complex(least, 0))
		}
	})
}

func TestMatricesWithoutARootOrALogarithm(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		expect := func(a *dense, ofRoot, ofLog error, says string) {
			p.Helper()
			rootErr := errorOf(linalg.Sqrtm(p.Context(), p.put(a), linalg.Options{}))
			logErr := errorOf(linalg.Logm(p.Context(), p.put(a), linalg.Options{}))
			if !errors.Is(rootErr, ofRoot) || !errors.Is(logErr, ofLog) || logErr != nil && !strings.Contains(logErr.Error(), says) {
				p.Errorf("%v: got %v and %v, want %v and %v", a.data, rootErr, logErr, ofRoot, ofLog)
			}
		}
		expect(matrixOf(2, 1, 0, 1, 0, 0), core.ErrSingular, core.ErrSingular, "singular")
		expect(matrixOf(3, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0), core.ErrSingular, core.ErrSingular, "singular")
		expect(matrixOf(3, 1, 1, 0, 0, 0, 0, 1e-5, 0, 0, 0), core.ErrSingular, core.ErrSingular, "singular")
		expect(matrixOf(2, 1, 0, 1, 0, 1), nil, core.ErrSingular, "singular")
		expect(matrixOf(2, 1, 1, 1, 1, 1), nil, core.ErrSingular, "singular")
		expect(matrixOf(2, 1, 1, 1, 1, 1+4*p.t.Epsilon()), nil, core.ErrIllConditioned, "digits")
		expect(matrixOf(2, 1, 1, math.Inf(1), 0, 1), core.ErrNotFinite, core.ErrNotFinite, "NaN")
		negative := core.ErrNotPositiveDefinite
		if p.t.IsComplex() {
			negative = nil
		}
		expect(matrixOf(2, 1, 1, 2, 2, 1), negative, negative, "eigenvalue -1,")
		expect(matrixOf(2, 1, 1, 2, 3, 4), negative, negative, "complex")

		// Rounding splits a defective 0 into eigenvalues that have roots.
		for range p.trials() {
			nilpotent := matrixOf(3, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1).mixed(p.random, p.t, true)
			if errorOf(linalg.Sqrtm(p.Context(), p.put(nilpotent), linalg.Options{})) == nil {
				p.Errorf("%v has a root, and no warning", nilpotent.data)
			}
		}
	})
}

func TestNegativeEigenvaluesOfAComplexMatrix(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		p.rows, p.cols = 6, 6
		entries, triangle := p.t, random(p.random, p.t, 6, 6).shifted(-2)
		if !p.t.IsComplex() { // The same entries, after a conversion.
			p.t = map[driver.DType]driver.DType{driver.Float32: driver.Complex64, driver.Float64: driver.Complex128}[p.t]
		}
		// Three eigenvalues are −1, and must all be taken from above the cut.
		a := generate(6, 6, func(i, j int) complex128 {
			if i < 3 && j >= 3 {
				return triangle.at(i, j)
			}
			return identity(6).at(i, j) * complex(float64(i/3*5-1), 0)
		}).mixed(p.random, entries, true)
		// On the eigenvalues −1 and 4, any function is a straight line.
		line := func(atMinusOne, atFour complex128) *dense {
			slope := (atFour - atMinusOne) / 5
			return a.plus(a, slope-1).plus(identity(6), atMinusOne+slope)
		}
		p.small("the root's error", p.get(linalg.Sqrtm(p.Context(), p.put(a), linalg.Options{})).minus(line(1i, 2)), a.norm())
		p.small("the logarithm's error", p.get(linalg.Logm(p.Context(), p.put(a), linalg.Options{})).minus(line(math.Pi*1i, 2*math.Ln2)), a.norm())
	})
}

// Balancing this matrix magnifies the errors in one corner of its root, where the elements are 0.
func TestBalancingThatDoesHarmIsUndone(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 8
		p.rows, p.cols = n, n
		b := generate(n, n, func(i, j int) complex128 { return map[int]complex128{-1: 0.1 / 64, 0: 4, 1: 64}[j-i] })
		a := b.times(b).rounded(p.t)
		root, err := linalg.Sqrtm(p.Context(), p.put(a), linalg.Options{})
		if !errors.Is(err, core.ErrIllConditioned) {
			p.must(err)
		}
		x := download(p.T, root)
		p.small("X·X − A", x.times(x).minus(a), b.norm()*b.norm())
	})
}

func TestRootOfAMatrixThatSpansTheRange(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		large := math.Ldexp(1, int(3*p.digitsOfRange()))
		x := p.get(linalg.Sqrtm(p.Context(), p.put(matrixOf(2, 1, 33, 24*large, 48/large, 57)), linalg.Options{}))
		x.data[1] /= complex(large, 0)
		x.data[2] *= complex(large, 0)
		p.near("the root", x, matrixOf(2, 1, 5, 2, 4, 7), 30*7*p.t.Epsilon())
	})
}

func TestLogarithmTrustsTheDiagonalOfATriangle(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		log := math.Log(0x1p-70)
		for _, corner := range []float64{0, 1} {
			a, want := matrixOf(2, 1, 1, corner, 0, 0x1p-70), matrixOf(2, log, 0, -corner, 0, 1)
			tolerance := -30 * log * p.t.Epsilon()
			p.near("the logarithm", p.get(linalg.Logm(p.Context(), p.put(a), linalg.Options{})), want, tolerance)
			p.near("that of the transpose", p.get(linalg.Logm(p.Context(), p.put(a.adjoint()), linalg.Options{})), want.adjoint(), tolerance)
		}
	})
}

func TestLogarithmFarFromNormal(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		// Each root that the corner calls for would cost the diagonal a bit.
		x, err := linalg.Logm(p.Context(), p.put(matrixOf(2, 1, 1, 3e4, 0, 2)), linalg.Options{})
		if !errors.Is(err, core.ErrIllConditioned) {
			p.must(err)
		}
		got := download(p.T, x)
		got.data[1] /= 3e4
		p.near("the logarithm", got, matrixOf(2, math.Ln2, 0, 1, 0, 1), 8*p.t.Epsilon())
		p.near("the logarithm of I", p.get(linalg.Logm(p.Context(), p.put(identity(3)), linalg.Options{})), identity(3).minus(identity(3)), 0)
	})
}
