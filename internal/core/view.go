package core

import "github.com/tilemat/tilemat/internal/driver"

// A window shows, at (i, j), the element of its source that lies i steps down
// and j steps across from the corner.
type window struct {
	rows, cols           int
	corner, down, across place
	conj                 bool
	// count is 0 for a window on each member. Any other window has so many members
	// of its own, whose corners lie next apart.
	count int
	next  place
}

// A place is a row, a column and a member, or a step in each.
type place [3]int

func block(i, j, rows, cols int) window {
	return window{rows: rows, cols: cols, corner: place{i, j}, down: nextRow, across: nextCol}
}

// of returns the window's view of o.
func (w *window) of(o driver.Operand) driver.Operand {
	distance := func(step *place) int { return step[0]*o.RowStride + step[1]*o.ColStride + step[2]*o.BatchStride }
	if w.rows > 0 && w.cols > 0 { // an empty view's corner may lie outside the buffer
		o.Offset += distance(&w.corner)
	}
	next := distance(&w.next)
	o.RowStride, o.ColStride = distance(&w.down), distance(&w.across)
	if w.count > 0 {
		o = o.Batched(w.count, next)
	}
	o.Rows, o.Cols = w.rows, w.cols
	o.Conj = o.Conj != (w.conj && o.Type.IsComplex())
	return o
}

// onto returns the window's view of n, broadcast to rows×cols. It moves down to
// the leaves of a small expression, which so stays fused. A large one is left
// whole, since views of views could otherwise double it at every step.
func (w *window) onto(n *node, rows, cols int) *node {
	if n.stored() {
		return &node{view: w.of(n.view.Broadcast(rows, cols)), store: n.store}
	}
	if n.size >= maxNodeSize {
		return w.over(n)
	}
	var args []*node
	for _, a := range n.arguments() {
		args = append(args, w.onto(a, rows, cols))
	}
	return w.derive(n, n.formula, args...)
}

// over returns the window's view of a row-major copy of n, which is made at each use.
func (w *window) over(n *node) *node {
	whole := w.derive(n, nil, n)
	whole.window, whole.size = new(*w), maxNodeSize
	return whole
}

// derive returns f of args, with the shape and count that the window gives to n.
func (w *window) derive(n *node, f formula, args ...*node) *node {
	shown := formulaNode(n.view.Type, w.rows, w.cols, f, args...)
	shown.view.Batch = n.view.Batch
	if w.count > 0 {
		shown.view = shown.view.Batched(w.count, 0)
	}
	return shown
}

// view ends the call with a window on m.
func (c *Call) view(m *Matrix, w window) *Matrix { return c.viewOf(m, c.pinBatch(m), w) }

// viewOf is view for a matrix that the call has taken, as n.
func (c *Call) viewOf(m *Matrix, n *node, w window) *Matrix {
	if !c.OK() {
		return c.handle(n, false)
	}
	conj := w.conj && !n.stored() && n.view.Type.IsComplex()
	w.conj = w.conj && n.stored()
	n = w.onto(n, n.view.Rows, n.view.Cols)
	if conj {
		n = n.derive(n.view.Type, opcode(driver.Conj))
	}
	return c.handle(n, m.linked)
}

func (m *Matrix) transpose(name string, conj bool) *Matrix {
	rows, cols := m.Shape()
	return m.Begin(name).view(m, window{rows: cols, cols: rows, down: nextCol, across: nextRow, conj: conj})
}

// T returns the transpose.
func (m *Matrix) T() *Matrix { return m.transpose("T", false) }

// H returns the conjugate transpose.
func (m *Matrix) H() *Matrix { return m.transpose("H", true) }

// Block returns the rows×cols view whose first element is (i, j).
func (m *Matrix) Block(i, j, rows, cols int) *Matrix {
	c := m.Begin("Block")
	if i < 0 || j < 0 || rows < 0 || cols < 0 || rows > m.Rows()-i || cols > m.Cols()-j {
		c.failOutside(m, driver.Sprintf("the %d×%d block at (%d, %d)", rows, cols, i, j))
	}
	return c.view(m, block(i, j, rows, cols))
}

// failOutside fails the call because a part of m, in the caller's terms, is not there.
func (c *Call) failOutside(m *Matrix, part string) {
	c.Failf(ErrIndex, "%s is out of range in a %s matrix", part, ShapeOf(m.Layout()))
}

// Row returns row i.
func (m *Matrix) Row(i int) *Matrix {
	c := m.Begin("Row")
	if i < 0 || i >= m.Rows() {
		c.failOutside(m, driver.Sprintf("row %d", i))
	}
	return c.view(m, block(i, 0, 1, m.Cols()))
}

// Col returns column j.
func (m *Matrix) Col(j int) *Matrix {
	c := m.Begin("Col")
	if j < 0 || j >= m.Cols() {
		c.failOutside(m, driver.Sprintf("column %d", j))
	}
	return c.view(m, block(0, j, m.Rows(), 1))
}

