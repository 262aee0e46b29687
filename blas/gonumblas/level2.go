package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/blas"
)

// vectors gives a matrix-vector product its x and y, for an m×n matrix before transposition.
func (c *call[T]) vectors(trans, m, n int, x []T, incX int, y []T, incY int) *call[T] {
	m, n = stored(trans, m, n)
	c.vector(blas.B, "x", n, x, incX)
	c.vector(blas.C, "y", m, y, incY)
	return c
}

func gemv[T number](im *Implementation, r *blas.Routine, tA gonum.Transpose, m, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	trans := transpose(tA)
	c := rectangle[T](m, n).scalars(alpha, beta)
	c.matrix(blas.A, "A", m, n, a, lda).transposed(blas.A, trans)
	c.vectors(trans, m, n, x, incX, y, incY).run(im, r)
}

func gbmv[T number](im *Implementation, r *blas.Routine, tA gonum.Transpose, m, n, kL, kU int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	trans := transpose(tA)
	c := rectangle[T](m, n).scalars(alpha, beta)
	requireSize(kL, "kL")
	requireSize(kU, "kU")
	c.Ints = blas.Ints{blas.TransArg: trans, blas.KL: kL, blas.KU: kU}
	c.matrix(blas.A, "A", min(m, n+kL), kL+kU+1, a, lda)
	c.vectors(trans, m, n, x, incX, y, incY).run(im, r)
}

func symv[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	c := square[T](ul, n).scalars(alpha, beta).matrix(blas.A, "A", n, n, a, lda)
	c.vectors(blas.NoTrans, n, n, x, incX, y, incY).run(im, r)
}

func sbmv[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, n, k int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	c := square[T](ul, n).scalars(alpha, beta).band(n, k, a, lda)
	c.vectors(blas.NoTrans, n, n, x, incX, y, incY).run(im, r)
}

func spmv[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, n int, alpha T, ap []T, x []T, incX int, beta T, y []T, incY int) {
	c := square[T](ul, n).scalars(alpha, beta).packed(blas.A, n, ap)
	c.vectors(blas.NoTrans, n, n, x, incX, y, incY).run(im, r)
}

func trmv[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []T, lda int, x []T, incX int) {
	square[T](ul, n).triangular(tA, d).matrix(blas.A, "A", n, n, a, lda).vector(blas.C, "x", n, x, incX).run(im, r)
}

func tbmv[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n, k int, a []T, lda int, x []T, incX int) {
	square[T](ul, n).triangular(tA, d).band(n, k, a, lda).vector(blas.C, "x", n, x, incX).run(im, r)
}

func tpmv[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, ap []T, x []T, incX int) {
	square[T](ul, n).triangular(tA, d).packed(blas.A, n, ap).vector(blas.C, "x", n, x, incX).run(im, r)
}

func ger[T number](im *Implementation, r *blas.Routine, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) {
	c := rectangle[T](m, n).scalars(alpha, 1).matrix(blas.C, "A", m, n, a, lda)
	c.vector(blas.A, "x", m, x, incX).vector(blas.B, "y", n, y, incY).run(im, r)
}

func syr[T number, R float](im *Implementation, r *blas.Routine, ul gonum.Uplo, n int, alpha R, x []T, incX int, a []T, lda int) {
	c := square[T](ul, n).scalars(fromReal[T](alpha), 1).triangleTarget("A", n, a, lda)
	c.vector(blas.A, "x", n, x, incX).run(im, r)
}

func spr[T number, R float](im *Implementation, r *blas.Routine, ul gonum.Uplo, n int, alpha R, x []T, incX int, ap []T) {
	c := square[T](ul, n).scalars(fromReal[T](alpha), 1)
	c.vector(blas.A, "x", n, x, incX).packed(blas.C, n, ap).run(im, r)
}

func syr2[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) {
	c := square[T](ul, n).scalars(alpha, 1).triangleTarget("A", n, a, lda)
	c.vector(blas.A, "x", n, x, incX).vector(blas.B, "y", n, y, incY).run(im, r)
}

func spr2[T number](im *Implementation, r *blas.Routine, ul gonum.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, ap []T) {
	c := square[T](ul, n).scalars(alpha, 1)
	c.vector(blas.A, "x", n, x, incX).vector(blas.B, "y", n, y, incY).packed(blas.C, n, ap).run(im, r)
}
