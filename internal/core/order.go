package core

import (
	"context"

	"github.com/tilemat/tilemat/internal/driver"
)

// SortOptions are the choices in sorting.
type SortOptions struct{ Descending bool }

// TopKOptions are the choices in TopK.
type TopKOptions struct{ Smallest bool }

// SearchOptions are the choices in SearchSorted.
type SearchOptions struct{ Right bool }

// asLines returns o with a row for each line along an axis. For All, that may take a copy.
func (c *Call) asLines(o driver.Operand, axis driver.Axis) driver.Operand {
	switch axis {
	case driver.PerRow:
	case driver.PerColumn:
		o = o.T()
	case driver.All:
		if !elementsEvenlyApart(&o) {
			o = c.Clone(o)
		}
		operands{&o}.joinRows()
	default:
		c.failAxis(axis)
	}
	return o
}

// orderedLines is asLines for a matrix whose elements have an order.
func (c *Call) orderedLines(m *Matrix, axis driver.Axis) driver.Operand {
	c.require(driver.OrderedTypes, m.Type())
	return c.asLines(c.inputBatch(m), axis)
}

// perLine returns scratch with so many elements for each line of m. For All it is a row, unless m is a column.
func (c *Call) perLine(m *Matrix, axis driver.Axis, t driver.DType, count int) driver.Operand {
	rows, cols := 1, count
	if axis == driver.PerRow {
		rows = m.Rows()
	} else if axis == driver.PerColumn || m.Cols() == 1 && m.Rows() != 1 {
		rows, cols = count, m.Cols()
	}
	return c.ScratchBatch(t, c.members(), rows, cols)
}

// sorted returns the rows of lines in ascending order, in scratch.
func (c *Call) sorted(lines driver.Operand) driver.Operand {
	dst := c.ScratchBatch(lines.Type, c.members(), lines.Rows, lines.Cols)
	c.RunMerged(&driver.Sort{Dst: dst, Src: lines})
	return dst
}

func (m *Matrix) sort(name string, axis driver.Axis, opts SortOptions, indices bool) *Matrix {
	c := m.Begin(name)
	src, t := c.orderedLines(m, axis), m.Type()
	if indices {
		t = driver.Int32
	}
	dst := c.ScratchBatch(t, c.members(), m.Rows(), m.Cols())
	c.RunMerged(&driver.Sort{Dst: c.asLines(dst, axis), Src: src, Descending: opts.Descending, Indices: indices})
	return c.Result(dst)
}

// Sort returns m with each line along an axis in order.
func (m *Matrix) Sort(axis driver.Axis, opts SortOptions) *Matrix {
	return m.sort("Sort", axis, opts, false)
}

// ArgSort returns the Int32 indices of the elements that Sort puts at each place.
func (m *Matrix) ArgSort(axis driver.Axis, opts SortOptions) *Matrix {
	return m.sort("ArgSort", axis, opts, true)
}

// TopK returns the k greatest elements of each line along an axis, and their Int32 indices.
func (m *Matrix) TopK(k int, axis driver.Axis, opts TopKOptions) (values, indices *Matrix) {
	c := m.Begin("TopK")
	src := c.orderedLines(m, axis)
	if k < 0 || k > src.Cols {
		c.Failf(ErrArgument, "k is %d, and must be from 0 to %d, the count of elements to choose from", k, src.Cols)
	}
	places, best := c.perLine(m, axis, driver.Int32, k), c.perLine(m, axis, m.Type(), k)
	placeLines := c.asLines(places, axis)
	c.RunMerged(&driver.Sort{Dst: placeLines, Src: src, Descending: !opts.Smallest, Indices: true})
	c.assign(c.asLines(best, axis), takenAlong(src, placeLines, driver.PerRow))
	return c.Matrix(best), c.Result(places)
}

// search returns, in scratch, how many elements of the row sorted come before each of values.
func (c *Call) search(sorted, values driver.Operand, right bool) driver.Operand {
	dst := c.ScratchBatch(driver.Int32, c.members(), values.Rows, values.Cols)
	c.Run(&driver.Search{Dst: dst, Sorted: sorted, Values: values, Right: right})
	return dst
}

// SearchSorted returns the Int32 places in the ascending vector m where values would keep it in order.
func (m *Matrix) SearchSorted(values *Matrix, opts SearchOptions) *Matrix {
	c := m.Begin("SearchSorted")
	if m.Rows() > 1 && m.Cols() > 1 {
		c.Failf(ErrShape, "the sorted matrix must be a row or a column, not %s: to search in each row, make it a batch with Batched", ShapeOf(m.Layout()))
	}
	sorted, sought := c.orderedLines(m, driver.All), c.inputBatch(values)
	c.SameType(sorted.Type, sought.Type)
	return c.Result(c.search(sorted, sought, opts.Right))
}

// Unique waits for the distinct elements of m, and returns them as an ascending column.
func (m *Matrix) Unique(ctx context.Context) (*Matrix, error) {
	c := m.Begin("Unique")
	c.RefuseBatch(m, unevenAdvice)
	sorted := c.sorted(c.orderedLines(m, driver.All))
	starts := viewNode(sorted).derive(driver.Int32, func(e *driver.Expr, x, _, _ driver.Value) driver.Value {
		col, zero := e.Apply(driver.Col), e.Int(0)
		previous := e.Take(sorted, zero, e.Apply(driver.Sub, col, e.Int(1)))
		differs := e.Apply(driver.Sub, e.Apply(driver.NotEqual, x, previous), bothNaN(e, x, previous))
		return e.Apply(driver.Select, col, differs, e.Int(1))
	})
	return withError(c.gather(sorted.T(), c.positions(ctx, starts)))
}
