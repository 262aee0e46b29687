package core

import "github.com/tilemat/tilemat/internal/driver"

// Relu returns the greater of each element and 0.
func (m *Matrix) Relu() *Matrix {
	return m.withScalar("Relu", driver.OrderedTypes, opcode(driver.Maximum), 0)
}

// SigmoidGrad returns m·y·(1−y).
func (m *Matrix) SigmoidGrad(y *Matrix) *Matrix {
	return m.binary("SigmoidGrad", driver.RealTypes, func(e *driver.Expr, grad, y, _ driver.Value) driver.Value {
		return e.Apply(driver.Mul, e.Apply(driver.Mul, grad, y), e.Apply(driver.Sub, like(e, y, 1), y))
	}, y)
}

// TanhGrad returns m·(1−y²).
func (m *Matrix) TanhGrad(y *Matrix) *Matrix {
	return m.binary("TanhGrad", driver.FloatTypes, func(e *driver.Expr, grad, y, _ driver.Value) driver.Value {
		one := like(e, y, 1) // as factors, nothing cancels where y is near ±1
		return e.Apply(driver.Mul, grad, e.Apply(driver.Mul, e.Apply(driver.Sub, one, y), e.Apply(driver.Add, one, y)))
	}, y)
}

// ReluGrad returns m where y > 0, and 0 elsewhere.
func (m *Matrix) ReluGrad(y *Matrix) *Matrix {
	return m.binary("ReluGrad", driver.OrderedTypes, func(e *driver.Expr, grad, y, _ driver.Value) driver.Value {
		zero := like(e, y, 0)
		return e.Apply(driver.Select, e.Apply(driver.Less, zero, y), grad, zero)
	}, y)
}

func (m *Matrix) softmax(name string, log bool) *Matrix {
	c := m.Begin(name)
	c.require(driver.RealTypes, m.Type())
	src := c.inputBatch(m)
	dst := c.scratchFor(&src, src.Type, src.Rows, src.Cols)
	op := &driver.Softmax{Dst: dst, Src: src, Log: log}
	if smallMembers(&dst) {
		operands{&op.Dst, &op.Src}.lengthen(dst.Rows * dst.Cols)
	}
	c.Run(op)
	return c.Result(dst)
}

// Softmax returns the softmax of each row.
func (m *Matrix) Softmax() *Matrix { return m.softmax("Softmax", false) }

// LogSoftmax returns the logarithm of the softmax of each row.
func (m *Matrix) LogSoftmax() *Matrix { return m.softmax("LogSoftmax", true) }

// OneHot returns, for a vector of Int32 indices, rows of n elements of type t
// that are 1 at the index and 0 elsewhere.
func (m *Matrix) OneHot(t driver.DType, n int) *Matrix {
	c := m.Begin("OneHot")
	index := c.indexColumn(m)
	c.checkShape(index.Rows, n)
	c.checkIndices(index, n)
	return c.Result(c.evaluate(formulaNode(t, index.Rows, n, func(e *driver.Expr, index, _, _ driver.Value) driver.Value {
		return e.Convert(t, e.Apply(driver.Equal, index, e.Apply(driver.Col)))
	}, viewNode(index))))
}

// ExpandFrames returns, for each row, the rows from context before it to
// context after it side by side, clamped at both ends.
func (m *Matrix) ExpandFrames(context int) *Matrix {
	c := m.Begin("ExpandFrames")
	if context < 0 || context > driver.MaxElements/2 {
		c.Failf(ErrArgument, "the context %d is out of range", context)
	}
	src := c.inputBatch(m)
	return c.generate(src.Type, src.Rows, src.Cols*(2*context+1), func(e *driver.Expr, i, j driver.Value) driver.Value {
		width := e.Int(src.Cols)
		row := e.Apply(driver.Add, i, e.Apply(driver.Sub, e.Apply(driver.Div, j, width), e.Int(context)))
		row = e.Apply(driver.Minimum, e.Apply(driver.Maximum, row, e.Int(0)), e.Int(src.Rows-1))
		return e.Take(src, row, e.Apply(driver.Rem, j, width))
	})
}

// RearrangeFrames returns the matrix whose column j is column ⌊j/step⌋ + (j mod step)·(cols/step) of m.
func (m *Matrix) RearrangeFrames(step int) *Matrix {
	c := m.Begin("RearrangeFrames")
	if step <= 0 || step > driver.MaxElements || m.Cols()%step != 0 {
		c.Failf(ErrShape, "the step %d does not divide the columns of a %s matrix", step, ShapeOf(m.Layout()))
	}
	src := c.inputBatch(m)
	return c.generate(src.Type, src.Rows, src.Cols, func(e *driver.Expr, i, j driver.Value) driver.Value {
		s := e.Int(step)
		frame := e.Apply(driver.Mul, e.Apply(driver.Rem, j, s), e.Int(src.Cols/step))
		return e.Take(src, i, e.Apply(driver.Add, e.Apply(driver.Div, j, s), frame))
	})
}
