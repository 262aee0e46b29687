package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// exponents are even powers of 2, one for each row or column, or one for all.
// Scaling by them rounds nothing, and keeps the work far from overflow and
// underflow.
type exponents []int

// exponentsOf returns, for each magnitude, the exponent that brings it near 1.
func exponentsOf(t driver.DType, magnitudes ...float64) exponents {
	limit := 126
	if t.Real() == driver.Float64 {
		limit = 1022
	}
	e := make(exponents, len(magnitudes))
	for i, x := range magnitudes {
		_, exponent := math.Frexp(x)
		e[i] = max(-limit, min(exponent&^1, limit))
	}
	return e
}

// from returns origin − e.
func (e exponents) from(origin int) exponents {
	result := make(exponents, len(e))
	for i := range e {
		result[i] = origin - e[i]
	}
	return result
}

func (e exponents) negated() exponents { return e.from(0) }

func (e exponents) zero() bool {
	for _, exponent := range e {
		if exponent != 0 {
			return false
		}
	}
	return true
}

// relative returns e less its largest.
func (e exponents) relative() exponents { return e.from(e.largest()).negated() }

func (e exponents) largest() int {
	top := 0
	for i, exponent := range e {
		if i == 0 || exponent > top {
			top = exponent
		}
	}
	return top
}

// magnitude appends max(|re|, |im|), which unlike the modulus cannot overflow.
func magnitude(e *driver.Expr, v driver.Value) {
	t := e.Code[v].Type
	re := e.Apply(driver.Abs, e.Convert(t.Real(), v))
	if t.IsComplex() {
		e.Apply(driver.Maximum, re, e.Apply(driver.Abs, e.Apply(driver.Imag, v)))
	}
}

// reduce combines e, which has a's shape, over all elements or for each column.
func (j *job) reduce(kind driver.Reduction, axis driver.Axis, e *driver.Expr, a *view) *view {
	cols := a.Cols
	if axis == driver.All {
		cols = 1
	}
	dst := j.alloc(a.Type.Real(), 1, cols)
	j.run(&driver.Reduce{Dst: dst.Operand, Expr: *e, Rows: a.Rows, Cols: a.Cols, Axis: axis, Kind: kind})
	return dst
}

// columnSums returns the row of the 1-norms of a's columns.
func (j *job) columnSums(a *view) *view {
	var e driver.Expr
	e.Apply(driver.Abs, e.Load(a.Operand))
	return j.reduce(driver.Sum, driver.PerColumn, &e, a)
}

// columnMaxima returns the largest magnitude in each column.
func (j *job) columnMaxima(a *view) []float64 {
	if a.Rows == 0 {
		return make([]float64, a.Cols)
	}
	return j.readReal(j.queueMaxima(a))
}

func (j *job) queueMaxima(a *view) *view {
	var e driver.Expr
	magnitude(&e, e.Load(a.Operand))
	return j.reduce(driver.Max, driver.PerColumn, &e, a)
}

// finiteMaxima is columnMaxima for an input, which it requires to be finite.
func (j *job) finiteMaxima(a *view, name string) []float64 {
	maxima := j.columnMaxima(a)
	if !finite(largest(maxima)) {
		j.fail(core.ErrNotFinite, "%s holds NaN or an infinity", name)
	}
	return maxima
}

