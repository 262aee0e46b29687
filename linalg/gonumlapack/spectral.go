package gonumlapack

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"
	gonum "gonum.org/v1/gonum/lapack"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// Dsyev computes the ascending eigenvalues of a symmetric matrix, given one triangle. On
// request it replaces the matrix by its eigenvectors, whose signs may differ from gonum's.
func (im *Implementation) Dsyev(jobz gonum.EVJob, uplo blas.Uplo, n int, a []float64, lda int, w, work []float64, lwork int) (ok bool) {
	A, vectors := general(n, n, a, lda), jobz == gonum.EVCompute
	valid := (vectors || jobz == gonum.EVNone) && validTriangle(uplo, blas.NonUnit) && len(w) >= n && validWork(work, lwork, 3*n-1)
	if !im.takes(forSpectra, n, n, n) || !valid || !A.valid() {
		return plain.Dsyev(jobz, uplo, n, a, lda, w, work, lwork)
	}
	if im.run("Dsyev", eighMethod.on(A), func(j *job) { j.eigh(A, uplo, w[:n], vectors) }) {
		plain.Dsyev(jobz, uplo, n, a, lda, w, work, -1) // to leave the best size in work[0]
		return true
	}
	return !refuse(triangular(uplo, blas.NonUnit, n, a, lda), w[:n]) && plain.Dsyev(jobz, uplo, n, a, lda, w, work, lwork)
}

func (j *job) eigh(a matrix, uplo blas.Uplo, values []float64, vectors bool) {
	options := linalg.Options{Triangle: linalg.LowerTriangle}
	if uplo == blas.Upper {
		options.Triangle = linalg.UpperTriangle
	}
	results := j.decompose(linalg.Eigh, j.upload(a), vectors, options)
	if !j.OK() {
		return
	}
	j.overwrite(column(values), results[0])
	if vectors {
		j.download(a, results[1])
	}
}

// Dgesvd computes the singular value decomposition A = U·Σ·Vᵀ of an m×n matrix. The signs of
// a pair of vectors may differ from gonum's.
func (im *Implementation) Dgesvd(jobU, jobVT gonum.SVDJob, m, n int, a []float64, lda int, s, u []float64, ldu int, vt []float64, ldvt int, work []float64, lwork int) (ok bool) {
	k := min(m, n)
	left, right := singularVectors(jobU, m, k), singularVectors(jobVT, n, k)
	A, U, VT := general(m, n, a, lda), general(m, left, u, ldu), general(right, n, vt, ldvt)
	valid := validOutput(U, jobU != gonum.SVDNone) && validOutput(VT, jobVT != gonum.SVDNone) &&
		len(s) >= k && validWork(work, lwork, max(3*k+max(m, n), 5*k))
	if im.takes(forSpectra, m, n, k) && valid && A.valid() {
		if im.run("Dgesvd", svdCost(A, U, VT), func(j *job) { j.svd(A, s[:k], U, VT) }) {
			lwork = -1 // gonum has only to leave the best size in work[0]
		} else if refuse(A, s[:k]) {
			return false
		}
	}
	return plain.Dgesvd(jobU, jobVT, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork)
}

// svd fills as many columns of u, and rows of vt, as they have.
func (j *job) svd(a matrix, values []float64, u, vt matrix) {
	results := j.decompose(linalg.SVD, j.upload(a), u.cols+vt.rows > 0, linalg.Options{})
	if !j.OK() {
		return
	}
	j.overwrite(column(values), results[0])
	if u.cols > 0 {
		j.overwrite(u, j.extendBasis(results[1], u.cols))
	}
	if vt.rows > 0 {
		j.overwrite(vt, j.extendBasis(results[2], vt.rows).Adjoint())
	}
}

// extendBasis adds to orthonormal columns until there are so many. The option of linalg.SVD
// for full matrices would not do, as it may choose other vectors for a repeated value than
// the thin SVD does, and gonum's tests require that all jobs agree.
func (j *job) extendBasis(basis *view, count int) *view {
	k := basis.Cols
	if count == k {
		return basis
	}
	all := j.Zeros(basis.Type, basis.Rows, count)
	j.Copy(all.SubCols(0, k), basis)
	j.Fill(all.Sub(k, k, count-k, count-k).Diagonal(), 1)
	q, _ := j.Geqrf(j.Clone(basis))
	j.Unmqr(q, all.SubCols(k, count-k), false)
	return all
}

// singularVectors returns how many vectors a job asks for. That is 0 for a job that gonum refuses.
func singularVectors(job gonum.SVDJob, all, thin int) int {
	switch job {
	case gonum.SVDAll:
		return all
	case gonum.SVDStore:
		return thin
	}
	return 0
}

// validOutput is for vectors, whose stride gonum checks even if they are not wanted.
func validOutput(m matrix, wanted bool) bool { return m.stride >= 1 && (!wanted || m.valid()) }

// refuse reports whether a holds NaN or an infinity, and if so fills the values with NaN.
// gonum would iterate to its limit on such a matrix, and its Dgeev for ever.
func refuse(a matrix, values ...[]float64) bool {
	if a.finite() {
		return false
	}
	for _, list := range values {
		for i := range list {
			list[i] = math.NaN()
		}
	}
	return true
}

// decomposition is an operation of package linalg, which checks and scales its own input.
type decomposition func(ctx context.Context, a *core.Matrix, vectors bool, options linalg.Options) ([]*core.Matrix, error)

// decompose returns the values of a, followed on request by its vectors.
func (j *job) decompose(f decomposition, a *view, vectors bool, options linalg.Options) (results []*view) {
	input := core.Wrap(j.Call.Device(), a.Operand)
	defer input.Free()
	if !j.OK() {
		return nil
	}
	matrices, err := f(context.Background(), input, vectors, options)
	if errors.Is(err, core.ErrNotFinite) || errors.Is(err, core.ErrNoConvergence) {
		j.decline()
	}
	j.Call.Fail(err)
	for _, m := range matrices {
		results = append(results, &view{Operand: j.Call.Input(m)})
		m.Free() // the call keeps the elements until it ends
	}
	return results
}
