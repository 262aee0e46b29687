package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file holds the routines that reduce vectors to the 1×1 result in slot C.

// reduction returns a reduction along the vector in slot A, with no expression
// yet. Vectors enter it as rows.
func (args *Args) reduction(kind driver.Reduction) *driver.Reduce {
	return &driver.Reduce{Dst: args.Views[C], Rows: 1, Cols: args.Views[A].Rows, Kind: kind}
}

// reduceAs runs r, whose result has type t, and converts that if need be.
func reduceAs(c *core.Call, args *Args, t driver.DType, r *driver.Reduce) {
	if t == r.Dst.Type.Compute() {
		c.Run(r)
		return
	}
	r.Dst = c.Scratch(t, 1, 1)
	c.Run(r)
	c.Run(driver.Copy(args.Views[C], r.Dst))
}

// products returns the sum of the products of the row x and slot B, formed in type t.
func (args *Args) products(x driver.Operand, t driver.DType) *driver.Reduce {
	r := args.reduction(driver.Sum)
	e := &r.Expr
	e.Apply(driver.Mul, e.Convert(t, e.Load(x)), e.Convert(t, e.Load(args.Views[B].T())))
	return r
}

func dot(c *core.Call, args *Args) { c.Run(args.products(args.Views[A].T(), args.Views[C].Type)) }
func dotConjugated(c *core.Call, args *Args) {
	c.Run(args.products(args.Views[A].H(), args.Views[C].Type))
}

func dotPlusInDouble(c *core.Call, args *Args) {
	r := args.products(args.Views[A].T(), driver.Float64)
	r.Dst = c.Scratch(driver.Float64, 1, 1)
	c.Run(r)
	m := &driver.Map{Dst: args.Views[C]}
	e := &m.Expr
	e.Convert(m.Dst.Type, e.Apply(driver.Add, e.Load(r.Dst), e.Scalar(driver.Float64, args.Scalars[Alpha])))
	c.Run(m)
}

func norm(c *core.Call, args *Args) {
	r := args.reduction(driver.Norm)
	r.Expr.Load(args.Views[A].T())
	reduceAs(c, args, r.Expr.Type().Real(), r)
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

// reduceReal reduces a real function of the elements.
func reduceReal(c *core.Call, args *Args, kind driver.Reduction, f func(*driver.Expr, driver.Value)) {
	r := args.reduction(kind)
	f(&r.Expr, r.Expr.Load(args.Views[A].T()))
	switch {
	case kind == driver.Sum:
		reduceAs(c, args, r.Expr.Type(), r)
	case r.Cols == 0:
		c.Run(driver.Fill(r.Dst, -1))
	default:
		c.Run(r)
	}
}

func absoluteSum(c *core.Call, args *Args) { reduceReal(c, args, driver.Sum, magnitude) }
func signedSum(c *core.Call, args *Args)   { reduceReal(c, args, driver.Sum, sumOfParts) }
func absoluteMax(c *core.Call, args *Args) { reduceReal(c, args, driver.ArgMax, magnitude) }
func absoluteMin(c *core.Call, args *Args) { reduceReal(c, args, driver.ArgMin, magnitude) }
func signedMax(c *core.Call, args *Args)   { reduceReal(c, args, driver.ArgMax, realPart) }
func signedMin(c *core.Call, args *Args)   { reduceReal(c, args, driver.ArgMin, realPart) }
