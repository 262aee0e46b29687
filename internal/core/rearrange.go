package core

import "github.com/tilemat/tilemat/internal/driver"

// Reshape returns a copy of m's elements, in row-major order, as rows×cols. One
// of the two may be −1, to be worked out.
func (m *Matrix) Reshape(rows, cols int) *Matrix {
	c := m.Begin("Reshape")
	n := c.pinBatch(m)
	count := m.Rows() * m.Cols()
	if rows == -1 && cols > 0 && count%cols == 0 {
		rows = count / cols
	} else if cols == -1 && rows > 0 && count%rows == 0 {
		cols = count / rows
	}
	if c.checkShape(rows, cols); rows*cols != count {
		c.Failf(ErrShape, "a %s matrix cannot become %d×%d", ShapeOf(n.view), rows, cols)
	}
	o := c.evaluate(n)
	o.Rows, o.Cols, o.RowStride = rows, cols, cols
	return c.Result(o)
}

// HStack returns m and the others side by side.
func (m *Matrix) HStack(others ...*Matrix) *Matrix { return m.stack("HStack", true, others) }

// VStack returns m and the others, each below the last.
func (m *Matrix) VStack(others ...*Matrix) *Matrix { return m.stack("VStack", false, others) }

func (m *Matrix) stack(name string, across bool, others []*Matrix) *Matrix {
	c := m.Begin(name)
	parts := []*node{c.pinBatch(m)}
	rows, cols := m.Shape()
	for _, other := range others {
		parts = append(parts, c.pinBatch(other))
		c.SameType(m.Type(), other.Type())
		switch {
		case across && other.Rows() == rows:
			cols += other.Cols()
		case !across && other.Cols() == cols:
			rows += other.Rows()
		default:
			c.Failf(ErrShape, "%s and %s do not line up", ShapeOf(m.Layout()), ShapeOf(other.Layout()))
		}
	}
	dst := c.ScratchBatch(m.Type(), c.members(), rows, cols)
	i, j := 0, 0
	for _, part := range parts {
		if length(part, driver.All) > 0 {
			c.assign(dst.Block(i, j, part.view.Rows, part.view.Cols), part)
		}
		if across {
			j += part.view.Cols
		} else {
			i += part.view.Rows
		}
	}
	return c.Result(dst)
}

// asColumn returns a row or a column as a column. An error calls it what.
func (c *Call) asColumn(o driver.Operand, what string) driver.Operand {
	switch {
	case o.Cols == 1:
	case o.Rows == 1:
		o = o.T()
	case o.Rows == 0:
		o.Cols = 1
	default:
		c.Failf(ErrShape, "%s must be a row or a column, not %s", what, ShapeOf(o))
	}
	return o
}

// Stack returns a batch whose members are copies of m and the others, or of their members.
func (m *Matrix) Stack(others ...*Matrix) *Matrix {
	c := m.Begin("Stack")
	parts, count := append([]*Matrix{m}, others...), 0
	for _, part := range parts {
		count += part.Count()
	}
	dst := c.ScratchBatch(m.Type(), count, m.Rows(), m.Cols())
	first := 0
	for _, part := range parts {
		n := c.hold(part)
		c.SameType(dst.Type, n.view.Type)
		c.sameShape(dst, n.view)
		if part.Count() > 0 {
			c.assign(memberRange(dst, first, part.Count()), n)
		}
		first += part.Count()
	}
	c.meet(count)
	return c.Result(dst)
}
