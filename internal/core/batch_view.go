package core

// The steps of a window to the next row, column and member of its source.
var (
	nextRow    = place{1, 0, 0}
	nextCol    = place{0, 1, 0}
	nextMember = place{0, 0, 1}
)

// regroup ends the call with a window on n that has count members, next apart.
func (c *Call) regroup(m *Matrix, n *node, w window, count int, next place, batched bool) *Matrix {
	c.checkBatchShape(count, w.rows, w.cols)
	c.batched, c.batchCount = batched, count
	w.count, w.next = max(count, 1), next
	if count == 0 { // the corner may lie outside the buffer
		w.corner = place{}
	}
	return c.viewOf(m, n, w)
}

// Batched views a matrix of count·r rows as count members of r rows.
func (m *Matrix) Batched(count int) *Matrix {
	c := m.Begin("Batched")
	c.RefuseBatch(m, "take Stacked first")
	rows := m.Rows() / max(count, 1)
	if count >= 0 && rows*count != m.Rows() {
		c.Failf(ErrShape, "the rows of a %s matrix do not divide into %d members", ShapeOf(m.Layout()), count)
	}
	return c.regroup(m, c.pin(m), block(0, 0, rows, m.Cols()), count, place{rows, 0, 0}, true)
}

// RowsAsMembers views each row of m, in row-major order, as a rows×cols member.
func (m *Matrix) RowsAsMembers(rows, cols int) *Matrix {
	c := m.Begin("RowsAsMembers")
	c.RefuseBatch(m, "take Stacked first")
	if c.checkShape(rows, cols) && rows*cols != m.Cols() {
		c.Failf(ErrShape, "a row of a %s matrix cannot become %d×%d", ShapeOf(m.Layout()), rows, cols)
	}
	return c.regroup(m, c.pin(m), window{rows: rows, cols: cols, down: place{0, cols, 0}, across: nextCol}, m.Rows(), nextRow, true)
}

// Member returns member i, as a plain matrix.
func (m *Matrix) Member(i int) *Matrix {
	c := m.Begin("Member")
	if i < 0 || i >= m.Count() {
		c.Failf(ErrIndex, "member %d is out of range [0, %d)", i, m.Count())
	}
	return c.selectMembers(m, i, 1, false)
}

// Members returns the batch of the members from start up to, but not including, end.
func (m *Matrix) Members(start, end int) *Matrix {
	c := m.Begin("Members")
	if start < 0 || start > end || end > m.Count() {
		c.Failf(ErrIndex, "[%d, %d) is not a range of %d members", start, end, m.Count())
	}
	return c.selectMembers(m, start, end-start, true)
}

func (c *Call) selectMembers(m *Matrix, first, count int, batched bool) *Matrix {
	w := block(0, 0, m.Rows(), m.Cols())
	w.corner = place{0, 0, first}
	return c.regroup(m, c.hold(m), w, count, nextMember, batched)
}

// Stacked returns the members as one plain matrix, each below the last.
func (m *Matrix) Stacked() *Matrix {
	o := m.Layout()
	w := block(0, 0, m.Count()*o.Rows, o.Cols)
	if o.Rows == 1 {
		w.down = nextMember
	}
	return m.Begin("Stacked").flatten(m, w, o.Members() == 1 || rowsEvenlyApart(&o))
}

// AsRows returns the plain matrix whose row i is member i, in row-major order.
func (m *Matrix) AsRows() *Matrix {
	o := m.Layout()
	w := window{rows: m.Count(), cols: o.Rows * o.Cols, down: nextMember, across: nextCol}
	if o.Cols == 1 {
		w.across = nextRow
	}
	return m.Begin("AsRows").flatten(m, w, elementsEvenlyApart(&o))
}

// flatten ends the call with a plain matrix: a window on m that runs on from one member
// or row into the next. If m's strides do not allow that, the window is on a row-major
// copy that is made at each use. So it follows m as a view does, and refuses writes.
func (c *Call) flatten(m *Matrix, w window, stridesAllow bool) *Matrix {
	n := c.hold(m)
	c.checkShape(w.rows, w.cols)
	w.count = 1
	switch {
	case n.stored() && (stridesAllow || w.rows*w.cols == 0):
		return c.viewOf(m, n, w)
	case w.rows*w.cols == 0: // nothing may be computed from an empty batch
		return c.handle(constantNode(n.view.Type, w.rows, w.cols, 0), m.IsLinked())
	case !n.stored() && n.window != nil: // which would be computed as a view of its own source
		n = n.derive(n.view.Type, unchanged)
	}
	return c.handle(w.over(n), m.IsLinked())
}
