package linalg

import "github.com/tilemat/tilemat/internal/driver"

// On a GPU, Householder's QR of a tall matrix passes over it once for each column.
// CholeskyQR2 takes a few products instead. If Aᴴ·A = L·Lᴴ, then A·L⁻ᴴ is orthonormal but for
// rounding errors, which grow with the square of A's condition number. Doing the same again
// removes those, unless the condition number is near 1/√ε or over it. The second product shows
// whether it was, and so the result is either as accurate as Householder's or is not used.

const (
	// The method takes over twice Householder's arithmetic, and more kernels to compile.
	// So it is kept to large matrices whose rows are short.
	leastCholeskyQRElements                       = 1 << 20
	leastCholeskyQRColumns, mostCholeskyQRColumns = 16, 256
	// rowsPerSum bounds the running sums of a product. Over a constant column, their
	// rounding errors would grow in proportion to the length.
	rowsPerSum = 512
)

// thinQ is the matrix basis·correction⁻¹, whose columns are orthonormal. The basis
// nearly is, and the correction is a well-conditioned upper triangle. That of a small matrix has none.
type thinQ struct{ basis, correction *view }

func (j *job) suitsCholeskyQR(a *view) bool {
	return !j.OnCPU() && !j.Call.Device().Info().Emulates(a.Type) &&
		a.Cols >= leastCholeskyQRColumns && a.Cols <= mostCholeskyQRColumns && a.Rows*a.Cols >= leastCholeskyQRElements
}

// choleskyQR factors w, whose values are near 1, and frees it. If the method does not
// suit w, or fails, it returns nil and leaves w as it was.
func (j *job) choleskyQR(w *view) (q *thinQ, r *view) {
	if !j.suitsCholeskyQR(w) {
		return nil, nil
	}
	j.throttle.revise(choleskyQRWork(w) - qrWork(w))
	// A factorization that breaks down leaves any values, which the check below then refuses.
	first, basis := j.upperCholesky(j.innerProducts(w, w)), j.Clone(w)
	j.Trsm(first.Upper(false).Adjoint(), basis.Adjoint())

	gram, departure := j.innerProducts(basis, basis), j.identity(w.Type, w.Cols, w.Cols)
	j.combine(departure, 1, gram, -1, departure)
	if !(j.norm1(departure) <= 0.5 || j.Call.Dry()) {
		j.throttle.revise(qrWork(w))
		j.Free(basis)
		return nil, nil
	}
	j.Free(w)
	second := j.upperCholesky(gram)
	return &thinQ{basis, second.Upper(false)}, j.Product(second, first)
}

// upperCholesky returns the R with Rᴴ·R = gram, with zeros under its diagonal, and destroys gram.
func (j *job) upperCholesky(gram *view) *view {
	l := j.AllocLike(gram)
	j.Potrf(l, gram)
	return j.Clone(l.Lower(false).Adjoint())
}

// innerProducts returns aᴴ·b, as a tree of sums over the products of their blocks of rows.
func (j *job) innerProducts(a, b *view) *view {
	if a.Rows < rowsPerSum {
		return j.Product(a.Adjoint(), b)
	}
	whole, rest := a.Rows/rowsPerSum, a.Rows%rowsPerSum
	// Each column of parts holds the product of one block.
	parts := j.Alloc(a.Type, a.Cols*b.Cols, whole+min(rest, 1))
	defer j.Free(parts)
	asMatrix := func(column *view) *view {
		m := column.Sub(0, 0, a.Cols, b.Cols)
		m.ColStride = a.Cols
		return m
	}
	multiply := func(first, count, rows int) {
		blocks := func(x *view) *view {
			return &view{Operand: x.SubRows(first*rowsPerSum, rows).Batched(count, rowsPerSum*x.RowStride)}
		}
		c := asMatrix(parts.SubCols(first, 1)).Batched(count, parts.ColStride)
		j.Gemm(&view{Operand: c}, 1, blocks(a).Adjoint(), blocks(b), 0)
	}
	multiply(0, whole, rowsPerSum)
	if rest > 0 {
		multiply(whole, 1, rest)
	}
	sums := j.Alloc(a.Type, parts.Rows, 1)
	op := &driver.Reduce{Dst: sums.Operand, Rows: parts.Rows, Cols: parts.Cols, Axis: driver.PerRow, Kind: driver.Sum}
	op.Expr.Load(parts.Operand)
	j.Run(op)
	return asMatrix(sums)
}

// times returns Q·x, and overwrites x.
func (q *thinQ) times(j *job, x *view) *view {
	j.Trsm(q.correction, x)
	return j.Product(q.basis, x)
}

// adjointTimes returns Qᴴ·x.
func (q *thinQ) adjointTimes(j *job, x *view) *view {
	if q.correction == nil {
		return j.Product(q.basis.Adjoint(), x)
	}
	y := j.innerProducts(q.basis, x)
	j.Trsm(q.correction.Adjoint(), y)
	return y
}
