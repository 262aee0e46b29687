package blas

import "github.com/tilemat/tilemat/internal/driver"

// This file holds the routines that reduce vectors to the 1×1 result in slot C.

// reduction returns a reduction along the vector in slot A, with no expression
// yet. Vectors enter it as rows.
func (c *Args) reduction(kind driver.Reduction) *driver.Reduce {
	return &driver.Reduce{Dst: c.Views[C], Rows: 1, Cols: c.Views[A].Rows, Kind: kind}
}

// reduceAs runs r, whose result has type t, and converts that if need be.
func (c *Args) reduceAs(t driver.DType, r *driver.Reduce) {
	if t == r.Dst.Type.Compute() {
		c.run(r)
		return
	}
	r.Dst = c.temp(t, 1, 1)
	c.run(r)
	c.run(driver.Copy(c.Views[C], r.Dst))
}

// products returns the sum of the products of the row x and slot B, formed in type t.
func (c *Args) products(x driver.Operand, t driver.DType) *driver.Reduce {
	r := c.reduction(driver.Sum)
	e := &r.Expr
	e.Apply(driver.Mul, e.Convert(t, e.Load(x)), e.Convert(t, e.Load(c.Views[B].T())))
	return r
}

func dot(c *Args)           { c.run(c.products(c.Views[A].T(), c.Views[C].Type)) }
func dotConjugated(c *Args) { c.run(c.products(c.Views[A].H(), c.Views[C].Type)) }

func dotPlusInDouble(c *Args) {
	r := c.products(c.Views[A].T(), driver.Float64)
	r.Dst = c.temp(driver.Float64, 1, 1)
	c.run(r)
	m := &driver.Map{Dst: c.Views[C]}
	e := &m.Expr
	e.Convert(m.Dst.Type, e.Apply(driver.Add, e.Load(r.Dst), e.Scalar(driver.Float64, c.Scalars[Alpha])))
	c.run(m)
}

func norm(c *Args) {
	r := c.reduction(driver.Norm)
	r.Expr.Load(c.Views[A].T())
	c.reduceAs(r.Expr.Type().Real(), r)
}

// magnitude appends the BLAS's measure of size, |re| + |im|.
func magnitude(e *driver.Expr, v driver.Value) {
	if !e.Type().IsComplex() {
		e.Apply(driver.Abs, v)
		return
	}
	re, im := parts(e, v)
	e.Apply(driver.Add, e.Apply(driver.Abs, re), e.Apply(driver.Abs, im))
}

func sumOfParts(e *driver.Expr, v driver.Value) {
	if e.Type().IsComplex() {
		re, im := parts(e, v)
		e.Apply(driver.Add, re, im)
	}
}

func realPart(e *driver.Expr, v driver.Value) { e.Convert(e.Type().Real(), v) }

// measure reduces a real function of the elements.
func (c *Args) measure(kind driver.Reduction, f func(*driver.Expr, driver.Value)) {
	r := c.reduction(kind)
	f(&r.Expr, r.Expr.Load(c.Views[A].T()))
	switch {
	case kind == driver.Sum:
		c.reduceAs(r.Expr.Type(), r)
	case r.Cols == 0:
		c.run(driver.Fill(r.Dst, -1))
	default:
		c.run(r)
	}
}

func absoluteSum(c *Args) { c.measure(driver.Sum, magnitude) }
func signedSum(c *Args)   { c.measure(driver.Sum, sumOfParts) }
func absoluteMax(c *Args) { c.measure(driver.ArgMax, magnitude) }
func absoluteMin(c *Args) { c.measure(driver.ArgMin, magnitude) }
func signedMax(c *Args)   { c.measure(driver.ArgMax, realPart) }
func signedMin(c *Args)   { c.measure(driver.ArgMin, realPart) }
