package linalg

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
)

// qr is P·A = Q·R·2^columns.
type qr struct {
	q *lapack.Reflectors
	// thin takes the place of q in some results of factorThin. If it has a correction, there is no diagonal.
	thin    *thinQ
	r       *view
	columns exponents
	// order gives, for each row of Q·R, the row of A. It is nil if they agree.
	order           []int
	diagonal        []complex128
	cachedCondition cachedCondition
}

func (j *job) factorQR(a *view) *qr { return j.factorScaled(j.scaleForQR(a)) }

// factorThin is factorQR where only the thin Q is needed. With forFit, the matrix is not
// wide, and all that is needed is R and project.
func (j *job) factorThin(a *view, forFit bool) *qr {
	w, columns, uneven := j.scaleForQR(a)
	diagonalOfR := func(results []*view) []*view { return []*view{results[1].Diagonal()} }
	if results, read := j.trySmall(driver.SmallQR, []*view{w}, qrShapes(w), diagonalOfR); results != nil {
		return &qr{thin: &thinQ{basis: results[0]}, r: results[1], columns: columns, diagonal: read[0].values()}
	}
	if forFit && !uneven {
		if q, r := j.choleskyQR(w); q != nil {
			return &qr{thin: q, r: r, columns: columns}
		}
	}
	return j.factorScaled(w, columns, uneven)
}

// scaleForQR returns a copy of a with its columns brought near 1, and the exponents that
// undo that. It reports whether a's columns, or its leading rows, differ much in size.
func (j *job) scaleForQR(a *view) (w *view, columns exponents, uneven bool) {
	steps := min(a.Rows, a.Cols)
	maxima, leading := make([]float64, a.Cols), []float64(nil)
	if steps > 0 {
		read := j.readAll(j.queueLineMaxima(a, steps))
		maxima, leading = read[0].realParts(), read[1].realParts()
	}
	j.requireFinite(maxima, theMatrix)
	columns = exponentsOf(a.Type, maxima...)
	uneven = columns.span() >= unevenSpan || spanOf(append(leading, largest(maxima))) >= unevenSpan
	return j.scaled(a, nil, columns.negated()), columns, uneven
}

// factorScaled finishes the factorization that scaleForQR began, and frees w.
func (j *job) factorScaled(w *view, columns exponents, uneven bool) *qr {
	// A reflection mixes its leading row with the others, even where that row has
	// little or nothing in the column, and so loses a small row in the rounding
	// errors of large ones. The rows that LU picks as pivots are safe to put first.
	var order []int
	if uneven {
		order = j.pivotOrder(w)
	}
	f := j.householderQR(w, order)
	f.columns = columns
	return f
}

// householderQR factors w, with its rows in the given order, and frees it.
func (j *job) householderQR(w *view, order []int) *qr {
	f := &qr{order: order}
	w = j.reordered(w, order)
	f.q, f.r = j.Geqrf(w)
	f.diagonal = j.read(f.r.Diagonal())
	return f
}

// reordered is gatherRows for scratch, which it frees. An empty order changes nothing.
func (j *job) reordered(a *view, order []int) *view {
	if len(order) == 0 {
		return a
	}
	defer j.Free(a)
	return j.gatherRows(a, order)
}

func (f *qr) views() []*view {
	if f.thin != nil {
		return []*view{f.thin.basis, f.r}
	}
	return []*view{f.q.V, f.q.T, f.r}
}

// applyQ returns Pᵀ·Q·x for the whole Q, and overwrites x.
func (f *qr) applyQ(j *job, x *view) *view {
	j.Unmqr(f.q, x, false)
	return j.reordered(x, inverseOrder(f.order))
}

// applyQAdjoint returns Qᴴ·P·x for the thin Q, and overwrites x.
func (f *qr) applyQAdjoint(j *job, x *view) *view {
	if f.thin != nil {
		return f.thin.adjointTimes(j, x)
	}
	x = j.reordered(x, f.order)
	j.Unmqr(f.q, x, true)
	return x.SubRows(0, f.r.Rows)
}

