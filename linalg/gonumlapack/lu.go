package gonumlapack

import (
	"math"

	"gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// Dgetrf computes the LU factorization of an m×n matrix with partial pivoting, and reports
// whether no pivot is 0.
func (im *Implementation) Dgetrf(m, n int, a []float64, lda int, ipiv []int) (ok bool) {
	if A, k := general(m, n, a, lda), min(m, n); im.takes(forFactors, m, n, k) && A.valid() && len(ipiv) == k {
		pivots := make([]int32, k)
		if im.run("Dgetrf", luMethod.on(A), func(j *job) {
			lu, rows := j.Clone(j.uploadSafe(A)), j.Alloc(driver.Int32, k, 1)
			j.Getrf(lu, rows)
			if j.diagonalHas(j.download(A, lu), lostPivot) {
				j.decline()
			}
			j.transfer.Overwrite(driver.Dense(cpu.Wrap(pivots), driver.Int32, k, 1), rows.Operand)
		}) {
			for i, row := range pivots {
				ipiv[i] = int(row)
			}
			return !A.singular()
		}
	}
	return plain.Dgetrf(m, n, a, lda, ipiv)
}

// lostPivot reports a pivot that has overflowed, or whose reciprocal would.
func lostPivot(x float64) bool {
	return x != 0 && !(0x1p-1022 <= math.Abs(x) && math.Abs(x) <= math.MaxFloat64)
}

// Dgetrs solves A·X = B or Aᵀ·X = B, given the factors from Dgetrf.
func (im *Implementation) Dgetrs(trans blas.Transpose, n, nrhs int, a []float64, lda int, ipiv []int, b []float64, ldb int) {
	A, B := general(n, n, a, lda), general(n, nrhs, b, ldb)
	if im.takesSolve(n, nrhs) && validTranspose(trans) && A.valid() && B.valid() && validPivots(n, ipiv) {
		factors, from, to := luFactors(A), rowOrder(ipiv), []int32(nil)
		if trans != blas.NoTrans {
			factors, from, to = adjointOf(factors), to, from
		}
		if im.solve("Dgetrs", A, factors, B, from, to) {
			return
		}
	}
	plain.Dgetrs(trans, n, nrhs, a, lda, ipiv, b, ldb)
}

// Dgetri replaces the factors from Dgetrf by the inverse, and reports whether there is one.
func (im *Implementation) Dgetri(n int, a []float64, lda int, ipiv []int, work []float64, lwork int) (ok bool) {
	A := general(n, n, a, lda)
	if im.takes(forSolves, n, n, n) && A.valid() && validPivots(n, ipiv) && validWork(work, lwork, n) && !A.singular() &&
		im.run("Dgetri", inverseMethod.on(A), func(j *job) {
			// A⁻¹ is (L·U)⁻¹·P, and its columns are the rows of its transpose.
			inverse := j.Getri(j.uploadSafe(A))
			j.download(A, j.gatherRows(inverse.Adjoint(), inverseOrder(rowOrder(ipiv))).Adjoint())
		}) {
		lwork = -1 // gonum has only to leave the best size in work[0]
	}
	return plain.Dgetri(n, a, lda, ipiv, work, lwork)
}

// luFactors returns the L and the U that lie in a.
func luFactors(a matrix) []factor {
	return []factor{
		{matrix: triangular(blas.Lower, blas.Unit, a.rows, a.data, a.stride)},
		{matrix: triangular(blas.Upper, blas.NonUnit, a.rows, a.data, a.stride)},
	}
}

// validPivots reports that Dgetrf could have given ipiv for a matrix of order n.
func validPivots(n int, ipiv []int) bool {
	for i, row := range ipiv {
		if row < i || row >= n {
			return false
		}
	}
	return len(ipiv) == n
}

// rowOrder returns the permutation P of Dgetrf: row i of P·A is row order[i] of A.
func rowOrder(ipiv []int) (order []int32) {
	order = make([]int32, len(ipiv))
	for i := range order {
		order[i] = int32(i)
	}
	for i, row := range ipiv {
		order[i], order[row] = order[row], order[i]
	}
	return order
}

// inverseOrder returns the permutation that undoes order.
func inverseOrder(order []int32) []int32 {
	places := make([]int32, len(order))
	for i, at := range order {
		places[at] = int32(i)
	}
	return places
}
