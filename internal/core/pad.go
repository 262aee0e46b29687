package core

import "github.com/tilemat/tilemat/internal/driver"

// PadMode says what lies outside a matrix.
type PadMode uint8

// The modes, with what each puts before the row 1, 2, 3.
const (
	PadConstant  PadMode = iota // v, v
	PadEdge                     // 1, 1
	PadReflect                  // 3, 2
	PadSymmetric                // 2, 1
	PadWrap                     // 2, 3
)

// PadOptions are the choices in padding.
type PadOptions struct {
	Mode  PadMode
	Value complex128
}

// source returns the index in [0, n) that stands for the index at − before, in any mode
// but PadConstant. No step overflows, and none divides a negative number.
func (mode PadMode) source(e *driver.Expr, at driver.Value, before, n int) driver.Value {
	at = e.Apply(driver.Sub, at, e.Int(before))
	zero, last := e.Int(0), e.Int(n-1)
	if mode == PadEdge {
		return e.Apply(driver.Minimum, e.Apply(driver.Maximum, at, zero), last)
	}
	// Outside lie copies of the line, which reflection makes share their end elements.
	period, mirror := e.Int(n), e.Int(-1)
	if mode == PadReflect {
		period, mirror = last, zero
	}
	reversed := e.Apply(driver.Less, at, zero)
	at = e.Apply(driver.Select, reversed, e.Apply(driver.Sub, mirror, at), at)
	if mode != PadWrap {
		reversed = e.Apply(driver.Rem, e.Apply(driver.Div, at, period), e.Int(2))
	}
	at = e.Apply(driver.Rem, at, period)
	return e.Apply(driver.Select, reversed, e.Apply(driver.Sub, last, at), at)
}

// extended ends the call with a rows×cols block of the endless matrix that a mode makes of src, which starts at (top, left) in it.
func (c *Call) extended(src driver.Operand, top, left, rows, cols int, mode PadMode) *Matrix {
	return c.generate(src.Type, rows, cols, func(e *driver.Expr, i, j driver.Value) driver.Value {
		return e.Take(src, mode.source(e, i, top, src.Rows), mode.source(e, j, left, src.Cols))
	})
}

// Pad returns m with so many more rows and columns on each side.
func (m *Matrix) Pad(top, bottom, left, right int, opts PadOptions) *Matrix {
	c := m.Begin("Pad")
	n := c.pinBatch(m)
	rows, cols := c.grown(m.Rows(), 1, top, bottom), c.grown(m.Cols(), 1, left, right)
	if opts.Mode == PadConstant {
		dst := c.evaluate(c.spread(constantNode(m.Type(), rows, cols, c.Scalar(m.Type(), opts.Value))))
		if length(n, driver.All) > 0 {
			c.assign(dst.Block(top, left, m.Rows(), m.Cols()), n)
		}
		return c.Result(dst)
	}
	if opts.Value != 0 {
		c.Failf(ErrArgument, "only the constant mode takes a value")
	} else if length(n, driver.All) == 0 && rows > 0 && cols > 0 {
		c.Failf(ErrShape, "a %s matrix has no elements to pad with", ShapeOf(n.view))
	}
	return c.extended(c.materialize(n), top, left, rows, cols, opts.Mode)
}

// grown returns n·times + before + after, and fails the call unless those are counts and it is a length.
func (c *Call) grown(n, times, before, after int) int {
	if least := min(times, before, after); least < 0 {
		c.Failf(ErrArgument, "the count %d is negative", least)
	} else if total := float64(n)*float64(times) + float64(before) + float64(after); total > driver.MaxElements {
		c.Failf(driver.ErrTooLarge, "a side of %v is too large: a matrix holds at most %d elements", total, driver.MaxElements)
	}
	return n*times + before + after
}

// Tile returns m repeated so many times down and across.
func (m *Matrix) Tile(down, across int) *Matrix {
	c := m.Begin("Tile")
	src := c.inputBatch(m)
	return c.extended(src, 0, 0, c.grown(src.Rows, down, 0, 0), c.grown(src.Cols, across, 0, 0), PadWrap)
}

// Roll returns m with each line along an axis moved on by shift places, around its end.
func (m *Matrix) Roll(shift int, axis driver.Axis) *Matrix { return m.RollAs("Roll", shift, axis) }

// RollAs is Roll for an operation of another name.
func (m *Matrix) RollAs(name string, shift int, axis driver.Axis) *Matrix {
	c := m.Begin(name)
	src := c.asLines(c.inputBatch(m), axis)
	dst := c.ScratchBatch(m.Type(), c.members(), m.Rows(), m.Cols())
	if lines, n := c.asLines(dst, axis), src.Cols; src.Rows*n > 0 {
		wrapped := shift % n
		if wrapped < 0 {
			wrapped += n
		}
		c.Copy(lines.Block(0, 0, src.Rows, wrapped), src.Block(0, n-wrapped, src.Rows, wrapped))
		c.Copy(lines.Block(0, wrapped, src.Rows, n-wrapped), src.Block(0, 0, src.Rows, n-wrapped))
	}
	return c.Result(dst)
}
