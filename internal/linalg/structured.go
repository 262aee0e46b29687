package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file has what the triangular and the banded solve share: the scaling, the errors and the warning.

// structure is a way to store a square matrix, in which column k has the elements of column k, and zeros.
type structure interface {
	// transposed returns the transpose of a, and how that is stored.
	transposed(j *job, a *view) (*view, structure)
	// invert takes a matrix whose elements are near 1, and only reads it.
	invert(j *job, a *view) *inverse
}

// inverse is that of a matrix W, by its action.
type inverse struct {
	// apply returns W⁻¹·x, and may overwrite x.
	apply func(x *view) *view
	// cond estimates the condition number. zeroPivot is the first column that has no pivot, or −1.
	cond      float64
	zeroPivot int
	// The caller's matrix is 2^rows·W·2^columns.
	rows, columns exponents
}

// solveStructured returns the x with a·x = b. The columns of rows have the elements of a's rows.
func (j *job) solveStructured(s structure, a, rows, b *view) *view {
	t, n := b.Type, b.Rows
	if n == 0 {
		return j.output(t, 0, b.Cols)
	}
	read := j.readAll(j.queueMaxima(a), j.queueMaxima(rows))
	columnMaxima, rowMaxima := read[0].realParts(), read[1].realParts()
	if j.requireFinite(columnMaxima, theMatrix); !j.OK() {
		return b
	}
	var f *inverse
	if spanOf(columnMaxima)+spanOf(rowMaxima) < unevenSpan && safeMagnitude(t, columnMaxima) {
		f = s.invert(j, a)
	} else if f = j.invertScaled(s, a, false); f.cond > scalingGain*float64(n) {
		// Scaling the columns first misjudges them where it is the rows that are in different units.
		if other := j.invertScaled(s, a, true); other.cond < f.cond || f.zeroPivot >= 0 && other.zeroPivot < 0 {
			f = other
		}
	}
	x, columns := j.scaledRightSide(b, f.rows.negated(), f.rows.span()+f.columns.span())
	if f.zeroPivot >= 0 {
		j.fail(core.ErrSingular, "the matrix is singular: column %d has no pivot", f.zeroPivot)
	} else if !(f.cond*t.Epsilon() <= 1) {
		j.warn(f.cond, t)
	}
	return j.checkOverflow(j.scaledResult(f.apply(x), f.columns.negated(), columns))
}

// invertScaled inverts a copy of a whose columns and rows are brought near 1, in either order.
func (j *job) invertScaled(s structure, a *view, rowsFirst bool) *inverse {
	var rows, columns exponents
	if !rowsFirst {
		a, columns = j.normalizeColumns(a, theMatrix)
	}
	a, s = s.transposed(j, a)
	a, rows = j.normalizeColumns(a, theMatrix)
	a, s = s.transposed(j, a)
	if rowsFirst {
		a, columns = j.normalizeColumns(a, theMatrix)
	}
	f := s.invert(j, a)
	f.rows, f.columns = rows, columns
	return f
}

// inverseOf returns the inverse of a matrix with the given 1-norm and pivots, from a solve with it or its adjoint.
func (j *job) inverseOf(t driver.DType, norm float64, pivots []complex128, solve func(x *view, adjoint bool) *view) *inverse {
	f := &inverse{apply: func(x *view) *view { return solve(x, false) }, cond: math.Inf(1), zeroPivot: zeroAt(pivots)}
	if f.zeroPivot < 0 {
		f.cond = j.condition(norm, 0, &operator{t: t, n: len(pivots), apply: solve}, true)
	}
	return f
}
