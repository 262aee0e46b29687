package core

import "github.com/tilemat/tilemat/internal/driver"

// converted returns n as type t.
func converted(n *node, t driver.DType) *node {
	return n.derive(t, func(e *driver.Expr, x, _, _ driver.Value) driver.Value { return e.Convert(t, x) })
}

// Convert returns m with elements of type t.
func (m *Matrix) Convert(t driver.DType) *Matrix {
	c := m.Begin("Convert")
	if m.Type().IsComplex() && !t.IsComplex() {
		c.Failf(ErrType, "%v to %v would drop the imaginary part: take Real or Abs", m.Type(), t)
	}
	return c.deliver(converted(c.pinBatch(m), t))
}

// Real returns the real parts. Their type t must be that of m's parts.
func (m *Matrix) Real(t driver.DType) *Matrix {
	c := m.Begin("Real")
	c.checkParts(m.Type(), t)
	return c.deliver(converted(c.pinBatch(m), t))
}

// Imag returns the imaginary parts. Their type t must be that of m's parts.
func (m *Matrix) Imag(t driver.DType) *Matrix {
	c := m.Begin("Imag")
	c.checkParts(m.Type(), t)
	return c.deliver(c.pinBatch(m).derive(t, opcode(driver.Imag)))
}

// Complex returns m + im·i, of the type t that has such parts.
func (m *Matrix) Complex(t driver.DType, im *Matrix) *Matrix {
	c := m.Begin("Complex")
	if !t.IsComplex() {
		c.Failf(ErrType, "%v is not a complex type", t)
	}
	c.checkParts(t, m.Type())
	n := c.combine(opcode(driver.Complex), c.pinBatch(m), c.pinBatch(im))
	n.view.Type = t
	return c.deliver(n)
}

// ComplexOf returns the complex type whose parts have type t, if there is one.
func ComplexOf(t driver.DType) driver.DType {
	if t == driver.Float64 {
		return driver.Complex128
	}
	return driver.Complex64
}

func (c *Call) checkParts(whole, part driver.DType) {
	if whole.Real() != part {
		c.Failf(ErrType, "the parts of %v are %v, not %v", whole, whole.Real(), part)
	}
}
