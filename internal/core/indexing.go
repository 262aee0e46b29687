package core

import "github.com/tilemat/tilemat/internal/driver"

// indices returns the elements of m, which must be Int32.
func (c *Call) indices(m *Matrix) driver.Operand {
	index := c.inputBatch(m)
	if index.Type != driver.Int32 {
		c.Failf(ErrType, "indices must be int32, not %v", index.Type)
	}
	return index
}

// indexColumn returns a vector of indices as a column.
func (c *Call) indexColumn(m *Matrix) driver.Operand { return c.asColumn(c.indices(m), "indices") }

// takenAlong returns the elements of src that index names: for PerRow by their columns, and
// for PerColumn by their rows. The two broadcast in the other direction. An index that is out
// of range gives 0, so callers check them.
func takenAlong(src, index driver.Operand, axis driver.Axis) *node {
	rows, cols := index.Rows, index.Cols
	if axis == driver.PerRow && rows == 1 {
		rows = src.Rows
	} else if axis == driver.PerColumn && cols == 1 {
		cols = src.Cols
	}
	n := formulaNode(src.Type, rows, cols, func(e *driver.Expr, index, _, _ driver.Value) driver.Value {
		if axis == driver.PerRow {
			return e.Take(src.Broadcast(rows, src.Cols), e.Apply(driver.Row), index)
		}
		return e.Take(src.Broadcast(src.Rows, cols), index, e.Apply(driver.Col))
	}, viewNode(index))
	n.view.Batch = max(n.view.Batch, src.Batch)
	return n
}

// gather ends the call with the rows of src that a column of valid indices names.
func (c *Call) gather(src, index driver.Operand) *Matrix {
	return c.Result(c.evaluate(takenAlong(src, index, driver.PerColumn)))
}

// GatherRows returns the rows of m that a vector of Int32 indices names.
func (m *Matrix) GatherRows(indices *Matrix) *Matrix {
	c := m.Begin("GatherRows")
	src, index := c.inputBatch(m), c.indexColumn(indices)
	c.checkIndices(index, src.Rows)
	return c.gather(src, index)
}

// GatherCols returns the columns of m that a vector of Int32 indices names.
func (m *Matrix) GatherCols(indices *Matrix) *Matrix {
	c := m.Begin("GatherCols")
	src, index := c.inputBatch(m), c.indexColumn(indices)
	c.checkIndices(index, src.Cols)
	return c.Result(c.evaluate(takenAlong(src, index.T(), driver.PerRow)))
}

// TakeAlong returns the elements that Int32 indices name in each line along an axis.
func (m *Matrix) TakeAlong(indices *Matrix, axis driver.Axis) *Matrix {
	c := m.Begin("TakeAlong")
	src, index := c.inputBatch(m), c.indices(indices)
	if axis == driver.All { // which is one row that serves every row of indices
		src, axis = c.asLines(src, axis), driver.PerRow
	}
	lines, indexLines := c.asLines(src, axis), c.asLines(index, axis)
	if lines.Rows != indexLines.Rows && lines.Rows != 1 && indexLines.Rows != 1 {
		c.Failf(ErrShape, "%s indices do not line up with a %s matrix along that axis", ShapeOf(index), ShapeOf(src))
	}
	c.checkIndices(index, lines.Cols)
	return c.Result(c.evaluate(takenAlong(src, index, axis)))
}

// checkRows returns rows as Int32, failing the call unless each is a row of m.
func (c *Call) checkRows(m *Matrix, rows []int) []int32 {
	index := make([]int32, len(rows))
	for k, row := range rows {
		if row < 0 || row >= m.Rows() {
			c.Failf(ErrIndex, "index %d is out of range [0, %d)", row, m.Rows())
		}
		index[k] = int32(row)
	}
	return index
}

// TakeRows is GatherRows for indices on the host.
func (m *Matrix) TakeRows(rows []int) *Matrix {
	c := m.Begin("TakeRows")
	index := c.checkRows(m, rows)
	return c.gather(c.inputBatch(m), c.Upload(driver.Int32, len(index), 1, Bytes(index)))
}

// SetRows stores row k of src in row rows[k] of m. Of repeated indices, the last counts.
func (m *Matrix) SetRows(rows []int, src *Matrix) error {
	c := m.Begin("SetRows")
	dst, from := c.outputBatch(m, false), c.inputBatch(src)
	c.SameType(dst.Type, from.Type)
	if from.Rows != len(rows) || from.Cols != dst.Cols {
		c.Failf(ErrShape, "%d rows of a %s matrix cannot be set from %s", len(rows), ShapeOf(dst), ShapeOf(from))
	}
	index := c.checkRows(m, rows)
	seen := make(map[int]bool, len(rows))
	for k := len(rows) - 1; k >= 0; k-- {
		if seen[rows[k]] {
			index[k] = -1 // which Scatter passes over
		}
		seen[rows[k]] = true
	}
	c.Run(&driver.Scatter{Dst: dst, Src: c.CopyIfOverlapping(from, dst), Index: c.Upload(driver.Int32, len(index), 1, Bytes(index))})
	return c.End()
}

// ScatterRows returns m with row k of src in row indices[k]. Of repeated indices, the last counts.
func (m *Matrix) ScatterRows(indices, src *Matrix) *Matrix {
	return m.scatter("ScatterRows", indices, src, driver.KeepLast)
}

// ScatterAddRows returns m with row k of src added to row indices[k].
func (m *Matrix) ScatterAddRows(indices, src *Matrix) *Matrix {
	return m.scatter("ScatterAddRows", indices, src, driver.AddUp)
}

func (m *Matrix) scatter(name string, indices, src *Matrix, repeats driver.Repeats) *Matrix {
	c := m.Begin(name)
	base, index, from := c.pinBatch(m), c.indexColumn(indices), c.inputBatch(src)
	c.SameType(m.Type(), from.Type)
	c.checkBroadcast(from, index.Rows, m.Cols())
	c.checkIndices(index, m.Rows())
	dst := c.ScratchBatch(m.Type(), c.members(), m.Rows(), m.Cols())
	c.assign(dst, base)
	c.Run(&driver.Scatter{Dst: dst, Src: from.Broadcast(index.Rows, dst.Cols), Index: index, Repeats: repeats})
	return c.Result(dst)
}
