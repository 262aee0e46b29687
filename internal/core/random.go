package core

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// A draw gives the uniform value of type t that a numbered stream has for the
// current element. The counter is the element's row-major position and the
// stream, so that values depend on nothing but those and the seed.
type draw func(t driver.DType, stream int) driver.Value

func (c *Call) random(t driver.DType, rows, cols int, seed uint64, f func(e *driver.Expr, uniform draw) driver.Value) *Matrix {
	return c.generate(t, rows, cols, func(e *driver.Expr, i, j driver.Value) driver.Value {
		position := e.Apply(driver.Add, e.Apply(driver.Mul, i, e.Int(cols)), j)
		return f(e, func(t driver.DType, stream int) driver.Value {
			return e.Keyed(driver.Random, t, seed, position, e.Int(stream))
		})
	})
}

// RandomUniform returns values in [0, 1), in each part if complex, or any Int32.
func RandomUniform(p Place, t driver.DType, rows, cols int, seed uint64) *Matrix {
	return p.Begin("RandomUniform").random(t, rows, cols, seed, func(e *driver.Expr, uniform draw) driver.Value {
		u := uniform(t.Real(), 0)
		switch {
		case t.IsComplex():
			return e.Apply(driver.Complex, u, uniform(t.Real(), 1))
		case t == driver.Float16: // rounding to nearest could give 1
			steps := e.Convert(driver.Int32, e.Apply(driver.Mul, u, like(e, u, 0x1p11)))
			return e.Apply(driver.Mul, e.Convert(t, steps), like(e, u, 0x1p-11))
		}
		return u
	})
}

// RandomNormal returns values of mean 0 and variance 1, by Box and Muller's method.
func RandomNormal(p Place, t driver.DType, rows, cols int, seed uint64) *Matrix {
	c := p.Begin("RandomNormal")
	c.require(driver.FloatTypes, t)
	return c.random(t, rows, cols, seed, func(e *driver.Expr, uniform draw) driver.Value {
		u, v := uniform(t.Real(), 2), uniform(t.Real(), 3)
		scale := complex128(-2)
		if t.IsComplex() { // each part has half the variance
			scale = -1
		}
		logarithm := e.Apply(driver.Log, e.Apply(driver.Sub, like(e, u, 1), u))
		radius := e.Apply(driver.Sqrt, e.Apply(driver.Mul, like(e, u, scale), logarithm))
		angle := e.Apply(driver.Mul, like(e, v, 2*math.Pi), v)
		x := e.Apply(driver.Mul, radius, e.Apply(driver.Cos, angle))
		if t.IsComplex() {
			return e.Apply(driver.Complex, x, e.Apply(driver.Mul, radius, e.Apply(driver.Sin, angle)))
		}
		return x
	})
}

// RandomPermutation returns the Int32 values from 0 to n−1, shuffled, as a column.
func RandomPermutation(p Place, n int, seed uint64) *Matrix {
	return p.Begin("RandomPermutation").generate(driver.Int32, n, 1, func(e *driver.Expr, i, _ driver.Value) driver.Value {
		return e.Keyed(driver.Shuffle, driver.Int32, seed, i, e.Int(n))
	})
}
