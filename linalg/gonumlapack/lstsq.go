package gonumlapack

import "gonum.org/v1/gonum/blas"

// Dgels solves A·X = B or Aᵀ·X = B for an m×n matrix of full rank: by least squares if there
// are more equations than unknowns, and else for the shortest X. It leaves the QR of a tall
// or square A in a, or the LQ of a wide one, and reports whether the rank is full.
func (im *Implementation) Dgels(trans blas.Transpose, m, n, nrhs int, a []float64, lda int, b []float64, ldb int, work []float64, lwork int) bool {
	k := min(m, n)
	A, B := general(m, n, a, lda), general(max(m, n), nrhs, b, ldb)
	if im.takes(forFactors, m, n, k) && validTranspose(trans) && A.valid() && B.valid() && validWork(work, lwork, k+max(k, nrhs)) {
		cost, wide, tau := qrMethod.on(A), m < n, make([]float64, k)
		cost.Products += 3 * A.size() * float64(nrhs)
		cost.Elements += 2 * B.size()
		if im.run("Dgels", cost, func(j *job) { j.leastSquares(A, tau, B, wide, wide == (trans != blas.NoTrans)) }) {
			dropSignFlips(A, tau, wide)
			lwork = -1 // gonum has only to leave the best size in work[0]
		}
	}
	return plain.Dgels(trans, m, n, nrhs, a, lda, b, ldb, work, lwork)
}

// leastSquares factors a, or if it is wide its transpose, as Q·R. It solves Q·R·X = B if
// overdetermined is set, and else Rᵀ·Qᵀ·X = B for the first rows of b.
func (j *job) leastSquares(a matrix, tau []float64, b matrix, wide, overdetermined bool) {
	q, r := j.uploadAndFactor(a, wide)
	var x *view
	if k := len(tau); overdetermined {
		x = j.Clone(j.uploadSafe(b))
		j.Unmqr(q, x, true)
		j.Trsm(r.Upper(false), x.SubRows(0, k))
	} else {
		x = j.Zeros(r.Type, b.rows, b.cols)
		j.Copy(x.SubRows(0, k), j.uploadSafe(general(k, b.cols, b.data, b.stride)))
		j.Trsm(r.Upper(false).Adjoint(), x.SubRows(0, k))
		j.Unmqr(q, x, false)
	}
	if j.diagonalHas(j.downloadQR(a, tau, q, r, wide), func(x float64) bool { return x == 0 }) {
		j.decline()
	}
	j.download(b, x)
}
