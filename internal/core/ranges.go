package core

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// Arange returns the column of start, start + step, and so on, short of stop.
func Arange(p Place, t driver.DType, start, stop, step float64) *Matrix {
	c := p.Begin("Arange")
	count := math.Ceil((stop - start) / step)
	if step == 0 || start*0+stop*0+step*0 != 0 {
		c.Failf(ErrArgument, "the bounds and the step must be finite, and the step not 0")
	} else if count > driver.MaxElements {
		c.Failf(driver.ErrTooLarge, "%v values are too many for a matrix", count)
	}
	if t == driver.Int32 {
		c.Scalar(t, complex(step, 0))
	}
	count = max(count, 0)
	return c.progression(t, int(count), start, step, start+float64(max(count-1, 0)*step))
}

// Linspace returns the column of n evenly spaced values from start to stop.
func Linspace(p Place, t driver.DType, start, stop float64, n int) *Matrix {
	c := p.Begin("Linspace")
	c.require(driver.FloatTypes, t)
	if (stop-start)*0 != 0 {
		c.Failf(ErrArgument, "the bounds and their difference must be finite")
	}
	if n == 1 {
		stop = start
	}
	return c.progression(t, n, start, (stop-start)/float64(n-1), stop)
}

// progression ends the call with the column of n values first + i·step, but for the last,
// which is given. It computes in float64, so that other types round only once more.
func (c *Call) progression(t driver.DType, n int, first, step, last float64) *Matrix {
	c.Scalar(t, complex(first, 0))
	c.Scalar(t, complex(last, 0))
	return c.generate(t, n, 1, func(e *driver.Expr, i, _ driver.Value) driver.Value {
		x := e.Convert(driver.Float64, i)
		x = e.Apply(driver.Add, like(e, x, complex(first, 0)), e.Apply(driver.Mul, x, like(e, x, complex(step, 0))))
		return e.Convert(t, e.Apply(driver.Select, e.Apply(driver.Equal, i, e.Int(n-1)), like(e, x, complex(last, 0)), x))
	})
}
