package gonumlapack

import "gonum.org/v1/gonum/blas"

// Dtrtrs solves A·X = B or Aᵀ·X = B for a triangular A, and reports whether A is regular.
func (im *Implementation) Dtrtrs(uplo blas.Uplo, trans blas.Transpose, diag blas.Diag, n, nrhs int, a []float64, lda int, b []float64, ldb int) (ok bool) {
	A, B := triangular(uplo, diag, n, a, lda), general(n, nrhs, b, ldb)
	if im.takesSolve(n, nrhs) && validTriangle(uplo, diag) && validTranspose(trans) && A.valid() && B.valid() &&
		im.solve("Dtrtrs", A, []factor{{A, trans != blas.NoTrans}}, B, nil, nil) {
		return true
	}
	return plain.Dtrtrs(uplo, trans, diag, n, nrhs, a, lda, b, ldb)
}

// Dtrtri inverts a triangular matrix in place, and reports whether it is regular.
func (im *Implementation) Dtrtri(uplo blas.Uplo, diag blas.Diag, n int, a []float64, lda int) (ok bool) {
	A := triangular(uplo, diag, n, a, lda)
	if im.takes(forSolves, n, n, n) && validTriangle(uplo, diag) && A.valid() && !A.singular() &&
		im.run("Dtrtri", choleskyMethod.on(A), func(j *job) {
			upper := uplo == blas.Upper
			j.download(A, transposeIf(upper, j.Trtri(transposeIf(upper, j.uploadSafe(A)), A.unit)))
		}) {
		return true
	}
	return plain.Dtrtri(uplo, diag, n, a, lda)
}

// solve divides b from the left by a product of triangles, all of which lie in a. The orders
// are those of substituteColumns. It reports false if the call is left to gonum.
func (im *Implementation) solve(name string, a matrix, factors []factor, b matrix, from, to []int32) bool {
	for _, f := range factors {
		if f.singular() {
			return false
		}
	}
	if im.substitutes(b.rows, b.cols) {
		im.substituteColumns(factors, b, from, to)
		return true
	}
	return im.run(name, applyCost(float64(len(factors))/2, a, b, b.cols), func(j *job) {
		square, x := j.uploadSafe(a), j.uploadSafe(b)
		if from != nil {
			x = j.gatherRows(x, from)
		} else if j.transfer.OnHost() { // x is the caller's
			x = &view{Operand: j.Call.Clone(x.Operand)}
		}
		for _, f := range factors {
			j.Trsm(transposeIf(f.transposed, f.part(square)), x)
		}
		if to != nil {
			x = j.gatherRows(x, inverseOrder(to))
		}
		j.download(b, x)
	})
}
