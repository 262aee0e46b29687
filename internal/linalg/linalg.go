package linalg

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Options are the choices that the operations share.
type Options struct {
	// Progress, if not nil, is called with a rising fraction of the work, and last with 1.
	Progress func(fraction float64)
	// Tolerance, if not nil, is the fraction of the largest singular value at or
	// under which others count as 0.
	Tolerance *float64
	// Triangle is the part of the matrix that Cholesky and Eigh read.
	Triangle Triangle
	// Full asks for square unitary factors from the SVD and QR, and not the thin ones.
	Full bool
	// Range, if not nil, limits a Hermitian eigenproblem to the values from Range[0] up to Range[1].
	Range *[2]int
	// Seed chooses the random start of TruncatedSVD.
	Seed uint64
	// DiscreteTime makes SolveSylvester and SolveLyapunov solve the equation of discrete time.
	DiscreteTime bool
}

func (o *Options) validTolerance() bool {
	return o.Tolerance == nil || *o.Tolerance >= 0 && *o.Tolerance <= 1
}

// finishOne is finish for an algorithm with one result.
func (j *job) finishOne(work float64, algorithm func() *view) (*core.Matrix, error) {
	return firstOf(j.finish(work, func() []*view { return []*view{algorithm()} }))
}

// finishOnHost is finish for an algorithm whose results are on the host.
func (j *job) finishOnHost(work float64, algorithm func()) error {
	_, err := j.finish(work, func() []*view {
		algorithm()
		return nil
	})
	return err
}

// square takes a square matrix.
func (j *job) square(m *core.Matrix) *view {
	a := j.input(m)
	j.requireSquare(a)
	return a
}

// Solve returns the x with a·x = b.
func Solve(ctx context.Context, a, b *core.Matrix, options Options) (*core.Matrix, error) {
	if a.IsBatch() || b.IsBatch() {
		return solveEach(ctx, a, b, options)
	}
	if x, done := solveDirectly(ctx, a, b, &options); done {
		return x, nil
	}
	j := begin(ctx, "Solve", a, options)
	left := j.square(a)
	right := j.rightSide(left, b)
	return j.finishOne(luWork(left)+solveWork(left, right.Cols), func() *view { return j.solve(left, right) })
}

// Inverse returns m⁻¹.
func Inverse(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	if m.IsBatch() {
		return inverseEach(ctx, m, options)
	}
	var x *core.Matrix
	if withDirectLU(ctx, "Inverse", m, &options, func(d *direct) { x = d.result(d.factors.Inverse(&d.Workspace)) }) {
		return x, nil
	}
	j := begin(ctx, "Inverse", m, options)
	a := j.square(m)
	return j.finishOne(luWork(a)+solveWork(a, a.Rows), func() *view { return j.inverse(a) })
}

// Det returns the determinant.
func Det(ctx context.Context, m *core.Matrix, options Options) (d Determinant, err error) {
	if withDirectLU(ctx, "Det", m, &options, func(op *direct) { d = directDeterminant(&op.factors, m.Rows()) }) {
		return d, nil
	}
	j := begin(ctx, "Det", m, options)
	a := j.square(m)
	err = j.finishOnHost(luWork(a), func() { d = j.determinant(a) })
	return d, err
}

// CondEstimate estimates the condition number in the 1-norm.
func CondEstimate(ctx context.Context, m *core.Matrix, options Options) (cond float64, err error) {
	if withDirectLU(ctx, "CondEstimate", m, &options, func(d *direct) { cond = d.factors.Condition(&d.Workspace) }) {
		return cond, nil
	}
	j := begin(ctx, "CondEstimate", m, options)
	a := j.square(m)
	err = j.finishOnHost(luWork(a), func() { cond = j.factorLU(a).condition(j, false) })
	return cond, err
}

// Cond returns the condition number in the 2-norm.
func Cond(ctx context.Context, m *core.Matrix, options Options) (cond float64, err error) {
	j := begin(ctx, "Cond", m, options)
	a := j.input(m)
	err = j.finishOnHost(svdWork(a, false), func() {
		s, _ := j.normalizedSVD(a, false)
		switch n := len(s.values); {
		case n == 0:
			cond = 1
		case s.values[n-1] == 0:
			cond = math.Inf(1)
		default:
			cond = s.values[0] / s.values[n-1]
		}
	})
	return cond, err
}

