package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// On the CPU, the passes that measure, scale and copy a large matrix would take a good
// part of a factorization's time. The steps of this file do several in one.

// surveyable reports that a is worth a cpu.Survey, and that the device can run one.
func (j *job) surveyable(a *view) bool {
	const leastSide = 16
	return cpu.Native && j.Members <= 1 && min(a.Rows, a.Cols) >= leastSide && !a.Type.IsComplex() && j.OnCPU() &&
		a.Storage == nil && min(a.RowStride, a.ColStride) == 1
}

// measures are rows with the sum of the magnitudes in each line, and the largest.
type measures struct{ sums, maxima *view }

// newMeasures returns the measures of so many lines, and the operand that fills them.
func (j *job) newMeasures(t driver.DType, lines int) (measures, driver.Operand) {
	both := j.Alloc(t, lines, 2)
	return measures{both.SubCols(0, 1).Adjoint(), both.SubCols(1, 1).Adjoint()}, both.Operand
}

// surveyColumns measures the columns of a.
func (j *job) surveyColumns(a *view) measures {
	columns, results := j.newMeasures(a.Type, a.Cols)
	j.Run(&cpu.Survey{A: a.Operand, Columns: results})
	return columns
}

// survey measures the columns and the rows of a, and copies it to dst unless that is nil.
func (j *job) survey(dst, a *view) (columns, rows measures) {
	op := &cpu.Survey{A: a.Operand}
	columns, op.Columns = j.newMeasures(a.Type, a.Cols)
	rows, op.Rows = j.newMeasures(a.Type, a.Rows)
	if dst != nil {
		op.Copy = dst.Operand
	}
	j.Run(op)
	return columns, rows
}

// queueLineMaxima returns the largest magnitude in each column of a, and in each of
// so many leading rows.
func (j *job) queueLineMaxima(a *view, rows int) (columnMaxima, rowMaxima *view) {
	if !j.surveyable(a) {
		return j.queueMaxima(a), j.queueMaxima(a.SubRows(0, rows).Adjoint())
	}
	perColumn, perRow := j.survey(nil, a)
	return perColumn.maxima, perRow.maxima.SubCols(0, rows)
}

// scaleBySurvey is scaleInto for the columns alone. It reports whether it could do that.
func (j *job) scaleBySurvey(dst, a *view, cols exponents) bool {
	if !j.surveyable(a) || !j.surveyable(dst) || dst.Buf == a.Buf {
		return false
	}
	op := &cpu.Survey{A: a.Operand, Copy: dst.Operand}
	if !cols.zero() {
		if dst.RowStride != 1 || max(cols.largest(), cols.negated().largest()) > maxExponent(a.Type) {
			return false
		}
		factors := make([]complex128, a.Cols)
		for k := range factors {
			factors[k] = complex(math.Ldexp(1, cols[k%len(cols)]), 0)
		}
		op.Factors = j.Upload(a.Type, a.Cols, 1, factors).Operand
	}
	j.Run(op)
	return true
}

// eliminateUnscaled is the LU of a square a that needs no scaling. For any other it returns nil.
func (j *job) eliminateUnscaled(a *view) *lu {
	if !j.surveyable(a) || a.Rows != a.Cols {
		return nil
	}
	w := j.AllocLike(a)
	columns, rows := j.survey(w, a)
	if !safeMagnitude(a.Type, j.readReal(columns.maxima)) {
		j.Free(w)
		return nil
	}
	return j.eliminateMeasured(w, make(exponents, a.Cols), columns.sums, rows.sums)
}

// copySymmetric returns a copy of the lower triangle of a, scaled on both sides by e, with
// the largest asymmetry of that matrix.
func (j *job) copySymmetric(a *view, e exponents) (w, asymmetry *view) {
	columnMajor := a
	if a.ColStride == 1 {
		columnMajor = a.Adjoint() // the same matrix, with contiguous columns
	}
	if !j.surveyable(a) || !e.zero() {
		asymmetry = j.queueAsymmetry(a, e, driver.All)
		return j.scaled(columnMajor, e, e), asymmetry
	}
	w, asymmetry = j.AllocLike(a), j.Alloc(a.Type, 1, 1)
	j.Run(&cpu.CopySymmetric{Copy: w.Operand, A: columnMajor.Operand, Asymmetry: asymmetry.Operand})
	return w, asymmetry
}
