package blas

import (
	"github.com/tilemat/tilemat/internal/driver"
)

// This file holds the routines that go element by element.

func copyTo(c *Args) { c.run(driver.Copy(c.Views[C], c.Views[A])) }

// times appends s·v.
func times(e *driver.Expr, s complex128, v driver.Value) driver.Value {
	return e.Apply(driver.Mul, e.Scalar(e.Code[v].Type, s), v)
}

func (c *Args) storeScaled(dst, src driver.Operand, s complex128) {
	m := &driver.Map{Dst: dst}
	times(&m.Expr, s, m.Expr.Load(src))
	c.run(m)
}

func scale(c *Args) { c.storeScaled(c.Views[C], c.Views[C], c.Scalars[Alpha]) }

// scaleParts scales the two parts apart: a complex product would turn an
// infinite part into NaN in the other.
func scaleParts(c *Args) {
	m := &driver.Map{Dst: c.Views[C]}
	e := &m.Expr
	re, im := parts(e, e.Load(m.Dst))
	e.Apply(driver.Complex, times(e, c.Scalars[Alpha], re), times(e, c.Scalars[Alpha], im))
	c.run(m)
}

func parts(e *driver.Expr, v driver.Value) (re, im driver.Value) {
	return e.Convert(e.Code[v].Type.Real(), v), e.Apply(driver.Imag, v)
}

// assignScaled stores s·src, reading nothing if s is 0 and rounding nothing if it is 1.
func (c *Args) assignScaled(dst, src driver.Operand, s complex128) {
	switch {
	case s == 0:
		c.run(driver.Fill(dst, 0))
	case s != 1:
		c.storeScaled(dst, src, s)
	case dst != src:
		c.run(driver.Copy(dst, src))
	}
}

func scaledCopy(c *Args) { c.assignScaled(c.Views[C], c.Views[A], c.Scalars[Alpha]) }

func axpy(c *Args) {
	if c.Scalars[Alpha] == 0 {
		return
	}
	m := &driver.Map{Dst: c.Views[C]}
	e := &m.Expr
	e.Apply(driver.Add, times(e, c.Scalars[Alpha], e.Load(c.Views[A])), e.Load(m.Dst))
	c.run(m)
}

func hadamard(c *Args) {
	z, alpha, beta := c.Views[C], c.Scalars[Alpha], c.Scalars[Beta]
	if alpha == 0 {
		c.assignScaled(z, z, beta)
		return
	}
	m := &driver.Map{Dst: z}
	e := &m.Expr
	product := times(e, alpha, e.Apply(driver.Mul, e.Load(c.Views[A]), e.Load(c.Views[B])))
	if beta != 0 {
		e.Apply(driver.Add, product, times(e, beta, e.Load(z)))
	}
	c.run(m)
}

// updatePair replaces the vectors x and y by two expressions of their old values.
func (c *Args) updatePair(newX, newY *driver.Map) {
	x, y := c.Views[B], c.Views[C]
	newX.Dst, newY.Dst = c.tempLike(x), y
	if c.targetsOverlap {
		newY.Dst = c.tempLike(y)
	}
	c.run(newX)
	c.run(newY)
	c.run(driver.Copy(x, newX.Dst))
	if c.targetsOverlap {
		c.run(driver.Copy(y, newY.Dst))
	}
}

func swap(c *Args) {
	x, y := c.Views[B], c.Views[C]
	c.updatePair(driver.Copy(x, y), driver.Copy(y, x))
}

// transform applies the row-major 2×2 matrix h to each pair (x, y).
func (c *Args) transform(h Scalars) {
	var maps [2]driver.Map
	for i := range maps {
		e := &maps[i].Expr
		e.Apply(driver.Add, times(e, h[2*i], e.Load(c.Views[B])), times(e, h[2*i+1], e.Load(c.Views[C])))
	}
	c.updatePair(&maps[0], &maps[1])
}

func rotate(c *Args) {
	cos, sin := c.Scalars[Cosine], c.Scalars[Sine]
	c.transform(Scalars{cos, sin, -complex(real(sin), -imag(sin)), cos})
}

func rotateModified(c *Args) {
	h11, h21, h12, h22 := c.Scalars[0], c.Scalars[1], c.Scalars[2], c.Scalars[3]
	switch c.Ints[Flag] {
	case FullFlag:
		c.transform(Scalars{h11, h12, h21, h22})
	case OffDiagonalFlag:
		c.transform(Scalars{1, h12, h21, 1})
	case DiagonalFlag:
		c.transform(Scalars{h11, 1, -1, h22})
	}
}