// The names of the inputs in messages.
const (
	theMatrix    = "the matrix"
	theRightSide = "the right-hand side"
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// largest returns the maximum of the values and 0, or NaN if there is one.
func largest(values []float64) float64 {
	result := 0.0
	for _, x := range values {
		result = max(result, x)
	}
	return result
}

// normalizeColumns returns a copy of a with each column brought near 1, and the
// exponents that undo that.
func (j *job) normalizeColumns(a *view, name string) (*view, exponents) {
	e := exponentsOf(a.Type, j.finiteMaxima(a, name)...)
	return j.scaled(a, nil, e.negated()), e
}

// roughExponents returns exponents for the columns of an input, for an algorithm
// that needs them only to keep within range.
func (j *job) roughExponents(a *view, name string) exponents {
	if j.hasty && a.Rows > 0 {
		j.assumeModerate(j.queueMaxima(a))
	} else if maxima := j.finiteMaxima(a, name); !moderate(a.Type, maxima) {
		return exponentsOf(a.Type, maxima...)
	}
	return make(exponents, a.Cols)
}

// normalize is normalizeColumns with one exponent for the whole matrix.
func (j *job) normalize(a *view) (*view, exponents) {
	e := exponentsOf(a.Type, largest(j.finiteMaxima(a, theMatrix)))
	return j.scaled(a, nil, e.negated()), e
}

// scaled returns a copy of a with element (i, k) times 2^(rows[i] + cols[k]).
func (j *job) scaled(a *view, rows, cols exponents) *view {
	dst := j.like(a)
	j.scaleInto(dst, a, rows, cols)
	return dst
}

// scaledResult is scaled, to a matrix for the caller.
func (j *job) scaledResult(a *view, rows, cols exponents) *view {
	dst := j.output(a.Type, a.Rows, a.Cols)
	j.scaleInto(dst, a, rows, cols)
	return dst
}

func (j *job) scaleInto(dst, a *view, rows, cols exponents) {
	m := &driver.Map{Dst: dst.Operand}
	j.appendScaling(&m.Expr, m.Expr.Load(a.Operand), a, rows, cols)
	j.run(m)
}

// appendScaling multiplies v, of a's shape, by 2^(rows[i] + cols[k]). That may
// be out of range, so it multiplies twice by the square root, which is not.
func (j *job) appendScaling(e *driver.Expr, v driver.Value, a *view, rows, cols exponents) driver.Value {
	if rows.zero() && cols.zero() {
		return v
	}
	if rows.zero() {
		rows = exponents{0}
	}
	if cols.zero() {
		cols = exponents{0}
	}
	roots := make([]complex128, 0, len(rows)+len(cols))
	for _, side := range [...]exponents{rows, cols} {
		for _, exponent := range side {
			roots = append(roots, complex(math.Ldexp(1, exponent/2), 0))
		}
	}
	both := j.upload(a.Type.Real(), len(roots), 1, roots)
	byRow := e.Load(both.rows(0, len(rows)).Broadcast(a.Rows, a.Cols))
	byColumn := e.Load(both.below(len(rows)).adjoint().Broadcast(a.Rows, a.Cols))
	// Shader compilers regroup products, and would square the root after all.
	// They cannot see through a selection.
	apart := func(x, y driver.Value) driver.Value {
		product := e.Apply(driver.Mul, x, y)
		if j.onCPU() {
			return product
		}
		return e.Apply(driver.Select, e.Apply(driver.IsNaN, product), x, product)
	}
	root := apart(byRow, byColumn)
	times := func(x driver.Value) driver.Value { return e.Apply(driver.Mul, apart(x, root), root) }
	if !a.Type.IsComplex() {
		return times(v)
	}
	// By parts, so that one which overflows does not make the other NaN.
	return e.Apply(driver.Complex, times(e.Convert(a.Type.Real(), v)), times(e.Apply(driver.Imag, v)))
}

// asymmetry returns the magnitudes of a − aᴴ, scaled on both sides by e.
func (j *job) asymmetry(a *view, e exponents) *driver.Expr {
	var x driver.Expr
	difference := x.Apply(driver.Sub, x.Load(a.Operand), x.Load(a.H()))
	magnitude(&x, j.appendScaling(&x, difference, a, e, e))
	return &x
}

// symmetryTolerance is the asymmetry that rounding could have left in a, were
// its values near 1.
func symmetryTolerance(a *view) float64 { return 32 * math.Sqrt(float64(a.Rows)) * a.Type.Epsilon() }

// requireSymmetric judges the asymmetry of a, scaled to bring its values near 1.
func (j *job) requireSymmetric(a *view, asymmetry []complex128) {
	for k, x := range asymmetry {
		if !(real(x) <= symmetryTolerance(a)) {
			j.finiteMaxima(a, theMatrix)
			if a.Type.IsComplex() {
				j.fail(core.ErrNotSymmetric, "the matrix is not Hermitian: row %d is not the conjugate of column %d", k, k)
			}
			j.fail(core.ErrNotSymmetric, "the matrix is not symmetric: row %d differs from column %d", k, k)
			return
		}
	}
}
