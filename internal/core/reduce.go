package core

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// ReduceOptions are the choices in a reduction.
type ReduceOptions struct {
	// SkipNaN treats NaN as a missing value.
	SkipNaN bool
	// DDOF is taken from the count that divides a variance.
	DDOF int
}

// present returns n with 0 for each element that is skipped in source.
func (o ReduceOptions) present(n, source *node) *node { return o.presentOr(n, source, 0) }

// presentOr is present with another value in place of 0.
func (o ReduceOptions) presentOr(n, source *node, neutral float64) *node {
	if !o.SkipNaN || n.view.Type == driver.Int32 {
		return n
	}
	return n.derive(n.view.Type, func(e *driver.Expr, x, source, _ driver.Value) driver.Value {
		return e.Apply(driver.Select, e.Apply(driver.IsNaN, source), like(e, x, complex(neutral, 0)), x)
	}, source)
}

// length returns the count of elements that a reduction of n combines.
func length(n *node, axis driver.Axis) int {
	switch axis {
	case driver.PerRow:
		return n.view.Cols
	case driver.PerColumn:
		return n.view.Rows
	}
	return n.view.Rows * n.view.Cols
}

// Sum returns the sums along an axis.
func (m *Matrix) Sum(axis driver.Axis, opts ReduceOptions) *Matrix {
	c := m.Begin("Sum")
	n := c.pinBatch(m)
	return c.Result(c.reduce(opts.present(n, n), m.Type(), driver.Sum, axis, false))
}

// Prod returns the products along an axis.
func (m *Matrix) Prod(axis driver.Axis, opts ReduceOptions) *Matrix {
	c := m.Begin("Prod")
	n := c.pinBatch(m)
	return c.Result(c.reduce(opts.presentOr(n, n, 1), m.Type(), driver.Product, axis, false))
}

// LogSumExp returns ln Σeˣ along an axis. That is peak + ln(ties + rest), where ties
// counts the elements that equal the greatest, and rest adds e^(x − peak) for the others.
// So no infinity is taken from itself, and Log1p keeps a rest that is tiny.
func (m *Matrix) LogSumExp(axis driver.Axis, opts ReduceOptions) *Matrix {
	c := m.Begin("LogSumExp")
	c.require(driver.RealTypes, m.Type())
	t, x := m.Type().Compute(), c.reusable(c.pinBatch(m))
	x = opts.presentOr(x, x, math.Inf(-1))
	peak := constantNode(t, 1, 1, 0)
	if length(x, axis) > 0 {
		peak = viewNode(c.reduce(x, t, driver.Max, axis, false))
	}
	ties := c.reduce(x.derive(driver.Int32, opcode(driver.Equal), peak), driver.Int32, driver.Sum, axis, false)
	rest := c.reduce(x.derive(t, func(e *driver.Expr, x, peak, _ driver.Value) driver.Value {
		return e.Apply(driver.Select, e.Apply(driver.Equal, x, peak), like(e, x, 0), e.Apply(driver.Exp, e.Apply(driver.Sub, x, peak)))
	}, peak), t, driver.Sum, axis, false)
	return c.Result(c.evaluate(viewNode(rest).derive(m.Type(), func(e *driver.Expr, rest, ties, peak driver.Value) driver.Value {
		others := e.Convert(t, e.Apply(driver.Sub, ties, e.Int(1)))
		return e.Apply(driver.Add, peak, e.Apply(driver.Log1p, e.Apply(driver.Add, rest, others)))
	}, viewNode(ties), peak)))
}

// normalizers returns the real powers of two that bring the largest magnitude of each line near 1.
// The lines must not be empty.
func (c *Call) normalizers(n *node, axis driver.Axis) *node {
	t := n.view.Type.Real().Compute()
	return viewNode(c.reduce(n.derive(t, opcode(driver.Abs)), t, driver.Max, axis, false)).derive(t, opcode(driver.Normalizer))
}

// reusable returns n, or its elements if it is too costly to compute again in each pass.
func (c *Call) reusable(n *node) *node {
	if n.size >= maxNodeSize {
		return viewNode(c.materialize(n))
	}
	return n
}

