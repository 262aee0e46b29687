package linalg

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// TruncatedSVD tries three methods, each dearer than the last, and so always ends with a right answer.
//
//  1. Block Lanczos from a random start, which is quick where the values fall off.
//  2. The same from the leading eigenvectors of Aᴴ·A (chebyshev.go). Forming that loses the small values,
//     but it is on a flat spectrum that the first method is slow.
//  3. The thin SVD.

// TruncatedSVD returns the k largest singular values as a column, followed by their U and V.
func TruncatedSVD(ctx context.Context, m *core.Matrix, k int, options Options) ([]*core.Matrix, error) {
	j := beginFor(ctx, "TruncatedSVD", options, m)
	a := j.input(m)
	if most := min(a.Rows, a.Cols); k < 0 || k > most {
		j.fail(core.ErrArgument, "k is %d, and for a %d×%d matrix must be from 0 to %d", k, a.Rows, a.Cols, most)
	}
	iterates := k > 0 && mostLanczosSteps(a, lanczosWidth(k)) >= firstLanczosCheck
	work := svdWork(a, true)
	if iterates {
		work = lanczosWork(a, lanczosWidth(k), 3*firstLanczosCheck)
	}
	switch {
	case !j.batched:
		return j.finish(work, func() []*view { return j.truncatedSVD(a, k, iterates) })
	case iterates:
		return j.finishOneByOne(work, []*view{a}, truncatedShapes(a, k), func(in []*core.Matrix) ([]*core.Matrix, error) {
			return TruncatedSVD(ctx, in[0], k, j.nested())
		})
	}
	return j.finishAndAdjust(work, j.svdProblem(a, true), func(results []*view) []*view { return j.selectPairs(results, span{0, k}) })
}

func truncatedShapes(a *view, k int) []*view {
	return []*view{shaped(a.Type, k, 1), shaped(a.Type, a.Rows, k), shaped(a.Type, a.Cols, k)}
}

func (j *job) truncatedSVD(a *view, k int, iterates bool) []*view {
	if a.Rows < a.Cols {
		results := j.truncatedSVD(a.Adjoint(), k, iterates)
		return []*view{results[0], results[2], results[1]}
	}
	size := largest(j.finiteMaxima(a, theMatrix))
	e := exponentsOf(a.Type, size)
	var s *svd
	if iterates && j.OK() {
		s = j.leadingTriplets(a, k, size)
	}
	if s == nil && k > 0 && j.OK() {
		s = j.svd(j.scaled(a, nil, e.negated()), true)
	}
	if k == 0 || !j.OK() {
		return j.outputsLike(truncatedShapes(a, 0))
	}
	return []*view{j.valuesResult(a.Type, s.values[:k], e[0]), j.result(s.u.SubCols(0, k)), j.result(s.v.SubCols(0, k))}
}

// leadingTriplets returns k triplets of a with its largest magnitude, size, brought near 1; or
// nil if neither start leads to them in time.
func (j *job) leadingTriplets(a *view, k int, size float64) *svd {
	t, n, width, e := a.Type, a.Cols, lanczosWidth(k), exponentsOf(a.Type, size)
	// As a rule the products can do the scaling, which saves a copy of a large matrix.
	p := &lanczos{a: a, factor: math.Ldexp(1, -e[0]), k: k, tolerance: j.tolerance(math.Sqrt(t.Epsilon()))}
	if !safeMagnitude(t, []float64{size}) {
		p.a, p.factor = j.scaled(a, nil, e.negated()), 1
		defer j.Free(p.a)
	}
	start := j.Zeros(t, n, width)
	p.addNoise(j, start, 1)
	if s := p.iterate(j, start, firstLanczosCheck); s != nil || !j.OK() {
		return s
	}

	gram := j.Alloc(t, n, n)
	j.expect(solveWork(a, n/2) + svdWork(gram, false))
	j.Gemm(gram.Lower(false), p.factor*p.factor, p.a.Adjoint(), p.a, 0)
	hermitian := gram.Lower(false)
	hermitian.Storage.Mirror = driver.Hermitian
	whole := j.Clone(hermitian)
	start = p.leadingVectors(j, whole, width)
	j.Free(gram, whole)
	s := p.iterate(j, start, 1)
	if s == nil {
		j.expect(svdWork(a, true))
	}
	return s
}

// expect tells the progress that so much work is still to come.
func (j *job) expect(work float64) { j.throttle.total = j.throttle.done + work }
