package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// Partial pivoting fails in two ways on a matrix that is not hard in itself. If
// the rows are in different units it picks poor pivots, and the condition number
// says nothing of the error. And on rare matrices the elements of U grow until
// they swamp those of A. Where LU shows signs of either, the matrix is factored
// again, with its rows and columns scaled alike, and by QR if U still grows.

// squareFactors is a factorization of a square matrix W, by LU or QR.
type squareFactors interface {
	views() []*view
	// applyInverse returns W⁻¹·x or W⁻ᴴ·x, and may overwrite x.
	applyInverse(j *job, x *view, adjoint bool) *view
	determinant() Determinant
}

// equilibrated is A = 2^rows·W·2^columns, with the factors of W.
type equilibrated struct {
	rows, columns exponents
	factors       squareFactors
	// cond estimates the condition number of W.
	cond float64
}

// The bounds that the kernels for small problems share.
const (
	scalingGain = driver.ScalingGain
	unevenSpan  = driver.UnevenSpan
	maxGrowth   = driver.MaxGrowth
)

// scalingHelps reports whether the condition number of a scaled matrix should
// replace the one before.
func scalingHelps(t driver.DType, scaled, before float64) bool {
	return scaled*t.Epsilon() <= 1 && scaled*scalingGain < before
}

// refactorIfUnsafe gives f, the LU of the square matrix a, better factors to solve
// with if it needs them. Otherwise it nearly always queues no work.
func (j *job) refactorIfUnsafe(f *lu, a *view) {
	cond := math.Inf(1)
	if !f.largeGrowth {
		if f.rowSpan+f.columnSpan < unevenSpan/2 {
			return
		}
		// Uneven columns do not change the pivots, and matter only to the warning.
		if cond = f.cachedCondition.get(j, f.condition); f.rowSpan < unevenSpan && cond*a.Type.Epsilon() <= 1 {
			return
		}
	}
	try := func(columns exponents) {
		e := j.equilibrate(a, columns)
		if !scalingHelps(a.Type, e.cond, cond) && (!f.largeGrowth || f.refactored != nil) {
			j.Free(e.factors.views()...)
			return
		}
		if f.refactored != nil {
			j.Free(f.refactored.factors.views()...)
		}
		f.refactored, cond = e, e.cond
	}
	stillIllConditioned := func() bool { return cond > scalingGain*float64(a.Rows) && j.OK() }
	// Scaling by the largest elements costs least, but where the columns span
	// much of the type's range it can flush small ones that matter to 0.
	if f.columnSpan > maxExponent(a.Type)/2 {
		if try(j.fitColumnScales(a)); stillIllConditioned() {
			try(nil)
		}
	} else if try(nil); stillIllConditioned() {
		try(j.fitColumnScales(a))
	}
	f.cachedCondition.set(cond)
}

// equilibrate factors a with its rows, and then its columns, brought near 1. The
// rows are measured as if the columns had been divided by 2^guess, which may be nil.
func (j *job) equilibrate(a *view, guess exponents) *equilibrated {
	e := &equilibrated{cond: math.Inf(1)}
	e.rows = j.exponentsAfterScaling(a.Adjoint(), guess.negated(), theMatrix)
	e.columns = j.exponentsAfterScaling(a, e.rows.negated(), theMatrix)
	scaled := func() *view { return j.scaled(a, e.rows.negated(), e.columns.negated()) }

	f := j.eliminate(scaled(), make(exponents, a.Cols))
	e.factors = f
	if f.largeGrowth {
		j.Free(f.packed)
		e.factors = j.householderQR(scaled(), nil)
	}
	if e.factors.determinant().mantissa != 0 {
		e.cond = j.condition(f.norm, 0, e.inverse(j, a.Type, nil, nil), true)
	}
	return e
}

// inverse returns 2^left·W⁻¹·2^right.
func (e *equilibrated) inverse(j *job, t driver.DType, left, right exponents) *operator {
	return &operator{t, len(e.rows), left, right, func(x *view, adjoint bool) *view {
		return e.factors.applyInverse(j, x, adjoint)
	}}
}

func (e *equilibrated) solve(j *job, b *view) *view {
	x, columns := j.scaledRightSide(b, e.rows.negated(), e.rows.span()+e.columns.span())
	return j.scaledResult(e.factors.applyInverse(j, x, false), e.columns.negated(), columns)
}

func (e *equilibrated) determinant() Determinant {
	d := e.factors.determinant()
	for i := range e.rows {
		d.multiply(1, e.rows[i]+e.columns[i])
	}
	return d
}

// fitColumnScales returns the c for which log₂|aᵢₖ| is nearest to some rᵢ + cₖ,
// by least squares over the elements that are not 0 (Curtis and Reid, 1972). That
// finds the units of a sparse matrix, where the largest elements mislead.
func (j *job) fitColumnScales(a *view) exponents {
	t, n := a.Type.Real(), a.Rows
	// pattern is 1 where a is not 0. Elsewhere it is 0, and so is logs.
	pattern, logs := j.Alloc(t, n, n), j.Alloc(t, n, n)
	for _, dst := range [...]*view{pattern, logs} {
		m := &driver.Map{Dst: dst.Operand}
		e := &m.Expr
		size, zero := magnitude(e, e.Load(a.Operand)), e.Scalar(t, 0)
		value := e.Scalar(t, 1)
		if dst == logs {
			value = e.Apply(driver.Log, size)
		}
		e.Apply(driver.Select, e.Apply(driver.Equal, size, zero), zero, value)
		j.Run(m)
	}
	counts := j.readAll(j.columnSums(pattern.Adjoint()), j.columnSums(pattern))
	rowWeights, diagonal := counts[0].values(), counts[1].values()
	for i := range n {
		rowWeights[i] = complex(1/max(real(rowWeights[i]), 1), 0)
		// A shift can pass from all rows to all columns. A slightly larger diagonal
		// makes the solution unique.
		diagonal[i] = complex(max(real(diagonal[i]), 1)*(1+0x1p-14), 0)
	}
	rowMeans := j.Clone(pattern)
	j.ScaleRows(rowMeans, rowWeights)

	// These are the normal equations, with r eliminated.
	system, ones := j.Zeros(t, n, n), j.Alloc(t, n, 1)
	j.Copy(system.Diagonal(), j.Upload(t, n, 1, diagonal))
	j.Gemm(system, -1, pattern.Adjoint(), rowMeans, 1)
	j.Fill(ones, 1)
	right := j.Product(logs.Adjoint(), ones)
	j.Gemm(right, -1, rowMeans.Adjoint(), j.Product(logs, ones), 1)
	j.Free(pattern, logs, rowMeans)

	columns := make(exponents, n)
	for k, log := range j.readReal(j.eliminate(system, columns).applyInverse(j, right, false)) {
		columns[k] = exponentOfLog(t, log)
	}
	j.Free(system)
	return columns
}
