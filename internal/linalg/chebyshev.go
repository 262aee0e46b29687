package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// Reducing a large Hermitian matrix takes a launch for each column. A few of its leading
// eigenvectors come far sooner from subspace iteration with a Chebyshev polynomial, which stays
// under 1 on the unwanted values and rises fastest beyond them. Each degree is one thin product.

const (
	// With fewer rows than this for each column of the subspace, the reduction costs less.
	leastFilteredRatio = 16
	mostFilterRounds   = 8
	// The first round has no good bound on the largest value, and so must keep its degree low.
	firstFilterDegree = 8
	// A degree under the least means that a large value would swamp the others.
	leastFilterDegree, mostFilterDegree = 6, 150
	// A round costs as much as dozens of degrees, and convergence falls short of what the Ritz values promise.
	filterMargin = 1.6
)

// leadingVectors returns the eigenvectors of the width largest values of gram, which is positive
// semidefinite. Only the last k need be accurate. It may shift the diagonal of gram.
func (p *lanczos) leadingVectors(j *job, gram *view, width int) *view {
	if n := gram.Rows; n >= leastFilteredRatio*2*width {
		if x := p.filteredSubspace(j, gram, 2*width); x != nil {
			return j.Clone(x.SubCols(width, width))
		}
	}
	return j.Clone(j.eighPart(gram, true, span{gram.Rows - width, width}, 0)[1])
}

// filteredSubspace returns so many Ritz vectors, by ascending value, of which the last k have converged; or nil.
func (p *lanczos) filteredSubspace(j *job, gram *view, width int) *view {
	t, wanted := gram.Type, width-p.k
	x, diagonal, shift := j.Zeros(t, gram.Rows, width), j.Clone(gram.Diagonal()), 0.0
	p.addNoise(j, x, 1)
	for round := 0; round <= mostFilterRounds && j.OK(); round++ {
		var values, residuals []float64
		x, values, residuals = j.ritzPairs(gram, j.orthonormalized(x))
		for i := range values {
			values[i] += shift
		}
		top, excess := values[width-1], 0.0
		for i := wanted; i < width; i++ {
			excess = max(excess, residuals[i]/max(p.tolerance*values[i]/2, 16*t.Epsilon()*top))
		}
		if excess <= 1 {
			return x
		}
		// The polynomial is small from 0 to the least Ritz value. Beyond that, each degree multiplies it by about e^rate.
		shift = values[0] / 2
		rate := func(value float64) float64 { return math.Acosh(value/shift - 1) }
		// The vector that grows most must leave the others some digits.
		safe := -0.75 * math.Log(t.Epsilon()) / rate(top+residuals[width-1])
		if !(safe >= leastFilterDegree) {
			break
		}
		degree := min(safe, filterMargin*math.Log(4*excess)/rate(values[wanted])+1, mostFilterDegree)
		if round == 0 {
			degree = min(degree, firstFilterDegree)
		}
		j.store(gram.Diagonal(), func(e *driver.Expr, in []driver.Value) { e.Apply(driver.Sub, in[0], e.Scalar(t, complex(shift, 0))) }, diagonal)
		x = j.chebyshev(gram, 1/shift, x, int(degree))
		maxima := j.columnMaxima(x)
		if !finite(largest(maxima)) {
			break
		}
		j.scaleInto(x, x, nil, exponentsOf(t, maxima...).negated())
	}
	return nil
}

// chebyshev returns T(factor·a)·x for the Chebyshev polynomial T of that degree, and overwrites x.
func (j *job) chebyshev(a *view, factor float64, x *view, degree int) *view {
	next := j.AllocLike(x)
	j.Gemm(next, factor, a, x, 0)
	for range degree - 1 {
		j.Gemm(x, 2*factor, a, next, -1)
		x, next = next, x
	}
	j.Free(x)
	return next
}

// ritzPairs returns the Ritz vectors of the Hermitian a in an orthonormal basis, their ascending values and the norms of their residuals.
func (j *job) ritzPairs(a, basis *view) (vectors *view, values, residuals []float64) {
	images := j.Product(a, basis)
	pairs := j.eigh(j.symmetrized(j.Product(basis.Adjoint(), images)), true)
	vectors = j.Product(basis, pairs[1])
	read := j.readAll(pairs[0], j.residualNorms(1, images, pairs[1], vectors, pairs[0]))
	j.Free(basis, images)
	return vectors, read[0].realParts(), read[1].realParts()
}
