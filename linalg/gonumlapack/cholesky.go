package gonumlapack

import (
	"gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/driver"
)

// Package lapack works on lower triangles, so an upper one is transposed on the way in and out.

// Dpotrf replaces a triangle of a symmetric matrix by its Cholesky factor, and reports whether
// the matrix is positive definite. If it is not, the triangle may hold anything.
func (im *Implementation) Dpotrf(uplo blas.Uplo, n int, a []float64, lda int) (ok bool) {
	A := triangular(uplo, blas.NonUnit, n, a, lda)
	if im.takes(forFactors, n, n, n) && validTriangle(uplo, blas.NonUnit) && A.valid() &&
		im.run("Dpotrf", choleskyMethod.on(A), func(j *job) {
			upper := uplo == blas.Upper
			w := j.Clone(transposeIf(upper, j.uploadSafe(A)))
			l := w
			if !j.Blocked(w) {
				l = j.Zeros(w.Type, n, n)
			}
			j.Potrf(l, w)
			ok = !j.diagonalHas(j.download(A, transposeIf(upper, l)), func(x float64) bool { return !(x > 0) })
		}) {
		return ok
	}
	return plain.Dpotrf(uplo, n, a, lda)
}

// Dpotrs solves A·X = B, given the factor from Dpotrf.
func (im *Implementation) Dpotrs(uplo blas.Uplo, n, nrhs int, a []float64, lda int, b []float64, ldb int) {
	A, B := triangular(uplo, blas.NonUnit, n, a, lda), general(n, nrhs, b, ldb)
	if im.takesSolve(n, nrhs) && validTriangle(uplo, blas.NonUnit) && A.valid() && B.valid() &&
		im.solve("Dpotrs", A, choleskyFactors(A), B, nil, nil) {
		return
	}
	plain.Dpotrs(uplo, n, nrhs, a, lda, b, ldb)
}

// Dpotri replaces the factor from Dpotrf by that triangle of the inverse, and reports whether there is one.
func (im *Implementation) Dpotri(uplo blas.Uplo, n int, a []float64, lda int) (ok bool) {
	A := triangular(uplo, blas.NonUnit, n, a, lda)
	if im.takes(forSolves, n, n, n) && validTriangle(uplo, blas.NonUnit) && A.valid() && !A.singular() &&
		im.run("Dpotri", inverseMethod.on(A), func(j *job) {
			upper := uplo == blas.Upper
			// A⁻¹ is L⁻ᵀ·L⁻¹.
			x, inverse := j.Trtri(transposeIf(upper, j.uploadSafe(A)), false), j.Zeros(driver.Float64, n, n)
			j.Gemm(inverse.Lower(false), 1, x.Adjoint(), x, 0)
			j.download(A, transposeIf(upper, inverse))
		}) {
		return true
	}
	return plain.Dpotri(uplo, n, a, lda)
}

// choleskyFactors returns L and Lᵀ, or Uᵀ and U.
func choleskyFactors(a matrix) []factor {
	upper := a.uplo == blas.Upper
	return []factor{{a, upper}, {a, !upper}}
}
