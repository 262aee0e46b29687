package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/core"
)

// factor gives the call a matrix that is rows×cols once it is transposed.
func (c *call[T]) factor(slot int, name string, trans, rows, cols int, data []T, ld int) *call[T] {
	rows, cols = stored(trans, rows, cols)
	return c.matrix(slot, name, rows, cols, data, ld).transposed(slot, trans)
}

func gemm[T number](im *Implementation, r *blas.Routine, tA, tB gonum.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) {
	transA, transB := transpose(tA), transpose(tB)
	call := rectangle[T](m, n).scalars(alpha, beta)
	requireSize(k, "k")
	call.products = float64(m) * float64(n) * float64(k)
	call.factor(blas.A, "A", transA, m, k, a, lda).factor(blas.B, "B", transB, k, n, b, ldb)
	call.matrix(blas.C, "C", m, n, c, ldc).run(im, r)
}

// sided begins a call in which the square matrix a meets an m×n one.
func sided[T number](s gonum.Side, ul gonum.Uplo, m, n int, a []T, lda int) *call[T] {
	require(s == gonum.Left || s == gonum.Right, "illegal side")
	side, order := blas.Left, m
	if s == gonum.Right {
		side, order = blas.Right, n
	}
	part := uplo(ul)
	c := rectangle[T](m, n)
	c.Ints = blas.Ints{blas.SideArg: side, blas.UploArg: part}
	c.products = float64(m) * float64(n) * float64(order)
	return c.matrix(blas.A, "A", order, order, a, lda)
}

func symm[T number](im *Implementation, r *blas.Routine, s gonum.Side, ul gonum.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) {
	call := sided(s, ul, m, n, a, lda).scalars(alpha, beta)
	call.matrix(blas.B, "B", m, n, b, ldb).matrix(blas.C, "C", m, n, c, ldc).run(im, r)
}

func trmm[T number](im *Implementation, r *blas.Routine, s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) {
	call := sided(s, ul, m, n, a, lda).triangular(tA, d).scalars(alpha, 1)
	call.products /= 2
	call.matrix(blas.C, "B", m, n, b, ldb).run(im, r)
}

// update begins a rank-k update. For complex numbers, the one transposition
// allowed is that of the routine's own symmetry.
func update[T number](r *blas.Routine, ul gonum.Uplo, t gonum.Transpose, n, k int, a []T, lda int, c []T, ldc int) *call[T] {
	call, trans := square[T](ul, n), transpose(t)
	if core.TypeOf[T]().IsComplex() && trans != blas.NoTrans {
		require((trans == blas.ConjTrans) == (r.Form == blas.Hermitian), "illegal transpose")
	}
	requireSize(k, "k")
	call.products = float64(n) * float64(n) * float64(k) / 2
	return call.factor(blas.A, "A", trans, n, k, a, lda).triangleTarget("C", n, c, ldc)
}

func syrk[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, t gonum.Transpose, n, k int, alpha T, a []T, lda int, beta T, c []T, ldc int) {
	update(r, ul, t, n, k, a, lda, c, ldc).scalars(alpha, beta).run(im, r)
}

func herk[T number, R float](im *Implementation, r *blas.Routine, ul gonum.Uplo, t gonum.Transpose, n, k int, alpha R, a []T, lda int, beta R, c []T, ldc int) {
	syrk(im, r, ul, t, n, k, fromReal[T](alpha), a, lda, fromReal[T](beta), c, ldc)
}

func syr2k[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, t gonum.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) {
	call := update(r, ul, t, n, k, a, lda, c, ldc).scalars(alpha, beta)
	call.products *= 2
	call.factor(blas.B, "B", transpose(t), n, k, b, ldb).run(im, r)
}

func her2k[T number, R float](im *Implementation, r *blas.Routine, ul gonum.Uplo, t gonum.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta R, c []T, ldc int) {
	syr2k(im, r, ul, t, n, k, alpha, a, lda, b, ldb, fromReal[T](beta), c, ldc)
}
