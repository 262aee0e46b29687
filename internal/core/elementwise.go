package core

import "github.com/tilemat/tilemat/internal/driver"

// combine returns f of nodes of one type, broadcast to one shape.
func (c *Call) combine(f formula, args ...*node) *node {
	first := args[0].view
	rows, cols := first.Rows, first.Cols
	for _, a := range args[1:] {
		o := &a.view
		c.SameType(first.Type, o.Type)
		if rows != o.Rows && rows != 1 && o.Rows != 1 || cols != o.Cols && cols != 1 && o.Cols != 1 {
			c.Failf(ErrShape, "the shapes %d×%d and %s do not broadcast", rows, cols, ShapeOf(*o))
		}
		if rows == 1 {
			rows = o.Rows
		}
		if cols == 1 {
			cols = o.Cols
		}
	}
	c.checkBatchShape(c.members(), rows, cols)
	return formulaNode(first.Type, rows, cols, f, args...)
}

// deliver ends an element-wise call: with a link to n if it has taken a linked
// matrix, and else with n's elements.
func (c *Call) deliver(n *node) *Matrix {
	if !c.linked {
		return c.Result(c.evaluate(n))
	}
	if n.view.Type == driver.Float16 { // rounds as a store would, so that linking changes no result
		n = n.derive(driver.Float16, opcode(driver.RoundHalf))
	}
	return c.handle(n, true)
}

// constant returns the scalar v as an element of m's type.
func (c *Call) constant(m *Matrix, v complex128) *node {
	return constantNode(m.Type(), 1, 1, c.Scalar(m.Type(), v))
}

// Unary returns an operation of the element-wise table, applied to m.
func (m *Matrix) Unary(op driver.Opcode) *Matrix {
	d := op.Definition()
	return m.unary(d.Name, d.Types, methodFormulas[op])
}

// Binary returns an operation of the element-wise table, applied to m and b.
func (m *Matrix) Binary(op driver.Opcode, b *Matrix) *Matrix {
	d := op.Definition()
	return m.binary(d.Name, d.Types, methodFormulas[op], b)
}

// methodFormulas has each opcode followed by a conversion to its argument's type,
// which masks and magnitudes keep too. They are made once, to spare each call that.
var methodFormulas = func() (formulas [driver.OpcodeCount]formula) {
	for op := range driver.OpcodeCount {
		formulas[op] = func(e *driver.Expr, x, y, z driver.Value) driver.Value {
			args := [...]driver.Value{x, y, z}
			return e.Convert(typeOf(e, x), e.Apply(op, args[:op.Args()]...))
		}
	}
	return formulas
}()

func (m *Matrix) unary(name string, types driver.TypeSet, f formula) *Matrix {
	c := m.Begin(name)
	c.require(types, m.Type())
	return c.deliver(c.combine(f, c.pinBatch(m)))
}

func (m *Matrix) binary(name string, types driver.TypeSet, f formula, b *Matrix) *Matrix {
	c := m.Begin(name)
	c.require(types, m.Type())
	return c.deliver(c.combine(f, c.pinBatch(m), c.pinBatch(b)))
}

func (m *Matrix) withScalar(name string, types driver.TypeSet, f formula, s complex128) *Matrix {
	c := m.Begin(name)
	c.require(types, m.Type())
	return c.deliver(c.combine(f, c.pinBatch(m), c.constant(m, s)))
}

// swapped returns f with its two arguments exchanged.
func swapped(f formula) formula {
	return func(e *driver.Expr, x, y, z driver.Value) driver.Value { return f(e, y, x, z) }
}

// Clip returns each element brought within [low, high].
func (m *Matrix) Clip(low, high complex128) *Matrix {
	c := m.Begin("Clip")
	c.require(driver.OrderedTypes, m.Type())
	if real(low) > real(high) {
		c.Failf(ErrArgument, "the lower bound %v exceeds the upper, %v", real(low), real(high))
	}
	return c.deliver(c.combine(func(e *driver.Expr, x, low, high driver.Value) driver.Value {
		return e.Apply(driver.Minimum, e.Apply(driver.Maximum, x, low), high)
	}, c.pinBatch(m), c.constant(m, low), c.constant(m, high)))
}

// Angle returns the argument of each element, in m's type.
func (m *Matrix) Angle() *Matrix {
	return m.unary("Angle", driver.FloatTypes, func(e *driver.Expr, z, _, _ driver.Value) driver.Value {
		t := typeOf(e, z)
		return e.Convert(t, e.Apply(driver.Atan2, e.Apply(driver.Imag, z), e.Convert(t.Real(), z)))
	})
}

// ReplaceNaN returns m with v in place of each NaN.
func (m *Matrix) ReplaceNaN(v complex128) *Matrix {
	return m.withScalar("ReplaceNaN", driver.AllTypes, func(e *driver.Expr, x, v, _ driver.Value) driver.Value {
		return e.Apply(driver.Select, e.Apply(driver.IsNaN, x), v, x)
	}, v)
}

// ReplaceNonFinite returns m with v in place of each NaN and infinity.
func (m *Matrix) ReplaceNonFinite(v complex128) *Matrix {
	return m.withScalar("ReplaceNonFinite", driver.AllTypes, func(e *driver.Expr, x, v, _ driver.Value) driver.Value {
		return e.Apply(driver.Select, e.Apply(driver.IsFinite, x), x, v)
	}, v)
}
