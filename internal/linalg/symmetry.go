package linalg

import (
	"strconv"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Triangle names the part of a symmetric or Hermitian matrix that is read.
type Triangle = driver.Triangle

// The parts.
const (
	BothTriangles = driver.BothTriangles
	LowerTriangle = driver.LowerTriangle
	UpperTriangle = driver.UpperTriangle
)

// mirrored returns a; or if the options name one triangle, the Hermitian matrix
// that has that triangle of a.
func (j *job) mirrored(a *view) *view {
	if j.options.Triangle == BothTriangles {
		return a
	}
	half := a.Upper(false)
	if j.options.Triangle == LowerTriangle {
		half = a.Lower(false)
	}
	half.Storage.Mirror = driver.Hermitian
	return j.Clone(half)
}

// symmetrized returns (a + aᴴ)/2.
func (j *job) symmetrized(a *view) *view {
	w := j.AllocLike(a)
	j.combine(w, 0.5, a, 0.5, a.Adjoint())
	return w
}

// queueAsymmetry returns the largest magnitude of a − aᴴ, scaled on both sides by
// e, for each column or over all.
func (j *job) queueAsymmetry(a *view, e exponents, axis driver.Axis) *view {
	var x driver.Expr
	difference := x.Apply(driver.Sub, x.Load(a.Operand), x.Load(a.H()))
	magnitude(&x, j.appendScaling(&x, difference, a, e, e))
	j.asymmetry = j.reduce(driver.Max, axis, &x, a)
	return j.asymmetry
}

func roundingAsymmetry(a *view) float64 { return driver.RoundingAsymmetry(a.Type, a.Rows) }

// requireSymmetric compares the asymmetry of each column of a with the magnitude of the largest element.
func (j *job) requireSymmetric(a *view, asymmetry []float64, largestElement float64) {
	limit := driver.MaxAsymmetry(a.Type, a.Rows)
	for k := range asymmetry {
		if asymmetry[k] != 0 {
			asymmetry[k] /= largestElement
		}
	}
	j.limitAsymmetry(a, asymmetry, limit, "the largest element")
}

// limitAsymmetry fails if the asymmetry of a column, given as a fraction of the
// named measure, exceeds limit.
func (j *job) limitAsymmetry(a *view, asymmetry []float64, limit float64, measure string) {
	worst := 0
	for k, x := range asymmetry {
		if x > asymmetry[worst] {
			worst = k
		}
	}
	if asymmetry[worst] <= limit {
		return
	}
	property, mirror, adjoint := "symmetric", "", "Aᵀ"
	if a.Type.IsComplex() {
		property, mirror, adjoint = "Hermitian", "the conjugate of ", "Aᴴ"
	}
	j.fail(core.ErrNotSymmetric,
		"the matrix is not %s: row %d differs from %scolumn %d by %s times %s, and the limit is %s: "+
			"pass (A + %s)/2, or use the option that reads one triangle",
		property, worst, mirror, worst, twoDigits(asymmetry[worst]), measure, twoDigits(limit), adjoint)
}

func twoDigits(x float64) string { return strconv.FormatFloat(x, 'g', 2, 64) }
