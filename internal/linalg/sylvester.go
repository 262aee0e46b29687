package linalg

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// SolveSylvester returns the x with a·x + x·b = q, or in discrete time a·x·b − x + q = 0.
func SolveSylvester(ctx context.Context, a, b, q *core.Matrix, options Options) (*core.Matrix, error) {
	return solveEquation(ctx, "SolveSylvester", []*core.Matrix{a, b, q}, options)
}

// SolveLyapunov is SolveSylvester with aᴴ for b.
func SolveLyapunov(ctx context.Context, a, q *core.Matrix, options Options) (*core.Matrix, error) {
	return solveEquation(ctx, "SolveLyapunov", []*core.Matrix{a, q}, options)
}

// solveEquation takes one or two coefficients, and then the right side.
func solveEquation(ctx context.Context, name string, matrices []*core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, name, matrices[0], options)
	last, work := len(matrices)-1, 0.0
	var in []*view
	for _, m := range matrices[:last] {
		a := j.square(m)
		in, work = append(in, a), work+schurWork(a)
	}
	a, b, q := in[0], in[last-1], j.input(matrices[last])
	j.Call.SameType(a.Type, b.Type)
	j.Call.SameType(a.Type, q.Type)
	if q.Rows != a.Rows || q.Cols != b.Rows {
		j.fail(core.ErrShape, "the right-hand side must be %d×%d, but it is %d×%d", a.Rows, b.Rows, q.Rows, q.Cols)
	}
	work += 4 * (solveWork(a, q.Cols) + solveWork(b, q.Rows))
	if j.batched {
		return firstOf(j.finishOneByOne(work, append(in, q), []*view{q}, func(in []*core.Matrix) ([]*core.Matrix, error) {
			return listed(solveEquation(ctx, name, in, j.nested()))
		}))
	}
	return j.finishBalanced(work, func(mayBalance bool) *view {
		if isEmpty(q) {
			j.finiteMaxima(a, "A")
			j.finiteMaxima(b, "B")
			return j.result(q)
		}
		return j.sylvester(a, b, q, mayBalance)
	})
}

// sylvester solves the equation by the method of Bartels and Stewart. If b is a, it stands for aᴴ.
func (j *job) sylvester(a, b, q *view, mayBalance bool) *view {
	lyapunov := a == b
	left := j.coefficientOf(a, "A", mayBalance)
	right := &coefficient{exponent: left.exponent, balance: left.balance.negated()}
	if !lyapunov {
		right = j.coefficientOf(b, "B", mayBalance)
	}
	size := largest(j.finiteMaxima(q, theRightSide))
	// A product B·Bᴴ is Hermitian only to its last bits.
	hermitian := lyapunov && j.readReal(j.queueAsymmetry(q, nil, driver.All))[0] <= 4*q.Type.Epsilon()*size
	exponent := exponentsOf(q.Type, size)[0]
	if !left.balance.zero() || !right.balance.zero() {
		exponent = j.balancedExponent(q, left.balance, right.balance)
	}
	c := j.scaled(q, left.balance.negated().plus(-exponent), right.balance)

	t := j.triangularized(j.schur(left.w))
	var s *triangularForm
	if lyapunov {
		s = j.adjointForm(t)
	} else {
		s = j.triangularized(j.schur(right.w))
	}
	form, divisor := j.scaledEquation(t, left.exponent, s, right.exponent)
	j.requireUniqueSolution(form, t, s)

	blockedT, blockedS := j.inBlocks(t.t), j.inBlocks(s.t)
	y := j.triangularSylvester(form, blockedT, blockedS, j.transformed(t.z.Adjoint(), j.convertedTo(t.z.Type, c), s.z))
	// The solution has no digit left once rounding can move the equation to a singular one.
	noise := eigenvalueNoise(q.Type, max(q.Rows, q.Cols), form.size(t.size, s.size))
	if norm, exceeds := j.inverseNormExceeds(form, blockedT, blockedS, 1/noise); exceeds {
		j.warning = driver.Errorf(core.ErrIllConditioned,
			"%s: the equation is nearly singular: its condition number is about %s, so in %v the result may have few or no correct digits",
			j.name, twoDigits(min(norm*form.size(t.size, s.size), math.MaxFloat64)), q.Type)
	}
	x := j.convertedTo(q.Type, j.transformed(t.z, y, s.z.Adjoint()))
	if hermitian {
		x = j.symmetrized(x)
	}
	return j.unbalancedResult(q.Type, x, left, right, exponent-divisor)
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

// scaledEquation returns the equation for the coefficients T·2^tExponent and S·2^sExponent,
// divided by 2^divisor so that its largest term is near 1. It scales T and S to suit.
func (j *job) scaledEquation(t *triangularForm, tExponent int, s *triangularForm, sExponent int) (form sylvesterForm, divisor int) {
	shrink := func(f *triangularForm, exponent int) {
		factor := math.Ldexp(1, exponent)
		j.combine(f.t, factor, f.t, 0, f.t)
		for i := range f.values {
			f.values[i] *= complex(factor, 0)
		}
		f.size *= factor
	}
	if j.options.DiscreteTime {
		divisor = max(tExponent+sExponent, 0)
		shrink(t, tExponent+sExponent-divisor)
		return sylvesterForm{discrete: true, weight: complex(math.Ldexp(1, -divisor), 0)}, divisor
	}
	divisor = max(tExponent, sExponent)
	shrink(t, tExponent-divisor)
	shrink(s, sExponent-divisor)
	return sylvesterForm{}, divisor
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
