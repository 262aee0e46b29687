package core

import "github.com/tilemat/tilemat/internal/driver"

// checkFactors fails the call unless a·b is defined.
func (c *Call) checkFactors(a, b *driver.Operand) {
	c.SameType(a.Type, b.Type)
	if a.Cols != b.Rows {
		c.Failf(ErrShape, "cannot multiply %s by %s: the inner dimensions differ", ShapeOf(*a), ShapeOf(*b))
	}
}

// runGemm runs the product that the call's gemmOp describes.
func (c *Call) runGemm(alpha, beta complex128) {
	g := &c.gemmOp
	g.Alpha, g.Beta = alpha, beta
	if g.C.Batch > 1 {
		mergeGemm(g)
	}
	c.Run(g)
	g.A.Buf, g.B.Buf, g.C.Buf = nil, nil, nil
}

// MatMul returns the matrix product m·b.
func (m *Matrix) MatMul(b *Matrix) *Matrix {
	c := m.Begin("MatMul")
	g := &c.gemmOp
	g.A, g.B = c.inputBatch(m), c.inputBatch(b)
	c.checkFactors(&g.A, &g.B)
	g.C = c.ScratchBatch(g.A.Type, c.members(), g.A.Rows, g.B.Cols)
	product := c.Matrix(g.C)
	c.runGemm(1, 0)
	_ = c.End() // the product carries it
	return product
}

// Gemm sets m to alpha·a·b + beta·m.
func (m *Matrix) Gemm(alpha complex128, a, b *Matrix, beta complex128) error {
	c := m.Begin("Gemm")
	g := &c.gemmOp
	g.C = c.outputBatch(m, beta == 0)
	g.A, g.B = c.inputBatch(a), c.inputBatch(b)
	c.checkFactors(&g.A, &g.B)
	c.SameType(g.C.Type, g.A.Type)
	if g.C.Rows != g.A.Rows || g.C.Cols != g.B.Cols {
		c.Failf(ErrShape, "the product of %s and %s does not fit a %s target", ShapeOf(g.A), ShapeOf(g.B), ShapeOf(g.C))
	}
	if g.A.Buf == g.C.Buf || g.B.Buf == g.C.Buf {
		g.A, g.B = c.CopyIfOverlapping(g.A, g.C), c.CopyIfOverlapping(g.B, g.C)
	}
	t := g.C.Type.Compute()
	c.runGemm(c.Scalar(t, alpha), c.Scalar(t, beta))
	return c.End()
}
