package core

import (
	"context"

	"github.com/tilemat/tilemat/internal/driver"
)

// The operations here wait, as the shape of the result depends on the data.

// unevenAdvice says why such an operation refuses a batch.
const unevenAdvice = "its members' results could differ in length, so pass one Member at a time, or all of them Stacked"

// withError returns m, or else the error that it carries.
func withError(m *Matrix) (*Matrix, error) { return m, m.Err() }

// positions waits for the count of ones in an Int32 mask, and returns the column of their row-major positions.
func (c *Call) positions(ctx context.Context, mask *node) driver.Operand {
	flags := c.asLines(c.evaluate(mask), driver.All)
	totals := c.Scratch(driver.Int32, 1, flags.Cols)
	c.Run(&driver.Scan{Dst: totals, Src: flags, Axis: driver.PerRow})
	c.Release(flags)
	count, some := make([]int32, 1), min(totals.Cols, 1)
	c.Read(ctx, totals.Block(0, totals.Cols-some, 1, some), Bytes(count[:some]))
	// One number k, from 0, comes after all the places whose running total is at most k.
	numbers := c.evaluate(formulaNode(driver.Int32, int(count[0]), 1, func(e *driver.Expr, _, _, _ driver.Value) driver.Value {
		return e.Apply(driver.Row)
	}))
	places := c.Scratch(driver.Int32, numbers.Rows, 1)
	c.Run(&driver.Search{Dst: places, Sorted: totals, Values: numbers, Right: true})
	return places
}

// Nonzero waits for the Int32 column of the row-major positions where m is not 0.
func (m *Matrix) Nonzero(ctx context.Context) (*Matrix, error) {
	c := m.Begin("Nonzero")
	c.RefuseBatch(m, unevenAdvice)
	return withError(c.Result(c.positions(ctx, c.hold(m).derive(driver.Int32, nonzero))))
}

// FilterRows waits for the rows of m where a vector of any type is not 0.
func (m *Matrix) FilterRows(ctx context.Context, mask *Matrix) (*Matrix, error) {
	c := m.Begin("FilterRows")
	c.RefuseBatch(mask, unevenAdvice)
	keep := c.hold(mask)
	if length(keep, driver.All) != m.Rows() || mask.Rows() > 1 && mask.Cols() > 1 {
		c.Failf(ErrShape, "the mask must be a row or a column of %d elements, one for each row, not %s", m.Rows(), ShapeOf(keep.view))
	}
	// The rows are those of the moment of the call, though a write may be queued during the wait.
	src := c.InputBatch(m)
	if c.OK() && m.Count() > 0 && c.dev.info.Kind != driver.CPU && c.scratchIndex(src.Buf) < 0 {
		src = c.Clone(src)
	}
	rows := c.positions(ctx, keep.derive(driver.Int32, nonzero))
	if m.IsBatch() { // only now, as the mask is not one
		c.meet(m.Count())
	}
	return withError(c.gather(src, rows))
}
