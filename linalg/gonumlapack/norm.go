package gonumlapack

import (
	"math"

	"gonum.org/v1/gonum/blas"
	gonum "gonum.org/v1/gonum/lapack"
)

// A norm reads each element once, so it runs on the host's threads.

// Dlange returns a norm of an m×n matrix.
func (im *Implementation) Dlange(norm gonum.MatrixNorm, m, n int, a []float64, lda int, work []float64) float64 {
	if A := general(m, n, a, lda); im.takes(forNorms, m, n, 1) && A.valid() && (norm != gonum.MaxColumnSum || len(work) >= n) {
		if value, done := im.norm(norm, A); done {
			return value
		}
	}
	return plain.Dlange(norm, m, n, a, lda, work)
}

// Dlantr returns a norm of an m×n triangular or trapezoidal matrix.
func (im *Implementation) Dlantr(norm gonum.MatrixNorm, uplo blas.Uplo, diag blas.Diag, m, n int, a []float64, lda int, work []float64) float64 {
	A := matrix{rows: m, cols: n, data: a, stride: lda, uplo: uplo, unit: diag == blas.Unit}
	if im.takes(forNorms, m, n, 1) && validTriangle(uplo, diag) && A.valid() && (norm != gonum.MaxColumnSum || len(work) >= n) {
		if value, done := im.norm(norm, A); done {
			return value
		}
	}
	return plain.Dlantr(norm, uplo, diag, m, n, a, lda, work)
}

// Dlansy returns a norm of a symmetric matrix, given one triangle.
func (im *Implementation) Dlansy(norm gonum.MatrixNorm, uplo blas.Uplo, n int, a []float64, lda int, work []float64) float64 {
	A := triangular(uplo, blas.NonUnit, n, a, lda)
	if im.takes(forNorms, n, n, 1) && validTriangle(uplo, blas.NonUnit) && A.valid() && (!sumsLines(norm) || len(work) >= n) {
		if value, done := im.symmetricNorm(norm, A); done {
			return value
		}
	}
	return plain.Dlansy(norm, uplo, n, a, lda, work)
}

func sumsLines(norm gonum.MatrixNorm) bool {
	return norm == gonum.MaxRowSum || norm == gonum.MaxColumnSum
}

// norm leaves to gonum an unknown norm, a result that is not finite, and squares that need scaling.
func (im *Implementation) norm(norm gonum.MatrixNorm, m matrix) (value float64, done bool) {
	ones := 0 // on the diagonal
	if m.unit {
		ones = min(m.rows, m.cols)
	}
	switch {
	case norm == gonum.Frobenius:
		return rootIfSafe(im.sumSquares(m) + float64(ones))
	case norm == gonum.MaxAbs:
		value = max(largest(im.survey(m).negatedMaxima), float64(min(ones, 1)))
	case sumsLines(norm):
		s := im.survey(m)
		sums := s.rowSums
		if norm == gonum.MaxColumnSum {
			sums = s.columnSums
		}
		for i := range ones {
			sums[i]++
		}
		value = largest(sums)
	default:
		return 0, false
	}
	return value, value <= math.MaxFloat64
}

// symmetricNorm is norm for the symmetric matrix that has the triangle m.
func (im *Implementation) symmetricNorm(norm gonum.MatrixNorm, m matrix) (value float64, done bool) {
	offDiagonal := m
	offDiagonal.unit = true
	switch {
	case norm == gonum.Frobenius:
		squares := 2 * im.sumSquares(offDiagonal)
		for i := range m.rows {
			squares += m.data[i*m.stride+i] * m.data[i*m.stride+i]
		}
		return rootIfSafe(squares)
	case sumsLines(norm):
		s := im.survey(offDiagonal)
		for i := range m.rows {
			value = max(value, s.rowSums[i]+s.columnSums[i]+math.Abs(m.data[i*m.stride+i]))
		}
		return value, value <= math.MaxFloat64
	}
	return im.norm(norm, m)
}

// rootIfSafe does not trust a sum of 0, as all its squares may have underflowed.
func rootIfSafe(squares float64) (root float64, done bool) {
	root = math.Sqrt(squares)
	return root, root != 0 && safe(root)
}
