package gonumlapack

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	gonum "gonum.org/v1/gonum/lapack"
)

// gonum estimates the condition of every matrix that it factors. That takes a few solves
// for one column, which run on the host's threads.

// Dgecon estimates the reciprocal of the condition number, given the factors from Dgetrf
// and the norm of the matrix.
func (im *Implementation) Dgecon(norm gonum.MatrixNorm, n int, a []float64, lda int, anorm float64, work []float64, iwork []int) float64 {
	if A := general(n, n, a, lda); im.takes(forSubstitution, n, n, 1) && sumsLines(norm) && A.valid() && len(work) >= 4*n && len(iwork) >= n {
		if rcond, done := im.reciprocalCondition(norm, anorm, luFactors(A)); done {
			return rcond
		}
	}
	return plain.Dgecon(norm, n, a, lda, anorm, work, iwork)
}

// Dpocon is Dgecon for the factor from Dpotrf.
func (im *Implementation) Dpocon(uplo blas.Uplo, n int, a []float64, lda int, anorm float64, work []float64, iwork []int) float64 {
	A := triangular(uplo, blas.NonUnit, n, a, lda)
	if im.takes(forSubstitution, n, n, 1) && validTriangle(uplo, blas.NonUnit) && A.valid() && len(work) >= 3*n && len(iwork) >= n {
		if rcond, done := im.reciprocalCondition(gonum.MaxColumnSum, anorm, choleskyFactors(A)); done {
			return rcond
		}
	}
	return plain.Dpocon(uplo, n, a, lda, anorm, work, iwork)
}

// Dtrcon is Dgecon for a triangular matrix.
func (im *Implementation) Dtrcon(norm gonum.MatrixNorm, uplo blas.Uplo, diag blas.Diag, n int, a []float64, lda int, work []float64, iwork []int) float64 {
	A := triangular(uplo, diag, n, a, lda)
	if im.takes(forSubstitution, n, n, 1) && sumsLines(norm) && validTriangle(uplo, diag) && A.valid() && len(work) >= 3*n && len(iwork) >= n {
		anorm, _ := im.norm(norm, A) // one that is not finite is refused next
		if rcond, done := im.reciprocalCondition(norm, anorm, []factor{{matrix: A}}); done {
			return rcond
		}
	}
	return plain.Dtrcon(norm, uplo, diag, n, a, lda, work, iwork)
}

// reciprocalCondition is for the product of the factors, whose norm is anorm. It leaves
// extreme numbers to gonum, whose solves scale as they go.
func (im *Implementation) reciprocalCondition(norm gonum.MatrixNorm, anorm float64, factors []factor) (rcond float64, done bool) {
	if anorm <= 0 || extreme(anorm) {
		return 0, false
	}
	if norm == gonum.MaxRowSum {
		factors = adjointOf(factors)
	}
	estimate := im.estimateInverseNorm(factors)
	return 1 / estimate / anorm, estimate > 0 && safe(estimate)
}

// estimateInverseNorm returns a lower bound on the 1-norm of the inverse of a product, or NaN or
// an infinity if it meets one. It is the method of Hager and Higham, with LAPACK's trial vectors
// and rules for stopping, so that a program gets the estimates that it got from gonum.
func (im *Implementation) estimateInverseNorm(factors []factor) float64 {
	const mostColumns = 4
	n, adjoint := factors[0].rows, adjointOf(factors)
	x, alternating, signs := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		x[i] = 1 / float64(n)
		alternating[i] = float64(1-i%2*2) * (1 + float64(i)/float64(max(n-1, 1)))
	}
	// The alternating vector is a last resort, but costs little in the same pass as the first.
	im.substitute(factors, x, alternating)
	estimate, column := sumMagnitudes(x), -1
	for range mostColumns {
		for i := range x {
			signs[i] = math.Copysign(1, x[i])
		}
		// The largest element of this gradient points to the column of the inverse to try next.
		copy(x, signs)
		im.substitute(adjoint, x)
		steepest := largest(x)
		if !(steepest <= math.MaxFloat64) {
			return steepest
		}
		if column >= 0 && x[column] == steepest {
			break
		}
		column = slices.IndexFunc(x, func(value float64) bool { return math.Abs(value) == steepest })
		clear(x)
		x[column] = 1
		im.substitute(factors, x)
		before := estimate
		estimate = sumMagnitudes(x)
		if !(estimate > before) || slices.EqualFunc(x, signs, sameSign) {
			break
		}
	}
	return max(estimate, 2*sumMagnitudes(alternating)/float64(3*n))
}

func sameSign(x, y float64) bool { return math.Signbit(x) == math.Signbit(y) }

func sumMagnitudes(x []float64) (sum float64) {
	for _, value := range x {
		sum += math.Abs(value)
	}
	return sum
}