// applyInverse applies the pseudo-inverse of Pᵀ·Q·R, which has full column rank.
func (f *qr) applyInverse(j *job, x *view, adjoint bool) *view {
	if adjoint {
		j.Trsm(f.r.Upper(false).Adjoint(), x)
		return f.applyQ(j, j.padded(x, f.q.V.Rows))
	}
	x = f.applyQAdjoint(j, x)
	j.Trsm(f.r.Upper(false), x)
	return x
}

// determinant is that of a square Q·R. Each reflection has −1.
func (f *qr) determinant() Determinant {
	d := Determinant{mantissa: 1}
	for _, z := range f.diagonal {
		d.multiply(-z, 0)
	}
	return d
}

// project returns Qᴴ·P·b for the thin Q, with the exponents of its columns.
func (f *qr) project(j *job, b *view) (*view, exponents) {
	c, columns := j.scaledRightSide(b, nil, f.columns.span())
	return f.applyQAdjoint(j, c), columns
}

// solveProjected finishes a least-squares solve that project began.
func (f *qr) solveProjected(j *job, c *view, columns exponents) *view {
	j.Trsm(f.r.Upper(false), c)
	return j.scaledResult(c, f.columns.negated(), columns)
}

func (f *qr) requireIndependent(j *job) {
	if at := zeroAt(f.diagonal); at >= 0 {
		j.fail(core.ErrSingular, "the matrix is singular: column %d depends on those before it", at)
	}
}

func (f *qr) solve(j *job, b *view) *view {
	c, columns := f.project(j, b)
	f.requireIndependent(j)
	x := j.checkOverflow(f.solveProjected(j, c, columns))
	f.cachedCondition.check(j, b.Type, f.condition)
	return x
}

// solveAdjoint returns the shortest x with aᴴ·x = b, as a matrix and the exponents
// of its columns. The factored matrix a has full column rank.
func (f *qr) solveAdjoint(j *job, a, b *view) (*view, exponents) {
	y, columns := j.scaledRightSide(b, f.columns.negated(), 0)
	w := j.scaled(a, nil, f.columns.negated())
	x := j.refined(w.Adjoint(), y, func(residual *view) *view { return f.applyInverse(j, residual, true) })
	j.Free(w, y)
	return x, columns
}

// condition is that of the square R, whose columns are scaled alike: the scale
// of a column does not harm a solve by QR.
func (f *qr) condition(j *job, quick bool) float64 {
	if zeroAt(f.diagonal) >= 0 {
		return math.Inf(1)
	}
	inverse := &operator{t: f.r.Type, n: f.r.Rows, apply: func(x *view, adjoint bool) *view {
		r := f.r.Upper(false)
		if adjoint {
			r = r.Adjoint()
		}
		j.Trsm(r, x)
		return x
	}}
	return j.condition(largest(j.readReal(j.columnSums(f.r))), 0, inverse, quick)
}

// factors returns the thin Q and R, made unique by a diagonal that is not negative.
func (f *qr) factors(j *job) []*view {
	if f.thin != nil {
		return []*view{j.result(f.thin.basis), j.checkOverflow(j.scaledResult(f.r, nil, f.columns))}
	}
	q, r := f.factorsWithDiagonal(j, f.diagonalSizes())
	return []*view{j.result(q), r}
}

func (f *qr) diagonalSizes() []complex128 {
	sizes := make([]complex128, len(f.diagonal))
	for i, z := range f.diagonal {
		sizes[i] = complex(cmplx.Abs(z), 0)
	}
	return sizes
}

// factorsWithDiagonal returns the thin Q in scratch, and R as a result. Q takes the phases of R's diagonal, which the sizes replace.
func (f *qr) factorsWithDiagonal(j *job, sizes []complex128) (q, r *view) {
	t, steps := f.r.Type, f.r.Rows
	phases, conjugates := make([]complex128, steps), make([]complex128, steps)
	for i, z := range f.diagonal {
		phases[i], conjugates[i] = lapack.Phase(z), cmplx.Conj(lapack.Phase(z))
	}
	q = j.reordered(j.Ungqr(f.q, phases), inverseOrder(f.order))
	r = j.Clone(f.r)
	j.ScaleRows(r, conjugates)
	j.Copy(r.Diagonal(), j.Upload(t, steps, 1, sizes))
	// Copying the triangle turns the −0 under it back to 0.
	return q, j.checkOverflow(j.scaledResult(j.Clone(r.Upper(false)), nil, f.columns))
}
