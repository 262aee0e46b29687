package core

import "github.com/tilemat/tilemat/internal/driver"

// Cov returns the covariances of m's columns.
func (m *Matrix) Cov() *Matrix {
	c := m.Begin("Cov")
	c.require(driver.FloatTypes, m.Type())
	sums := c.deviationProducts(c.inputBatch(m), nil)
	freedom := constantNode(sums.Type, 1, 1, complex(float64(max(m.Rows()-1, 0)), 0))
	return c.Result(c.evaluate(viewNode(sums).derive(m.Type(), opcode(driver.Div), freedom)))
}

// Corr returns the correlation coefficients of m's columns.
func (m *Matrix) Corr() *Matrix {
	c := m.Begin("Corr")
	c.require(driver.FloatTypes, m.Type())
	x, part := c.inputBatch(m), m.Type().Real().Compute()
	// Each column is brought near 1 by a power of two, so that nothing overflows or underflows.
	var scales *node
	if x.Rows > 0 {
		scales = viewNode(c.evaluate(converted(c.normalizers(viewNode(x), driver.PerColumn), x.Type.Compute())))
	}
	sums := c.deviationProducts(x, scales)
	return c.generate(x.Type, x.Cols, x.Cols, func(e *driver.Expr, i, j driver.Value) driver.Value {
		sum := e.Load(sums)
		bound := e.Apply(driver.Sqrt, e.Convert(part, e.Apply(driver.Mul, e.Take(sums, i, i), e.Take(sums, j, j))))
		// Rounding may take a sum past its bound. Dividing by the greater keeps the quotient within 1.
		r := e.Apply(driver.Div, sum, e.Convert(sums.Type, e.Apply(driver.Maximum, bound, e.Apply(driver.Abs, sum))))
		isOne := e.Apply(driver.Mul, e.Apply(driver.Equal, i, j), e.Apply(driver.IsFinite, r))
		return e.Apply(driver.Select, isOne, like(e, r, 1), r)
	})
}

// deviationProducts returns Σ dᵢ·conj(dⱼ) for each two columns, in the Compute type, where d
// is x less its means. If there are scales, x is multiplied by them first. One triangle
// is computed and the other mirrors it, so the result is exactly Hermitian.
func (c *Call) deviationProducts(x driver.Operand, scales *node) driver.Operand {
	if x.RowStride == 0 { // A shader compiler could see that the rows are one, and take NaN − NaN for 0.
		x = c.Clone(x)
	}
	t, first := x.Type.Compute(), x
	first.RowStride = 0
	values, origin := viewNode(x), viewNode(first)
	if scales != nil {
		values, origin = values.derive(t, opcode(driver.Mul), scales), origin.derive(t, opcode(driver.Mul), scales)
	}
	// Taking off the first row leaves means that are small, and so accurate, however far
	// the data are from 0. It also makes a constant column exactly 0.
	d := c.evaluate(c.sample(values.derive(t, opcode(driver.Sub), origin), driver.PerColumn, ReduceOptions{}).deviations())
	sums := c.scratchFor(&d, t, x.Cols, x.Cols)
	sums.Storage = &driver.Storage{Hi: driver.Unbounded, Mirror: driver.Hermitian}
	c.Run(&driver.Gemm{C: sums, A: d.T(), B: d.T().H(), Alpha: 1})
	return sums
}
