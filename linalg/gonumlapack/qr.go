package gonumlapack

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/lapack"
)

// The LQ factorization is the QR of the transpose, so each pair of routines shares its
// work, with byRows set for LQ. After a routine has run here, a workspace query has gonum
// leave the best size in work[0].

// Dgeqrf computes the QR factorization of an m×n matrix.
func (im *Implementation) Dgeqrf(m, n int, a []float64, lda int, tau, work []float64, lwork int) {
	if validWork(work, lwork, n) && len(tau) == min(m, n) && im.factorQR("Dgeqrf", general(m, n, a, lda), tau, false) {
		lwork = -1
	}
	plain.Dgeqrf(m, n, a, lda, tau, work, lwork)
}

// Dgelqf computes the LQ factorization of an m×n matrix.
func (im *Implementation) Dgelqf(m, n int, a []float64, lda int, tau, work []float64, lwork int) {
	if validWork(work, lwork, m) && len(tau) >= min(m, n) && im.factorQR("Dgelqf", general(m, n, a, lda), tau, true) {
		lwork = -1
	}
	plain.Dgelqf(m, n, a, lda, tau, work, lwork)
}

func (im *Implementation) factorQR(name string, a matrix, tau []float64, byRows bool) bool {
	k := min(a.rows, a.cols)
	done := im.takes(forFactors, a.rows, a.cols, k) && a.valid() && im.run(name, qrMethod.on(a), func(j *job) {
		q, r := j.uploadAndFactor(a, byRows)
		j.downloadQR(a, tau[:k], q, r, byRows)
	})
	if done {
		dropSignFlips(a, tau[:k], byRows)
	}
	return done
}

// uploadAndFactor requires a safe norm of each column, or row, as Geqrf passes over a tiny one.
func (j *job) uploadAndFactor(a matrix, byRows bool) (q *lapack.Reflectors, r *view) {
	j.require(func() bool {
		s := j.im.survey(a)
		if byRows {
			return !slices.ContainsFunc(s.rowSums, extreme)
		}
		return !slices.ContainsFunc(s.columnSums, extreme)
	})
	return j.Geqrf(j.Clone(transposeIf(byRows, j.upload(a))))
}

// downloadQR stores a factorization in compact form, and returns that as download does.
func (j *job) downloadQR(a matrix, tau []float64, q *lapack.Reflectors, r *view, byRows bool) *view {
	compact, taus := j.CompactQR(q, r)
	onHost := j.download(a, transposeIf(byRows, compact))
	j.download(column(tau), taus)
	return onHost
}

// dropSignFlips replaces each reflector that only flips a sign by the identity, as LAPACK
// has it. The last one of a square matrix is always such.
func dropSignFlips(a matrix, tau []float64, byRows bool) {
	rows, cols, down, along := a.rows, a.cols, a.stride, 1
	if byRows {
		rows, cols, down, along = cols, rows, along, down
	}
	for k := range tau {
		flips := tau[k] != 0
		for i := k + 1; i < rows && flips; i++ {
			flips = a.data[i*down+k*along] == 0
		}
		if !flips {
			continue
		}
		tau[k] = 0
		for j := k; j < cols; j++ {
			a.data[k*down+j*along] = 0 - a.data[k*down+j*along] // which makes no −0
		}
	}
}

// Dormqr multiplies the m×n matrix C by the Q from Dgeqrf, or by its transpose, on either side.
func (im *Implementation) Dormqr(side blas.Side, trans blas.Transpose, m, n, k int, a []float64, lda int, tau, c []float64, ldc int, work []float64, lwork int) {
	order, count := alongSide(side, m, n)
	if validWork(work, lwork, count) && len(tau) == k &&
		im.applyQ("Dormqr", side, trans, general(order, k, a, lda), tau, general(m, n, c, ldc), false) {
		lwork = -1
	}
	plain.Dormqr(side, trans, m, n, k, a, lda, tau, c, ldc, work, lwork)
}

