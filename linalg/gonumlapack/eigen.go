package gonumlapack

import (
	gonum "gonum.org/v1/gonum/lapack"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
)

// Dgeev computes the eigenvalues of a general matrix, and on request its left or right
// eigenvectors. It returns the index of the first value that has converged. The order of
// the values and the signs of the vectors may differ from gonum's.
func (im *Implementation) Dgeev(jobvl gonum.LeftEVJob, jobvr gonum.RightEVJob, n int, a []float64, lda int, wr, wi []float64, vl []float64, ldvl int, vr []float64, ldvr int, work []float64, lwork int) (first int) {
	left, right := jobvl == gonum.LeftEVCompute, jobvr == gonum.RightEVCompute
	A, VL, VR, leastWork := general(n, n, a, lda), general(n, n, vl, ldvl), general(n, n, vr, ldvr), 3*n
	if left || right {
		leastWork = 4 * n
	}
	valid := (left || jobvl == gonum.LeftEVNone) && (right || jobvr == gonum.RightEVNone) &&
		validOutput(VL, left) && validOutput(VR, right) && len(wr) == n && len(wi) == n && validWork(work, lwork, leastWork)
	if valid && A.valid() {
		// Left vectors would take a decomposition of Aᵀ, whose values differ from those of A by rounding
		// errors, which ill-conditioned ones magnify, and need not come in the same order.
		if im.takes(forSpectra, n, n, n) && !left && im.run("Dgeev", eigMethod.on(A), func(j *job) { j.eig(A, wr, wi, VR, right) }) {
			lwork = -1 // gonum has only to leave the best size in work[0]
		} else if refuse(A, wr, wi) {
			return n
		}
	}
	return plain.Dgeev(jobvl, jobvr, n, a, lda, wr, wi, vl, ldvl, vr, ldvr, work, lwork)
}

func (j *job) eig(a matrix, wr, wi []float64, vr matrix, vectors bool) {
	results := j.decompose(linalg.Eig, j.upload(a), vectors, linalg.Options{})
	if !j.OK() {
		return
	}
	values := results[0].Operand
	j.overwrite(column(wr), j.realMap(values, func(e *driver.Expr, z driver.Value) { e.Convert(driver.Float64, z) }))
	j.overwrite(column(wi), j.realMap(values, func(e *driver.Expr, z driver.Value) { e.Apply(driver.Imag, z) }))
	if vectors {
		j.overwrite(vr, j.packVectors(values, results[1].Operand))
	}
}

// packVectors returns complex eigenvectors in LAPACK's real form. The two columns of a conjugate
// pair hold the real and the imaginary part of its first vector.
func (j *job) packVectors(values, vectors driver.Operand) *view {
	return j.realMap(vectors, func(e *driver.Expr, z driver.Value) {
		value := e.Load(values.T().Broadcast(vectors.Rows, vectors.Cols))
		isSecond := e.Apply(driver.Less, e.Apply(driver.Imag, value), e.Scalar(driver.Float64, 0))
		e.Apply(driver.Select, isSecond, e.Apply(driver.Neg, e.Apply(driver.Imag, z)), e.Convert(driver.Float64, z))
	})
}

// realMap returns a real function of each element of a complex matrix.
func (j *job) realMap(a driver.Operand, function func(e *driver.Expr, z driver.Value)) *view {
	m := &driver.Map{Dst: j.Call.Scratch(driver.Float64, a.Rows, a.Cols)}
	function(&m.Expr, m.Expr.Load(a))
	j.Run(m)
	return &view{Operand: m.Dst}
}