func (m *Matrix) extreme(name string, t driver.DType, kind driver.Reduction, axis driver.Axis, opts ReduceOptions) *Matrix {
	c := m.Begin(name)
	c.require(driver.OrderedTypes, m.Type())
	n := c.pinBatch(m)
	if length(n, axis) == 0 {
		c.Failf(ErrShape, "a %s matrix has no elements to choose from", ShapeOf(n.view))
	}
	return c.Result(c.reduce(n, t, kind, axis, opts.SkipNaN && m.Type() != driver.Int32))
}

// Min returns the least elements along an axis.
func (m *Matrix) Min(axis driver.Axis, opts ReduceOptions) *Matrix {
	return m.extreme("Min", m.Type(), driver.Min, axis, opts)
}

// Max returns the greatest elements along an axis.
func (m *Matrix) Max(axis driver.Axis, opts ReduceOptions) *Matrix {
	return m.extreme("Max", m.Type(), driver.Max, axis, opts)
}

// ArgMin returns the Int32 indices of the first least elements along an axis.
func (m *Matrix) ArgMin(axis driver.Axis, opts ReduceOptions) *Matrix {
	return m.extreme("ArgMin", driver.Int32, driver.ArgMin, axis, opts)
}

// ArgMax returns the Int32 indices of the first greatest elements along an axis.
func (m *Matrix) ArgMax(axis driver.Axis, opts ReduceOptions) *Matrix {
	return m.extreme("ArgMax", driver.Int32, driver.ArgMax, axis, opts)
}

// CumSum returns the cumulative sums along an axis, in m's shape.
func (m *Matrix) CumSum(axis driver.Axis, opts ReduceOptions) *Matrix {
	c := m.Begin("CumSum")
	if axis > driver.PerColumn {
		c.failAxis(axis)
	}
	n := c.pinBatch(m)
	src := c.materialize(opts.present(n, n))
	dst := c.scratchFor(&src, src.Type, src.Rows, src.Cols)
	op := &driver.Scan{Dst: dst, Src: src, Axis: axis}
	if smallMembers(&dst) {
		mergeScan(op)
	}
	c.Run(op)
	return c.Result(dst)
}

// Trace returns the sum of the diagonal.
func (m *Matrix) Trace(opts ReduceOptions) *Matrix {
	c := m.Begin("Trace")
	n := c.pinBatch(m)
	w := diagonal(m.Shape())
	n = w.onto(n, m.Rows(), m.Cols())
	return c.Result(c.reduce(opts.present(n, n), m.Type(), driver.Sum, driver.All, false))
}

// NormKind names a matrix norm.
type NormKind uint8

// The norms.
const (
	Frobenius NormKind = iota
	OneNorm
	InfNorm
)

// Norm returns a matrix norm, in m's type.
func (m *Matrix) Norm(kind NormKind, opts ReduceOptions) *Matrix {
	c := m.Begin("Norm")
	n := c.pinBatch(m)
	n = opts.present(n, n)
	axis := driver.PerColumn
	switch kind {
	case Frobenius:
		return c.euclidean(n, driver.All)
	case OneNorm:
	case InfNorm:
		axis = driver.PerRow
	default:
		c.Failf(ErrArgument, "norm %d is none of Frobenius, OneNorm and InfNorm", int(kind))
	}
	t := m.Type()
	if length(n, driver.All) == 0 {
		return c.filled(t, 1, 1, 0)
	}
	sums := c.reduce(n.derive(t.Real(), opcode(driver.Abs)), t.Real().Compute(), driver.Sum, axis, false)
	return c.resultAs(t, c.reduce(viewNode(sums), t.Real(), driver.Max, driver.All, false))
}

// VectorNorm returns the Euclidean lengths along an axis, in m's type.
func (m *Matrix) VectorNorm(axis driver.Axis, opts ReduceOptions) *Matrix {
	c := m.Begin("VectorNorm")
	n := c.pinBatch(m)
	return c.euclidean(opts.present(n, n), axis)
}

func (c *Call) euclidean(n *node, axis driver.Axis) *Matrix {
	t := n.view.Type
	c.require(driver.FloatTypes, t)
	return c.resultAs(t, c.reduce(n, t.Real(), driver.Norm, axis, false))
}

// resultAs ends the call with o, converted if its type is not t.
func (c *Call) resultAs(t driver.DType, o driver.Operand) *Matrix {
	if o.Type != t {
		o = c.evaluate(converted(viewNode(o), t))
	}
	return c.Result(o)
}
