package linalg

import (
	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/driver"
)

func (j *job) like(a *view) *view { return j.alloc(a.Type, a.Rows, a.Cols) }

func (j *job) fill(dst *view, v complex128) { j.run(driver.Fill(dst.Operand, v)) }

func (j *job) zeros(t driver.DType, rows, cols int) *view {
	z := j.alloc(t, rows, cols)
	j.fill(z, 0)
	return z
}

func (j *job) identity(t driver.DType, rows, cols int) *view {
	z := j.zeros(t, rows, cols)
	j.fill(z.diagonal(), 1)
	return z
}

func (j *job) assign(dst, src *view) { j.run(driver.Copy(dst.Operand, src.Operand)) }

func (j *job) clone(a *view) *view {
	dst := j.like(a)
	j.assign(dst, a)
	return dst
}

// result copies a to a matrix for the caller.
func (j *job) result(a *view) *view {
	dst := j.output(a.Type, a.Rows, a.Cols)
	j.assign(dst, a)
	return dst
}

// padded returns a on top of enough zeros to have that many rows.
func (j *job) padded(a *view, rows int) *view {
	dst := j.zeros(a.Type, rows, a.Cols)
	j.assign(dst.rows(0, a.Rows), a)
	return dst
}

// gemm sets c to alpha·a·b + beta·c.
func (j *job) gemm(c *view, alpha float64, a, b *view, beta float64) {
	j.run(&driver.Gemm{C: c.Operand, A: a.Operand, B: b.Operand, Alpha: complex(alpha, 0), Beta: complex(beta, 0)})
}

func (j *job) product(a, b *view) *view {
	c := j.alloc(a.Type, a.Rows, b.Cols)
	j.gemm(c, 1, a, b, 0)
	return c
}

// combine sets dst, which may be a or b, to alpha·a + beta·b.
func (j *job) combine(dst *view, alpha float64, a *view, beta float64, b *view) {
	m := &driver.Map{Dst: dst.Operand}
	e := &m.Expr
	term := func(weight float64, x *view) driver.Value {
		return e.Apply(driver.Mul, e.Scalar(x.Type, complex(weight, 0)), e.Load(x.Operand))
	}
	e.Apply(driver.Add, term(alpha, a), term(beta, b))
	j.run(m)
}

// weighRows multiplies each row of a by its weight.
func (j *job) weighRows(a *view, weights []complex128) {
	m := &driver.Map{Dst: a.Operand}
	column := j.upload(a.Type, a.Rows, 1, weights)
	m.Expr.Apply(driver.Mul, m.Expr.Load(a.Operand), m.Expr.Load(column.Broadcast(a.Rows, a.Cols)))
	j.run(m)
}

// indices returns a column of Int32.
func (j *job) indices(order []int) *view {
	values := make([]complex128, len(order))
	for i, at := range order {
		values[i] = complex(float64(at), 0)
	}
	return j.upload(driver.Int32, len(order), 1, values)
}

// gatherRows returns the matrix whose row i is row order[i] of a, or zeros
// where that is −1.
func (j *job) gatherRows(a *view, order []int) *view {
	dst := j.alloc(a.Type, len(order), a.Cols)
	m := &driver.Map{Dst: dst.Operand}
	e := &m.Expr
	e.Take(a.Operand, e.Load(j.indices(order).Broadcast(dst.Rows, dst.Cols)), e.Apply(driver.Col))
	j.run(m)
	return dst
}

// inverseOrder returns the permutation that undoes order.
func inverseOrder(order []int) []int {
	places := make([]int, len(order))
	for i, at := range order {
		places[at] = i
	}
	return places
}

// substitute replaces b by the solution of triangle·X = b.
func (j *job) substitute(triangle, b *view) {
	// The job keeps any error.
	_ = blas.SolveTriangular(func(op driver.Op) error {
		j.run(op)
		return j.err
	}, triangle.Operand, b.Operand)
}

// reflect queues a driver.Reflect.
func (j *job) reflect(a, x, v, beta *view) {
	j.run(&driver.Reflect{A: a.Operand, X: x.Operand, V: v.Operand, Beta: beta.Operand})
}

// inHalves works through the columns from lo up to hi: leaf takes those that
// fit a panel, and between brings the right half up to date with the left.
// Halving puts most of the work in a few large products.
func (j *job) inHalves(lo, hi, panel int, leaf func(lo, hi int), between func(lo, mid, hi int)) {
	if j.err != nil || lo == hi {
		return
	}
	if hi-lo <= panel {
		leaf(lo, hi)
		return
	}
	mid := lo + (hi-lo+2*panel-1)/(2*panel)*panel
	j.inHalves(lo, mid, panel, leaf, between)
	between(lo, mid, hi)
	j.inHalves(mid, hi, panel, leaf, between)
}
