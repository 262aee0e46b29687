package linalg

import (
	"context"
	"errors"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// With B = L·Lᴴ, the problem A·x = λ·B·x is that of the Hermitian C = L⁻¹·A·L⁻ᴴ, whose vectors are Lᴴ·x.

// EighGeneralized returns the ascending λ with a·x = λ·b·x as a column, and the x.
func EighGeneralized(ctx context.Context, ma, mb *core.Matrix, options Options) ([]*core.Matrix, error) {
	j := beginFor(ctx, "EighGeneralized", options, ma, mb)
	a, b := j.square(ma), j.input(mb)
	if j.Call.SameType(a.Type, b.Type); a.Rows != b.Rows || a.Cols != b.Cols {
		j.fail(core.ErrShape, "A is %d×%d, so B must be too, but it is %d×%d", a.Rows, a.Cols, b.Rows, b.Cols)
	}
	wanted := j.wantedValues(a)
	work := luWork(a) + 1.5*solveWork(a, a.Rows) + svdWork(a, true)
	if !j.batched {
		return j.finish(work, func() []*view { return j.eighGeneralized(a, b, wanted) })
	}
	return j.finishAndAdjust(work, &batchProblem{
		inputs: []*view{a, b}, results: eighShapes(a, true),
		methods: []batchMethod{j.generalizedInSteps},
		alone:   func(in []*core.Matrix) ([]*core.Matrix, error) { return EighGeneralized(ctx, in[0], in[1], j.nested()) },
	}, func(results []*view) []*view { return j.selectPairs(results, wanted) })
}

func (j *job) eighGeneralized(a, b *view, wanted span) []*view {
	if a.Rows == 0 {
		return j.eigh(a, true)
	}
	var f *cholesky
	j.naming("B", func() {
		if f = j.factorCholesky(j.mirrored(b)); j.OK() {
			f.cachedCondition.check(j, b.Type, f.solveCondition)
		}
	})
	down, exponent := f.rows.negated(), 0
	j.naming("A", func() { a, exponent = j.balancedHermitian(j.mirrored(a), down) })
	l := f.l.Lower(false)
	results := j.eighPart(j.reduceToStandard(a, l), true, wanted, exponent)
	j.Trsm(l.Adjoint(), results[1])
	return []*view{results[0], j.checkOverflow(j.scaledResult(results[1], down, nil))}
}

// naming runs a step that examines one argument, and names that in any error or warning about its values.
func (j *job) naming(argument string, step func()) {
	failed, warned := !j.OK(), j.warning != nil
	step()
	for _, cause := range causes {
		if cause != nil && !failed && errors.Is(j.Call.Err(), cause) {
			j.Call.NameArgument(argument)
		}
	}
	if j.warning != nil && !warned {
		j.warning = driver.Errorf(j.warning, "%v (argument %s)", j.warning, argument)
	}
}

// balancedHermitian returns 2^e·a·2^e as a matrix near 1 and an exponent. It requires a to be finite and Hermitian.
func (j *job) balancedHermitian(a *view, e exponents) (w *view, exponent int) {
	read := j.readAll(j.queueMaxima(a), j.queueAsymmetry(a, nil, driver.PerColumn), j.queueLogMaxima(a, e))
	maxima := read[0].realParts()
	j.requireFinite(maxima, theMatrix)
	j.requireSymmetric(a, read[1].realParts(), largest(maxima))
	top := math.Inf(-1)
	for k, log := range read[2].realParts() {
		top = max(top, log+float64(e[k%len(e)])*math.Ln2)
	}
	exponent = exponentOfLog(a.Type, top)
	return j.scaled(a, e, e.plus(-exponent)), exponent
}

// reduceToStandard returns the Hermitian part of l⁻¹·a·l⁻ᴴ, and frees a.
func (j *job) reduceToStandard(a, l *view) *view {
	j.Trsm(l, a)
	half := j.Clone(a.Adjoint())
	j.Trsm(l, half)
	defer j.Free(a, half)
	return j.symmetrized(half)
}

// generalizedInSteps is the method for a batch. It takes the members that are Hermitian, of
// moderate size, and have a B that is plainly well-conditioned.
func (j *job) generalizedInSteps(inputs, results []*view) verdicts {
	a, t := j.mirrored(inputs[0]), inputs[0].Type
	factors, factored := j.solveMembers(j.choleskyProblem(inputs[1]))
	// The rows of L are scaled alike, so that different units do not count as ill-conditioning.
	scales := j.normalizers(j.maxima(factors[0], driver.PerRow))
	l := j.finiteTimes(j.AllocLike(a), factors[0], scales)
	f := &triangles{lower: l.Lower(false), upper: l.Lower(false).Adjoint()}
	pairs, solved := j.solveMembers(j.eighProblem(j.reduceToStandard(j.finiteTimes(j.AllocLike(a), a, scales, scales.Adjoint()), f.lower), true))
	j.Copy(results[0], pairs[0])
	j.Trsm(f.upper, pairs[1])
	j.rescale(results[1], driver.Mul, pairs[1], scales)

	read := j.readNumbers(j.maxima(a, driver.All), j.asymmetries(a), j.norms(l.Adjoint()))
	v := j.judgeByCondition(scales, j.norms(l), f.inverseNorms(j), func(i int, cond float64) driver.Verdict {
		size, asymmetry := read[0][i], read[1][i]
		if solved.of(i) > driver.Rescaled || !moderate(t, size) || !(asymmetry <= driver.MaxAsymmetry(t, a.Rows)*size && cond*read[2][i]*t.Epsilon() <= 1) {
			return driver.Undecided
		}
		return driver.Solved
	})
	for _, i := range factored.members(hasFailed) {
		v[i] = factored[i]
	}
	return v
}
