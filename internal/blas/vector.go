package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file holds the routines that go element by element.

func copyTo(c *core.Call, args *Args) { c.Run(driver.Copy(args.Views[C], args.Views[A])) }

// times appends s·v.
func times(e *driver.Expr, s complex128, v driver.Value) driver.Value {
	return e.Apply(driver.Mul, e.Scalar(e.Code[v].Type, s), v)
}

func storeScaled(c *core.Call, dst, src driver.Operand, s complex128) {
	m := &driver.Map{Dst: dst}
	times(&m.Expr, s, m.Expr.Load(src))
	c.Run(m)
}

func scale(c *core.Call, args *Args) {
	storeScaled(c, args.Views[C], args.Views[C], args.Scalars[Alpha])
}

// scaleParts scales the two parts apart: a complex product would turn an
// infinite part into NaN in the other.
func scaleParts(c *core.Call, args *Args) {
	m := &driver.Map{Dst: args.Views[C]}
	e := &m.Expr
	re, im := parts(e, e.Load(m.Dst))
	e.Apply(driver.Complex, times(e, args.Scalars[Alpha], re), times(e, args.Scalars[Alpha], im))
	c.Run(m)
}

func parts(e *driver.Expr, v driver.Value) (re, im driver.Value) {
	return e.Convert(e.Code[v].Type.Real(), v), e.Apply(driver.Imag, v)
}

// assignScaled stores s·src, reading nothing if s is 0 and rounding nothing if it is 1.
func assignScaled(c *core.Call, dst, src driver.Operand, s complex128) {
	switch {
	case s == 0:
		c.Run(driver.Fill(dst, 0))
	case s != 1:
		storeScaled(c, dst, src, s)
	case dst != src:
		c.Run(driver.Copy(dst, src))
	}
}

func scaledCopy(c *core.Call, args *Args) {
	assignScaled(c, args.Views[C], args.Views[A], args.Scalars[Alpha])
}

func axpy(c *core.Call, args *Args) {
	if args.Scalars[Alpha] == 0 {
		return
	}
	m := &driver.Map{Dst: args.Views[C]}
	e := &m.Expr
	e.Apply(driver.Add, times(e, args.Scalars[Alpha], e.Load(args.Views[A])), e.Load(m.Dst))
	c.Run(m)
}

func hadamard(c *core.Call, args *Args) {
	z, alpha, beta := args.Views[C], args.Scalars[Alpha], args.Scalars[Beta]
	if alpha == 0 {
		assignScaled(c, z, z, beta)
		return
	}
	m := &driver.Map{Dst: z}
	e := &m.Expr
	product := times(e, alpha, e.Apply(driver.Mul, e.Load(args.Views[A]), e.Load(args.Views[B])))
	if beta != 0 {
		e.Apply(driver.Add, product, times(e, beta, e.Load(z)))
	}
	c.Run(m)
}

// updatePair replaces the vectors x and y by two expressions of their old values.
func updatePair(c *core.Call, args *Args, newX, newY *driver.Map) {
	x, y := args.Views[B], args.Views[C]
	newX.Dst, newY.Dst = scratchLike(c, x), y
	if args.targetsOverlap {
		newY.Dst = scratchLike(c, y)
	}
	c.Run(newX)
	c.Run(newY)
	c.Run(driver.Copy(x, newX.Dst))
	if args.targetsOverlap {
		c.Run(driver.Copy(y, newY.Dst))
	}
}

func swap(c *core.Call, args *Args) {
	x, y := args.Views[B], args.Views[C]
	updatePair(c, args, driver.Copy(x, y), driver.Copy(y, x))
}

// transform applies the row-major 2×2 matrix h to each pair (x, y).
func transform(c *core.Call, args *Args, h Scalars) {
	var maps [2]driver.Map
	for i := range maps {
		e := &maps[i].Expr
		e.Apply(driver.Add, times(e, h[2*i], e.Load(args.Views[B])), times(e, h[2*i+1], e.Load(args.Views[C])))
	}
	updatePair(c, args, &maps[0], &maps[1])
}

func rotate(c *core.Call, args *Args) {
	cos, sin := args.Scalars[Cosine], args.Scalars[Sine]
	transform(c, args, Scalars{cos, sin, -complex(real(sin), -imag(sin)), cos})
}

func rotateModified(c *core.Call, args *Args) {
	h11, h21, h12, h22 := args.Scalars[0], args.Scalars[1], args.Scalars[2], args.Scalars[3]
	switch args.Ints[Flag] {
	case FullFlag:
		transform(c, args, Scalars{h11, h12, h21, h22})
	case OffDiagonalFlag:
		transform(c, args, Scalars{1, h12, h21, 1})
	case DiagonalFlag:
		transform(c, args, Scalars{h11, 1, -1, h22})
	}
}
