package core

import (
	"context"

	"github.com/tilemat/tilemat/internal/driver"
)

// Greater returns the mask that is 1 where m > b.
func (m *Matrix) Greater(b *Matrix) *Matrix {
	return m.binary("Greater", driver.OrderedTypes, swapped(methodFormulas[driver.Less]), b)
}

// GreaterEqual returns the mask that is 1 where m ≥ b.
func (m *Matrix) GreaterEqual(b *Matrix) *Matrix {
	return m.binary("GreaterEqual", driver.OrderedTypes, swapped(methodFormulas[driver.LessEqual]), b)
}

func nonzero(e *driver.Expr, x, _, _ driver.Value) driver.Value {
	return e.Apply(driver.NotEqual, x, like(e, x, 0))
}

// Select returns a where m is not 0, and b elsewhere. m has their type, or is Int32.
func (m *Matrix) Select(a, b *Matrix) *Matrix {
	c := m.Begin("Select")
	mask := c.pinBatch(m)
	if m.Type() == driver.Int32 {
		mask = converted(mask, a.Type())
	}
	return c.deliver(c.combine(func(e *driver.Expr, mask, a, b driver.Value) driver.Value {
		return e.Apply(driver.Select, nonzero(e, mask, 0, 0), a, b)
	}, mask, c.pinBatch(a), c.pinBatch(b)))
}

// count returns how often a test of the arguments gives 1, along an axis.
func (c *Call) count(axis driver.Axis, test formula, args ...*node) driver.Operand {
	n := c.combine(test, args...)
	n.view.Type = driver.Int32
	return c.reduce(n, driver.Int32, driver.Sum, axis, false)
}

// total ends the call with the sum of the counts of all members.
func (c *Call) total(ctx context.Context, counts driver.Operand) (complex128, error) {
	if c.noMembers() {
		c.checkContext(ctx)
		return 0, c.End()
	}
	return c.item(ctx, c.acrossMembers(driver.Sum, counts))
}

// CountNonzero returns the Int32 counts of elements that are not 0.
func (m *Matrix) CountNonzero(axis driver.Axis, opts ReduceOptions) *Matrix {
	c := m.Begin("CountNonzero")
	n := c.pinBatch(m)
	return c.Result(c.count(axis, nonzero, opts.present(n, n)))
}

// Any returns the mask that is 1 where some element along an axis is not 0.
func (m *Matrix) Any(axis driver.Axis, opts ReduceOptions) *Matrix {
	return m.testCount("Any", driver.NotEqual, axis, opts)
}

// Every returns the mask that is 1 where no element along an axis is 0. NaN is
// not 0, so that skipping it changes nothing.
func (m *Matrix) Every(axis driver.Axis, _ ReduceOptions) *Matrix {
	return m.testCount("Every", driver.Equal, axis, ReduceOptions{})
}

// testCount compares each element with 0, and then likewise the count of those that pass.
func (m *Matrix) testCount(name string, comparison driver.Opcode, axis driver.Axis, opts ReduceOptions) *Matrix {
	c := m.Begin(name)
	test := func(e *driver.Expr, x, _, _ driver.Value) driver.Value { return e.Apply(comparison, x, like(e, x, 0)) }
	n := c.pinBatch(m)
	counts := viewNode(c.count(axis, test, opts.present(n, n)))
	return c.Result(c.evaluate(converted(counts.derive(driver.Int32, test), m.Type())))
}

// CountEqual returns the Int32 counts of places where m equals b.
func (m *Matrix) CountEqual(b *Matrix, axis driver.Axis, _ ReduceOptions) *Matrix {
	c := m.Begin("CountEqual")
	return c.Result(c.count(axis, opcode(driver.Equal), c.pinBatch(m), c.pinBatch(b)))
}

// Contains reports whether an element equals v or, if v is NaN, is NaN.
func (m *Matrix) Contains(ctx context.Context, v complex128) (bool, error) {
	c := m.Begin("Contains")
	found, err := c.total(ctx, c.count(driver.All, func(e *driver.Expr, x, v, _ driver.Value) driver.Value {
		return e.Apply(driver.Maximum, e.Apply(driver.Equal, x, v), bothNaN(e, x, v))
	}, c.pinBatch(m), c.constant(m, v)))
	return found != 0, err
}

func bothNaN(e *driver.Expr, x, y driver.Value) driver.Value {
	return e.Apply(driver.Mul, e.Apply(driver.IsNaN, x), e.Apply(driver.IsNaN, y))
}

// CompareOptions are the choices in comparing whole matrices.
type CompareOptions struct {
	// EqualNaN makes NaN match NaN.
	EqualNaN bool
}

// all ends the call by reporting whether test gives other than 0 throughout.
func (c *Call) all(ctx context.Context, test formula, opts CompareOptions, a, b *node) (bool, error) {
	misses, err := c.total(ctx, c.count(driver.All, func(e *driver.Expr, x, y, _ driver.Value) driver.Value {
		match := test(e, x, y, 0)
		if opts.EqualNaN {
			match = e.Apply(driver.Add, match, bothNaN(e, x, y))
		}
		return e.Apply(driver.Equal, match, e.Int(0))
	}, a, b))
	return misses == 0 && err == nil, err
}

// ArrayEqual reports whether m and b have one shape and equal elements.
func (m *Matrix) ArrayEqual(ctx context.Context, b *Matrix, opts CompareOptions) (bool, error) {
	c := m.Begin("ArrayEqual")
	x, y := c.pinBatch(m), c.hold(b)
	c.SameType(m.Type(), b.Type())
	if m.Rows() != b.Rows() || m.Cols() != b.Cols() || m.Count() != b.Count() || m.IsBatch() != b.IsBatch() {
		return false, c.End()
	}
	return c.all(ctx, opcode(driver.Equal), opts, x, y)
}

// AllClose reports whether |m − b| ≤ atol + rtol·|b| throughout.
func (m *Matrix) AllClose(ctx context.Context, b *Matrix, rtol, atol float64, opts CompareOptions) (bool, error) {
	c := m.Begin("AllClose")
	if !(rtol >= 0 && atol >= 0) {
		c.Failf(ErrArgument, "the tolerances %v and %v must not be negative or NaN", rtol, atol)
	}
	return c.all(ctx, func(e *driver.Expr, x, y, _ driver.Value) driver.Value {
		if typeOf(e, x) == driver.Int32 { // a difference would wrap
			x, y = e.Convert(driver.Float64, x), e.Convert(driver.Float64, y)
		}
		distance, size := e.Apply(driver.Abs, e.Apply(driver.Sub, x, y)), e.Apply(driver.Abs, y)
		bound := e.Apply(driver.Add, like(e, size, complex(atol, 0)), e.Apply(driver.Mul, like(e, size, complex(rtol, 0)), size))
		// An infinity is close only to itself, though an infinite bound would admit anything.
		finite := e.Apply(driver.Mul, e.Apply(driver.IsFinite, x), e.Apply(driver.IsFinite, y))
		near := e.Apply(driver.Mul, e.Apply(driver.LessEqual, distance, bound), finite)
		return e.Apply(driver.Add, near, e.Apply(driver.Equal, x, y))
	}, opts, c.pinBatch(m), c.pinBatch(b))
}
