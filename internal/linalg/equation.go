package linalg

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
)

// equation is the left side of a Sylvester equation, factored. It is divided by 2^divisor, so that
// its largest term is near 1.
type equation struct {
	form    sylvesterForm
	divisor int
	// The coefficients are aFactor·a and bFactor·b, and t and s are their triangular forms.
	a, b               *view
	aFactor, bFactor   float64
	t, s               *triangularForm
	blockedT, blockedS *blockedTriangle
}

// newEquation factors an equation, and requires it to be regular. If right has no matrix, that is the adjoint of left's.
func (j *job) newEquation(left, right *coefficient) *equation {
	e := &equation{a: left.w, b: right.w, t: j.triangularized(j.schur(left.w))}
	if right.w == nil {
		e.b, e.s = left.w.Adjoint(), j.adjointForm(e.t)
	} else {
		e.s = j.triangularized(j.schur(right.w))
	}
	if j.options.DiscreteTime {
		e.divisor = max(left.exponent+right.exponent, 0)
		e.aFactor, e.bFactor = math.Ldexp(1, left.exponent+right.exponent-e.divisor), 1
		e.form = sylvesterForm{discrete: true, weight: complex(math.Ldexp(1, -e.divisor), 0)}
	} else {
		e.divisor = max(left.exponent, right.exponent)
		e.aFactor, e.bFactor = math.Ldexp(1, left.exponent-e.divisor), math.Ldexp(1, right.exponent-e.divisor)
	}
	e.t.scale(j, e.aFactor)
	e.s.scale(j, e.bFactor)
	j.requireUniqueSolution(e.form, e.t, e.s)
	e.blockedT, e.blockedS = j.inBlocks(e.t.t), j.inBlocks(e.s.t)
	return e
}

// solve returns the solution for a complex right side.
func (e *equation) solve(j *job, c *view) *view {
	c = j.transformed(e.t.z.Adjoint(), c, e.s.z)
	defer j.Free(c)
	return j.transformed(e.t.z, j.triangularSylvester(e.form, e.blockedT, e.blockedS, c), e.s.z.Adjoint())
}

// condition estimates the condition number, and reports whether a solution may have lost nearly all its digits.
func (e *equation) condition(j *job) (cond float64, nearlySingular bool) {
	t, size := e.t.z.Type, e.form.size(e.t.size, e.s.size)
	// Rounding may move a singular equation this far from being so. As a rule it does far less harm.
	noise := eigenvalueNoise(t, max(e.a.Rows, e.b.Rows), size)
	norm, exceeds := j.inverseNormExceeds(e.form, e.blockedT, e.blockedS, 1/noise)
	const mostError = 1.0 / 64
	cond = norm * size
	return cond, exceeds && !(cond*t.Epsilon() <= 1 && e.measuredError(j) <= mostError)
}

// measuredError returns the relative error of the solution for an arbitrary right side, as a step of
// refinement finds it. That is about 1 if the equation is singular, whatever its triangular forms say.
func (e *equation) measuredError(j *job) float64 {
	t := e.t.z.Type
	a, b := j.convertedTo(t, j.Clone(e.a)), j.convertedTo(t, j.Clone(e.b))
	residual := j.arbitraryMatrix(t, a.Rows, b.Rows)
	x := e.solve(j, residual)
	if e.form.discrete {
		j.combine(residual, 1, residual, -real(e.form.weight), x)
		j.Gemm(residual, e.aFactor*e.bFactor, j.Product(a, x), b, 1)
	} else {
		j.Gemm(residual, -e.aFactor, a, x, 1)
		j.Gemm(residual, -e.bFactor, x, b, 1)
	}
	read := j.readAll(j.queueFrobenius(e.solve(j, residual)), j.queueFrobenius(x))
	return read[0].realParts()[0] / read[1].realParts()[0]
}

// scale multiplies the matrix by a positive factor.
func (f *triangularForm) scale(j *job, factor float64) {
	if factor == 1 {
		return
	}
	j.combine(f.t, factor, f.t, 0, f.t)
	for i := range f.values {
		f.values[i] *= complex(factor, 0)
	}
	f.size *= factor
}

// adjointForm returns the form of the adjoint matrix. Tᴴ is upper triangular again
// once its rows and columns are reversed.
func (j *job) adjointForm(f *triangularForm) *triangularForm {
	reverseColumns := func(a *view) *view {
		r := a.SubCols(a.Cols-1, 1)
		r.Cols, r.ColStride = a.Cols, -a.ColStride
		return r
	}
	values := slices.Clone(f.values)
	slices.Reverse(values)
	for i, value := range values {
		values[i] = cmplx.Conj(value)
	}
	return &triangularForm{j.Clone(reverseColumns(reverseColumns(f.t).Adjoint())), j.Clone(reverseColumns(f.z)), values, f.size}
}

// requireUniqueSolution fails if the two terms of a pivot cancel but for their last bits.
func (j *job) requireUniqueSolution(form sylvesterForm, t, s *triangularForm) {
	lastBits := 4 * t.t.Type.Epsilon()
	for _, lambda := range t.values {
		// Terms that cancel are equally large, so one of them gives the size of both.
		bound := 2 * lastBits * modulus(lambda)
		if form.discrete {
			bound = 2 * lastBits * real(form.weight)
		}
		for _, mu := range s.values {
			if pivot := form.pivot(lambda, mu); math.Abs(real(pivot)) <= bound && math.Abs(imag(pivot)) <= bound {
				relation := "add up to 0"
				if form.discrete {
					relation = "multiply to 1"
				}
				j.fail(core.ErrSingular, "the equation has no unique solution: an eigenvalue of the left coefficient and one of the right %s", relation)
				return
			}
		}
	}
}
