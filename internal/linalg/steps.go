package linalg

import "github.com/tilemat/tilemat/internal/driver"

// This file holds the small steps that package lapack has no use for.

// output returns scratch in row-major order, as callers expect their results.
func (j *job) output(t driver.DType, rows, cols int) *view {
	if j.batched {
		return &view{Operand: j.Call.ScratchBatch(t, j.Members, rows, cols)}
	}
	return &view{Operand: j.Call.Scratch(t, rows, cols)}
}

// result copies a to a matrix for the caller.
func (j *job) result(a *view) *view {
	dst := j.output(a.Type, a.Rows, a.Cols)
	j.Copy(dst, a)
	return dst
}

func (j *job) identity(t driver.DType, rows, cols int) *view {
	z := j.Zeros(t, rows, cols)
	j.Fill(z.Diagonal(), 1)
	return z
}

// padded returns a on top of enough zeros to have that many rows.
func (j *job) padded(a *view, rows int) *view {
	dst := j.Zeros(a.Type, rows, a.Cols)
	j.Copy(dst.SubRows(0, a.Rows), a)
	return dst
}

// combine sets dst, which may be a or b, to alpha·a + beta·b.
func (j *job) combine(dst *view, alpha float64, a *view, beta float64, b *view) {
	m := &driver.Map{Dst: dst.Operand}
	e := &m.Expr
	term := func(weight float64, x *view) driver.Value {
		return e.Apply(driver.Mul, e.Scalar(x.Type, complex(weight, 0)), e.Load(x.Operand))
	}
	e.Apply(driver.Add, term(alpha, a), term(beta, b))
	j.Run(m)
}

// indices returns a column of Int32.
func (j *job) indices(order []int) *view {
	requireHostMemory(len(order))
	values := make([]complex128, len(order))
	for i, at := range order {
		values[i] = complex(float64(at), 0)
	}
	return j.Upload(driver.Int32, len(order), 1, values)
}

// gatherRows returns the matrix whose row i is row order[i] of a, or zeros
// where that is −1.
func (j *job) gatherRows(a *view, order []int) *view {
	return j.gatherRowsInto(j.Alloc(a.Type, len(order), a.Cols), a, j.indices(order))
}

// gatherRowsInto is gatherRows into dst, for an order on the device.
func (j *job) gatherRowsInto(dst, a, order *view) *view {
	m := &driver.Map{Dst: dst.Operand}
	e := &m.Expr
	e.Take(a.Operand, e.Load(order.Broadcast(dst.Rows, dst.Cols)), e.Apply(driver.Col))
	j.Run(m)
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
