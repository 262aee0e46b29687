package core

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// A sample is a matrix on its way to means and variances. All that is stored
// between the passes has the Compute type, so that half precision cannot overflow.
type sample struct {
	*Call
	axis driver.Axis
	opts ReduceOptions
	// x holds the values, and size the count that takes part in each result.
	x, size *node
}

func (m *Matrix) sample(name string, axis driver.Axis, opts ReduceOptions) sample {
	c := m.Begin(name)
	c.require(driver.FloatTypes, m.Type())
	return c.sample(c.reusable(c.pinBatch(m)), axis, opts)
}

func (c *Call) sample(x *node, axis driver.Axis, opts ReduceOptions) sample {
	s := sample{Call: c, axis: axis, opts: opts, x: x}
	t := x.view.Type.Real().Compute()
	s.size = constantNode(t, 1, 1, complex(float64(length(s.x, axis)), 0))
	if opts.SkipNaN {
		s.size = converted(viewNode(c.count(axis, isNumber, s.x)), t)
	}
	return s
}

// sum adds n where the sample has a value.
func (s sample) sum(n *node) *node {
	return viewNode(s.reduce(s.opts.present(n, s.x), n.view.Type.Compute(), driver.Sum, s.axis, false))
}

// mean returns the means, to be stored as type t.
func (s sample) mean(t driver.DType) *node {
	return s.sum(s.x).derive(t, func(e *driver.Expr, sum, size, _ driver.Value) driver.Value {
		t := typeOf(e, sum)
		if !t.IsComplex() {
			return e.Apply(driver.Div, sum, size)
		}
		re, im := e.Convert(t.Real(), sum), e.Apply(driver.Imag, sum)
		return e.Apply(driver.Complex, e.Apply(driver.Div, re, size), e.Apply(driver.Div, im, size))
	}, s.size)
}

// deviations returns the values less their mean.
func (s sample) deviations() *node {
	t := s.x.view.Type
	return s.x.derive(t, opcode(driver.Sub), viewNode(s.evaluate(s.mean(t.Compute()))))
}

// variance follows the corrected two-pass algorithm: the sum of the deviations,
// which would be 0 but for the rounding of the mean, makes up for that rounding.
func (s sample) variance() *node {
	if s.opts.DDOF < 0 || s.opts.DDOF > math.MaxInt32 {
		s.Failf(ErrArgument, "DDOF %d is out of range", s.opts.DDOF)
	}
	d := s.deviations()
	t := d.view.Type.Real().Compute()
	squares, drift := s.sum(d.derive(t, squaredMagnitude)), s.sum(d)
	ddof := complex(float64(s.opts.DDOF), 0)
	return squares.derive(t, func(e *driver.Expr, squares, drift, size driver.Value) driver.Value {
		zero := like(e, size, 0)
		drift = e.Apply(driver.Abs, drift)
		correction := e.Apply(driver.Mul, e.Apply(driver.Div, drift, size), drift)
		spread := e.Apply(driver.Maximum, e.Apply(driver.Sub, squares, correction), zero)
		spread = e.Apply(driver.Select, e.Apply(driver.IsFinite, squares), spread, squares)
		freedom := e.Apply(driver.Sub, size, like(e, size, ddof))
		return e.Apply(driver.Select, e.Apply(driver.Less, zero, freedom),
			e.Apply(driver.Div, spread, freedom), like(e, size, complex(math.NaN(), 0)))
	}, drift, s.size)
}

func squaredMagnitude(e *driver.Expr, x, _, _ driver.Value) driver.Value {
	t := typeOf(e, x)
	if !t.IsComplex() {
		return e.Apply(driver.Mul, x, x)
	}
	re, im := e.Convert(t.Real(), x), e.Apply(driver.Imag, x)
	return e.Apply(driver.Add, e.Apply(driver.Mul, re, re), e.Apply(driver.Mul, im, im))
}

// Mean returns the means along an axis.
func (m *Matrix) Mean(axis driver.Axis, opts ReduceOptions) *Matrix {
	s := m.sample("Mean", axis, opts)
	return s.Result(s.evaluate(s.mean(m.Type())))
}

// Center returns m less its means along an axis.
func (m *Matrix) Center(axis driver.Axis, opts ReduceOptions) *Matrix {
	s := m.sample("Center", axis, opts)
	return s.Result(s.evaluate(s.deviations()))
}

// Var returns the variances along an axis.
func (m *Matrix) Var(axis driver.Axis, opts ReduceOptions) *Matrix {
	s := m.sample("Var", axis, opts)
	return s.Result(s.evaluate(converted(s.variance(), m.Type())))
}

// Std returns the standard deviations along an axis.
func (m *Matrix) Std(axis driver.Axis, opts ReduceOptions) *Matrix {
	s := m.sample("Std", axis, opts)
	v := s.variance()
	return s.Result(s.evaluate(converted(v.derive(v.view.Type, opcode(driver.Sqrt)), m.Type())))
}
