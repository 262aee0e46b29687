package core

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// Median returns the medians along an axis.
func (m *Matrix) Median(axis driver.Axis, opts ReduceOptions) *Matrix {
	return m.quantiles("Median", []float64{0.5}, axis, opts)
}

// Quantile returns the quantiles at q along an axis.
func (m *Matrix) Quantile(q float64, axis driver.Axis, opts ReduceOptions) *Matrix {
	return m.quantiles("Quantile", []float64{q}, axis, opts)
}

// Quantiles returns the quantiles at each of qs along an axis.
func (m *Matrix) Quantiles(qs []float64, axis driver.Axis, opts ReduceOptions) *Matrix {
	return m.quantiles("Quantiles", qs, axis, opts)
}

func (m *Matrix) quantiles(name string, qs []float64, axis driver.Axis, opts ReduceOptions) *Matrix {
	c := m.Begin(name)
	c.require(driver.RealTypes, m.Type())
	for _, q := range qs {
		if !(q >= 0 && q <= 1) {
			c.Failf(ErrArgument, "the quantile %v is not from 0 to 1", q)
		}
	}
	sorted := c.sorted(c.orderedLines(m, axis))
	// NaN sorts last, so skipping it only shortens a line.
	count := constantNode(driver.Int32, 1, 1, complex(float64(sorted.Cols), 0))
	if opts.SkipNaN {
		count = viewNode(c.count(driver.PerRow, isNumber, viewNode(sorted)))
	}
	dst := c.perLine(m, axis, m.Type(), len(qs))
	levels := viewNode(c.Upload(driver.Float64, 1, len(qs), Bytes(qs)))
	c.assign(c.asLines(dst, axis), formulaNode(m.Type(), sorted.Rows, len(qs), func(e *driver.Expr, q, count, _ driver.Value) driver.Value {
		row, last := e.Apply(driver.Row), e.Apply(driver.Sub, count, e.Int(1))
		lower, fraction := splitPosition(e, e.Apply(driver.Mul, q, e.Convert(driver.Float64, last)))
		quantile := interpolate(e, e.Take(sorted, row, lower), e.Take(sorted, row, e.Apply(driver.Add, lower, e.Int(1))), fraction)
		defined := e.Apply(driver.Mul, count, isNumber(e, e.Take(sorted, row, last), 0, 0))
		return e.Apply(driver.Select, defined, quantile, like(e, quantile, complex(math.NaN(), 0)))
	}, levels, count))
	return c.Result(dst)
}

func isNumber(e *driver.Expr, x, _, _ driver.Value) driver.Value {
	return e.Apply(driver.Sub, e.Int(1), e.Apply(driver.IsNaN, x))
}

// splitPosition returns the Int32 whole part of a Float64 position, and its fraction. One that
// misses a whole number only by rounding, as 0.07·100 does, counts as that number.
func splitPosition(e *driver.Expr, position driver.Value) (whole, fraction driver.Value) {
	slack := e.Apply(driver.Mul, position, like(e, position, 0x1p-51))
	whole = e.Convert(driver.Int32, e.Apply(driver.Add, position, slack))
	fraction = e.Apply(driver.Sub, position, e.Convert(driver.Float64, whole))
	return whole, e.Apply(driver.Select, e.Apply(driver.Less, slack, fraction), fraction, like(e, fraction, 0))
}

// interpolate returns the value that lies a Float64 fraction of the way from a to b.
func interpolate(e *driver.Expr, a, b, fraction driver.Value) driver.Value {
	t := typeOf(e, a)
	ofB, ofA := e.Convert(t, fraction), e.Convert(t, e.Apply(driver.Sub, like(e, fraction, 1), fraction))
	// A step from the nearer end stays between the two, and is exact if they are equal.
	gap := e.Apply(driver.Sub, b, a)
	stepped := e.Apply(driver.Select, e.Apply(driver.Less, ofB, ofA),
		e.Apply(driver.Add, a, e.Apply(driver.Mul, gap, ofB)), e.Apply(driver.Sub, b, e.Apply(driver.Mul, gap, ofA)))
	// Where the gap overflows, or an end is infinite, the weighted sum is right. No weight may round to 0.
	weighted := e.Apply(driver.Add, e.Apply(driver.Mul, a, ofA), e.Apply(driver.Mul, b, e.Apply(driver.Maximum, ofB, like(e, ofB, 0x1p-100))))
	between := e.Apply(driver.Select, e.Apply(driver.IsFinite, gap), stepped, weighted)
	return e.Apply(driver.Select, nonzero(e, fraction, 0, 0), between, a)
}