// Dormlq is Dormqr for the Q from Dgelqf.
func (im *Implementation) Dormlq(side blas.Side, trans blas.Transpose, m, n, k int, a []float64, lda int, tau, c []float64, ldc int, work []float64, lwork int) {
	order, count := alongSide(side, m, n)
	if validWork(work, lwork, count) && k >= 0 && len(tau) >= k &&
		im.applyQ("Dormlq", side, trans, general(k, order, a, lda), tau[:k], general(m, n, c, ldc), true) {
		lwork = -1
	}
	plain.Dormlq(side, trans, m, n, k, a, lda, tau, c, ldc, work, lwork)
}

// alongSide returns the order of a Q that meets an m×n matrix, and the other dimension.
func alongSide(side blas.Side, m, n int) (order, count int) {
	if side == blas.Right {
		return n, m
	}
	return m, n
}

func (im *Implementation) applyQ(name string, side blas.Side, trans blas.Transpose, a matrix, tau []float64, c matrix, byRows bool) bool {
	order, count := alongSide(side, c.rows, c.cols)
	right, transposed := side == blas.Right, trans == blas.Trans
	valid := (right || side == blas.Left) && (transposed || trans == blas.NoTrans) && len(tau) <= order && a.valid() && c.valid()
	// Both sides gather the reflectors into blocks, which counts as so many more columns.
	const blockingColumns = 4
	if !valid || !im.takes(forFactors, a.rows, a.cols, count+blockingColumns) {
		return false
	}
	return im.run(name, applyCost(2, a, c, count+blockingColumns), func(j *job) {
		// C·Q is (Qᵀ·Cᵀ)ᵀ, and the Q of an LQ is the transpose of that of its QR.
		q, x := j.uploadQ(a, tau, byRows), j.Clone(transposeIf(right, j.uploadSafe(c)))
		j.Unmqr(q, x, transposed != right != byRows)
		j.download(c, transposeIf(right, x))
	})
}

// Dorgqr replaces the k reflectors from Dgeqrf by the first n columns of their product Q.
func (im *Implementation) Dorgqr(m, n, k int, a []float64, lda int, tau, work []float64, lwork int) {
	if validWork(work, lwork, n) && len(tau) == k && k <= n && n <= m &&
		im.formQ("Dorgqr", general(m, k, a, lda), tau, general(m, n, a, lda), false) {
		lwork = -1
	}
	plain.Dorgqr(m, n, k, a, lda, tau, work, lwork)
}

// Dorglq replaces the k reflectors from Dgelqf by the first m rows of their product Q.
func (im *Implementation) Dorglq(m, n, k int, a []float64, lda int, tau, work []float64, lwork int) {
	if validWork(work, lwork, m) && len(tau) >= k && 0 <= k && k <= m && m <= n &&
		im.formQ("Dorglq", general(k, n, a, lda), tau[:k], general(m, n, a, lda), true) {
		lwork = -1
	}
	plain.Dorglq(m, n, k, a, lda, tau, work, lwork)
}

func (im *Implementation) formQ(name string, a matrix, tau []float64, q matrix, byRows bool) bool {
	count := min(q.rows, q.cols)
	return im.takes(forFactors, a.rows, a.cols, count) && a.valid() && q.valid() && im.run(name, applyCost(2, a, q, count), func(j *job) {
		ones := slices.Repeat([]complex128{1}, count)
		j.download(q, transposeIf(byRows, j.Ungqr(j.uploadQ(a, tau, byRows), ones)))
	})
}

// uploadQ returns the reflectors that lie in a. It declines those that no factorization gives.
func (j *job) uploadQ(a matrix, tau []float64, byRows bool) *lapack.Reflectors {
	roots := make([]complex128, len(tau))
	for i, t := range tau {
		if t < 0 || extreme(t) {
			j.decline()
		}
		roots[i] = complex(math.Sqrt(t), 0)
	}
	vectors := a
	vectors.uplo, vectors.unit = blas.Lower, true
	if byRows {
		vectors.uplo = blas.Upper
	}
	return j.CompactReflectors(transposeIf(byRows, j.uploadSafe(vectors)), roots)
}
