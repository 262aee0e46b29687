package core

import "github.com/tilemat/tilemat/internal/driver"

func (c *Call) filled(t driver.DType, rows, cols int, v complex128) *Matrix {
	return c.Result(c.evaluate(c.spread(constantNode(t, rows, cols, c.Scalar(t, v)))))
}

// Zeros returns a matrix of zeros.
func Zeros(p Place, t driver.DType, rows, cols int) *Matrix {
	return p.Begin("Zeros").filled(t, rows, cols, 0)
}

// Ones returns a matrix of ones.
func Ones(p Place, t driver.DType, rows, cols int) *Matrix {
	return p.Begin("Ones").filled(t, rows, cols, 1)
}

// Full returns a matrix with v at every element.
func Full(p Place, t driver.DType, rows, cols int, v complex128) *Matrix {
	return p.Begin("Full").filled(t, rows, cols, v)
}

// Like returns zeros of m's type, on its device, with as many members as m.
func (m *Matrix) Like(rows, cols int) *Matrix {
	c := m.Begin("Like")
	return c.filled(c.pinBatch(m).view.Type, rows, cols, 0)
}

// Constant returns a read-only 1×1 matrix of m's type that takes no device memory.
func (m *Matrix) Constant(v complex128) *Matrix {
	c := m.Begin("Constant")
	t := c.hold(m).view.Type
	return c.handle(constantNode(t, 1, 1, c.Scalar(t, v)), false)
}

// Identity returns the n×n identity.
func Identity(p Place, t driver.DType, n int) *Matrix {
	return p.Begin("Identity").generate(t, n, n, func(e *driver.Expr, i, j driver.Value) driver.Value {
		return e.Convert(t, e.Apply(driver.Equal, i, j))
	})
}

// generate ends the call with the matrix whose elements f gives by position.
func (c *Call) generate(t driver.DType, rows, cols int, f func(e *driver.Expr, i, j driver.Value) driver.Value) *Matrix {
	return c.Result(c.evaluate(c.spread(formulaNode(t, rows, cols, func(e *driver.Expr, _, _, _ driver.Value) driver.Value {
		return f(e, e.Apply(driver.Row), e.Apply(driver.Col))
	}))))
}

// FromBytes returns a matrix with a copy of data, in row-major order.
func FromBytes(p Place, t driver.DType, rows, cols int, data []byte) *Matrix {
	c := p.Begin("FromSlice")
	return c.Result(c.Upload(t, rows, cols, data))
}

// Generate returns the matrix whose elements fill writes in row-major order.
// It is not called if the matrix cannot be made.
func Generate(p Place, name string, t driver.DType, rows, cols int, fill func(data []byte) error) *Matrix {
	c := p.Begin(name)
	dst := c.Scratch(t, rows, cols)
	if !c.OK() {
		return c.Result(dst)
	}
	if host, ok := dst.Buf.(driver.HostBuffer); ok {
		c.moved(byteLen(dst))
		c.Fail(fill(host.Bytes()[:byteLen(dst)]))
	} else if data := c.hostBytes(byteLen(dst)); c.OK() {
		c.Fail(fill(data))
		c.write(dst, data)
	}
	return c.Result(dst)
}

// Copy returns m's elements in new, contiguous storage, even if m is linked.
func (m *Matrix) Copy() *Matrix {
	c := m.Begin("Copy")
	return c.Result(c.evaluate(c.pinBatch(m)))
}