// RowRange returns the rows from start up to, but not including, end.
func (m *Matrix) RowRange(start, end int) *Matrix {
	c := m.Begin("RowRange")
	c.checkRange(m, start, end, m.Rows())
	return c.view(m, block(start, 0, end-start, m.Cols()))
}

// ColRange returns the columns from start up to, but not including, end.
func (m *Matrix) ColRange(start, end int) *Matrix {
	c := m.Begin("ColRange")
	c.checkRange(m, start, end, m.Cols())
	return c.view(m, block(0, start, m.Rows(), end-start))
}

func (c *Call) checkRange(m *Matrix, start, end, length int) {
	if start < 0 || end < 0 || end > length {
		c.failOutside(m, driver.Sprintf("[%d, %d)", start, end))
	} else if start > end {
		c.Failf(ErrIndex, "the range [%d, %d) ends before it starts", start, end)
	}
}

func diagonal(rows, cols int) window {
	return window{rows: min(rows, cols), cols: 1, down: place{1, 1}, across: nextCol}
}

// Diagonal returns the main diagonal, as a column.
func (m *Matrix) Diagonal() *Matrix { return m.Begin("Diagonal").view(m, diagonal(m.Shape())) }

// Step returns every rowStep-th row and colStep-th column; a negative step starts at the end.
func (m *Matrix) Step(rowStep, colStep int) *Matrix {
	c := m.Begin("Step")
	var w window
	if rowStep == 0 || colStep == 0 {
		c.Failf(ErrArgument, "a step is 0")
	} else {
		w.rows, w.corner[0], w.down[0] = stepped(m.Rows(), rowStep)
		w.cols, w.corner[1], w.across[1] = stepped(m.Cols(), colStep)
	}
	return c.view(m, w)
}

// stepped returns how many of n places a step visits, the first, and a step
// that visits the same and cannot overflow.
func stepped(n, step int) (count, first, bounded int) {
	if n == 0 {
		return 0, 0, 1
	}
	step = min(max(step, -n), n)
	if step < 0 {
		return (n-1)/-step + 1, n - 1, step
	}
	return (n-1)/step + 1, 0, step
}

// BroadcastTo returns the view that repeats a single row or column up to rows×cols.
func (m *Matrix) BroadcastTo(rows, cols int) *Matrix {
	c := m.Begin("BroadcastTo")
	c.checkBatchShape(m.Count(), rows, cols)
	c.checkBroadcast(m.Layout(), rows, cols)
	w := block(0, 0, rows, cols)
	if m.Rows() != rows {
		w.down[0] = 0
	}
	if m.Cols() != cols {
		w.across[1] = 0
	}
	return c.view(m, w)
}

func (c *Call) checkBroadcast(o driver.Operand, rows, cols int) {
	if o.Rows != rows && o.Rows != 1 || o.Cols != cols && o.Cols != 1 {
		c.Failf(ErrShape, "%s does not broadcast to %d×%d", ShapeOf(o), rows, cols)
	}
}

// AsStrided returns the view whose element (i, j) is number
// offset + i·rowStride + j·colStride of m, which is a vector or is contiguous.
func (m *Matrix) AsStrided(offset, rows, cols, rowStride, colStride int) *Matrix {
	c := m.Begin("AsStrided")
	n := c.pinBatch(m)
	o := n.view
	c.checkBatchShape(m.Count(), rows, cols)
	unit := 1
	switch {
	case !n.stored():
		c.Failf(ErrArgument, "a link has no layout: take a Copy first")
	case o.Contiguous() || o.Rows == 0 || o.Cols == 0:
	case o.Rows == 1:
		unit = o.ColStride
	case o.Cols == 1:
		unit = o.RowStride
	default:
		c.Failf(ErrArgument, "the %s view is not contiguous: take a Copy first", ShapeOf(o))
	}
	length := o.Rows * o.Cols
	if rows == 0 || cols == 0 {
		offset, rowStride, colStride = 0, cols, 1
	} else {
		// In floating point, a wild stride cannot wrap around into range.
		down, across := float64(rows-1)*float64(rowStride), float64(cols-1)*float64(colStride)
		if float64(offset)+min(down, 0)+min(across, 0) < 0 || float64(offset)+max(down, 0)+max(across, 0) >= float64(length) {
			c.Failf(ErrIndex, "a %d×%d view at %d with strides %d and %d is out of range in %d elements",
				rows, cols, offset, rowStride, colStride, length)
		}
		// A stride that is never taken may be any, but must suit a kernel's 32 bits.
		rowStride, colStride = min(max(rowStride, -length), length), min(max(colStride, -length), length)
	}
	o.Offset += offset * unit
	o.Rows, o.Cols, o.RowStride, o.ColStride = rows, cols, rowStride*unit, colStride*unit
	return c.handle(&node{view: o, store: n.store}, m.IsLinked())
}

// Link returns a handle on m whose element-wise operations are lazy.
func (m *Matrix) Link() *Matrix {
	c := m.Begin("Link")
	return c.handle(c.pinBatch(m), true)
}