// Rank returns the numerical rank.
func Rank(ctx context.Context, m *core.Matrix, options Options) (rank int, err error) {
	j := begin(ctx, "Rank", m, options)
	a := j.input(m)
	err = j.finishOnHost(svdWork(a, false), func() {
		s, _ := j.normalizedSVD(a, false)
		rank = s.rank(j.rankTolerance(a))
	})
	return rank, err
}

// Lstsq returns the shortest x that minimizes ‖a·x − b‖, and the rank of a unless x is a batch.
func Lstsq(ctx context.Context, a, b *core.Matrix, options Options) (x *core.Matrix, rank int, err error) {
	if a.IsBatch() || b.IsBatch() {
		x, err = lstsqEach(ctx, a, b, options)
		return x, 0, err
	}
	if x, rank, done := fitDirectly(ctx, a, b, &options); done {
		return x, rank, nil
	}
	j := begin(ctx, "Lstsq", a, options)
	left := j.input(a)
	right := j.rightSide(left, b)
	x, err = j.finishOne(qrWork(left)+2*solveWork(left, right.Cols), func() *view { return j.checkOverflow(j.leastSquares(left, right)) })
	return x, j.rank, err
}

// Pinv returns the pseudo-inverse.
func Pinv(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	if m.IsBatch() {
		return pinvEach(ctx, m, options)
	}
	j := begin(ctx, "Pinv", m, options)
	a := j.input(m)
	return j.finishOne(svdWork(a, true), func() *view { return j.checkOverflow(j.pseudoInverse(a)) })
}

// Power returns mᵖ.
func Power(ctx context.Context, m *core.Matrix, p int, options Options) (*core.Matrix, error) {
	if m.IsBatch() {
		return powerEach(ctx, m, p, options)
	}
	j := begin(ctx, "Power", m, options)
	a := j.square(m)
	return j.finishOne(powerWork(a, p), func() *view { return j.power(a, p) })
}

// Expm returns the matrix exponential.
func Expm(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	if m.IsBatch() {
		return expmEach(ctx, m, options)
	}
	j := begin(ctx, "Expm", m, options)
	a := j.square(m)
	return j.finishOne(expmWork(a), func() *view { return j.exponential(a) })
}

// Eigh returns the ascending eigenvalues as a column, followed on request by
// the eigenvectors.
func Eigh(ctx context.Context, m *core.Matrix, vectors bool, options Options) ([]*core.Matrix, error) {
	if m.IsBatch() {
		return eighEach(ctx, m, vectors, options)
	}
	if results, done := eighDirectly(ctx, m, vectors, &options); done {
		return results, nil
	}
	j := begin(ctx, "Eigh", m, options)
	a := j.square(m)
	wanted := j.wantedValues(a)
	return j.finish(svdWork(a, vectors), func() []*view {
		if results, _ := j.trySmall(driver.SmallEigh, []*view{a}, eighShapes(a, vectors), nil); results != nil {
			return j.selectPairs(results, wanted)
		}
		return j.eighPart(j.mirrored(a), vectors, wanted, 0)
	})
}

// SVD returns the descending singular values as a column, followed on request
// by U and V.
func SVD(ctx context.Context, m *core.Matrix, vectors bool, options Options) ([]*core.Matrix, error) {
	if m.IsBatch() {
		return svdEach(ctx, m, vectors, options)
	}
	if results, done := svdDirectly(ctx, m, vectors, &options); done {
		return results, nil
	}
	j := begin(ctx, "SVD", m, options)
	a := j.input(m)
	return j.finish(svdWork(a, vectors), func() []*view {
		if results, _ := j.trySmall(driver.SmallSVD, []*view{a}, svdShapes(a, vectors), nil); results != nil {
			return j.completeSVD(results)
		}
		s, exponent := j.normalizedSVD(a, vectors)
		values := j.valuesResult(a.Type, s.values, exponent)
		if !vectors {
			return []*view{values}
		}
		return j.completeSVD([]*view{values, j.result(s.u), j.result(s.v)})
	})
}
