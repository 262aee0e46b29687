package core

import "github.com/tilemat/tilemat/internal/driver"

// vector takes a row or a column, and returns it as a column.
func (c *Call) vector(m *Matrix) driver.Operand { return c.asColumn(c.inputBatch(m), "a vector") }

// Diag returns the square matrix that has the vector m on its diagonal.
func (m *Matrix) Diag() *Matrix {
	c := m.Begin("Diag")
	v := c.vector(m)
	return c.band(viewNode(v.Broadcast(v.Rows, v.Rows)), 0, 0)
}

// Tril returns m with zeros above its diagonal k.
func (m *Matrix) Tril(k int) *Matrix {
	c := m.Begin("Tril")
	return c.band(c.pinBatch(m), -driver.MaxElements, k)
}

// Triu returns m with zeros below its diagonal k.
func (m *Matrix) Triu(k int) *Matrix {
	c := m.Begin("Triu")
	return c.band(c.pinBatch(m), k, driver.MaxElements)
}

// band ends the call with n where low ≤ j − i ≤ high, and zeros elsewhere.
func (c *Call) band(n *node, low, high int) *Matrix {
	return c.Result(c.evaluate(n.derive(n.view.Type, func(e *driver.Expr, x, _, _ driver.Value) driver.Value {
		k := e.Apply(driver.Sub, e.Apply(driver.Col), e.Apply(driver.Row))
		from, to := e.Int(clampToInt32(low)), e.Int(clampToInt32(high))
		inside := e.Apply(driver.Mul, e.Apply(driver.LessEqual, from, k), e.Apply(driver.LessEqual, k, to))
		return e.Apply(driver.Select, inside, x, like(e, x, 0))
	})))
}

func clampToInt32(n int) int { return min(max(n, -driver.MaxElements), driver.MaxElements) }

// Outer returns the product of each element of the vector m with each of the vector b.
func (m *Matrix) Outer(b *Matrix) *Matrix {
	c := m.Begin("Outer")
	return c.Result(c.evaluate(c.combine(opcode(driver.Mul), viewNode(c.vector(m)), viewNode(c.vector(b).T()))))
}

// Kron returns the Kronecker product of m and b.
func (m *Matrix) Kron(b *Matrix) *Matrix {
	c := m.Begin("Kron")
	x, y := c.inputBatch(m), c.inputBatch(b)
	c.SameType(x.Type, y.Type)
	return c.generate(x.Type, x.Rows*y.Rows, x.Cols*y.Cols, func(e *driver.Expr, i, j driver.Value) driver.Value {
		blockRow, row := divide(e, i, y.Rows)
		blockCol, col := divide(e, j, y.Cols)
		return e.Apply(driver.Mul, e.Take(x, blockRow, blockCol), e.Take(y, row, col))
	})
}

// divide appends the division of an index by n.
func divide(e *driver.Expr, index driver.Value, n int) (quotient, remainder driver.Value) {
	divisor := e.Int(n)
	quotient = e.Apply(driver.Div, index, divisor)
	return quotient, e.Apply(driver.Sub, index, e.Apply(driver.Mul, quotient, divisor))
}
