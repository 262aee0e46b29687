package core

import "github.com/tilemat/tilemat/internal/driver"

// store ends the call by writing n, broadcast, to dst.
func (c *Call) store(dst driver.Operand, n *node) error {
	c.SameType(dst.Type, n.view.Type)
	c.checkBroadcast(n.view, dst.Rows, dst.Cols)
	if n.view.Rows != dst.Rows || n.view.Cols != dst.Cols {
		n = formulaNode(dst.Type, dst.Rows, dst.Cols, unchanged, n)
	}
	c.assign(dst, n)
	return c.End()
}

// Assign stores src, broadcast to m's shape.
func (m *Matrix) Assign(src *Matrix) error {
	c := m.Begin("Assign")
	return c.store(c.outputBatch(m, true), c.pinBatch(src))
}

// Fill sets every element to v.
func (m *Matrix) Fill(v complex128) error {
	c := m.Begin("Fill")
	return c.store(c.outputBatch(m, true), c.constant(m, v))
}

// Clear sets every element to 0.
func (m *Matrix) Clear() error {
	c := m.Begin("Clear")
	return c.store(c.outputBatch(m, true), c.constant(m, 0))
}

// Axpby sets m to alpha·a + beta·b. A term whose scalar is 0 is not read.
func (m *Matrix) Axpby(alpha complex128, a *Matrix, beta complex128, b *Matrix) error {
	c := m.Begin("Axpby")
	dst := c.outputBatch(m, true)
	term := func(scale complex128, x *Matrix) *node {
		n, t := c.pinBatch(x), dst.Type
		c.SameType(t, n.view.Type)
		c.checkBroadcast(n.view, dst.Rows, dst.Cols)
		if scale = c.Scalar(t.Compute(), scale); scale == 0 {
			return nil
		}
		return n.derive(t, opcode(driver.Mul), constantNode(t, 1, 1, scale))
	}
	switch x, y := term(alpha, a), term(beta, b); {
	case x == nil && y == nil:
		return c.store(dst, c.constant(m, 0))
	case x == nil:
		return c.store(dst, y)
	case y == nil:
		return c.store(dst, x)
	default:
		return c.store(dst, c.combine(opcode(driver.Add), x, y))
	}
}
