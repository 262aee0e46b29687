package lapack

import (
	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file holds the BLAS operations, on Views, that the routines are built from.

// Fill sets every element of dst to v.
func (ws *Workspace) Fill(dst *View, v complex128) { ws.Run(driver.Fill(dst.Operand, v)) }

// Copy stores src in dst, which has its shape and does not overlap it.
func (ws *Workspace) Copy(dst, src *View) { ws.Run(driver.Copy(dst.Operand, src.Operand)) }

// Gemm sets c to alpha·a·b + beta·c.
func (ws *Workspace) Gemm(c *View, alpha float64, a, b *View, beta float64) {
	ws.Run(&driver.Gemm{C: c.Operand, A: a.Operand, B: b.Operand, Alpha: complex(alpha, 0), Beta: complex(beta, 0)})
}

// Product returns a·b in new scratch.
func (ws *Workspace) Product(a, b *View) *View {
	c := ws.Alloc(a.Type, a.Rows, b.Cols)
	ws.Gemm(c, 1, a, b, 0)
	return c
}

// Trsm replaces b by the solution X of triangle·X = b. The triangle comes from
// View.Lower or View.Upper.
func (ws *Workspace) Trsm(triangle, b *View) {
	blas.SolveTriangular(ws.Scheduler, triangle.Operand, b.Operand)
}

// ScaleRows multiplies each row of a by its factor.
func (ws *Workspace) ScaleRows(a *View, factors []complex128) {
	m := &driver.Map{Dst: a.Operand}
	column := ws.Upload(a.Type, a.Rows, 1, factors)
	m.Expr.Apply(driver.Mul, m.Expr.Load(a.Operand), m.Expr.Load(column.Broadcast(a.Rows, a.Cols)))
	ws.Run(m)
}
