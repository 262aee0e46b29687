package core

import "github.com/tilemat/tilemat/internal/driver"

// A batch is a handle whose node has several members, as a driver.Operand has. An
// operand cannot tell a batch of one from a plain matrix, and cannot have no members,
// so the handle says both. The node of an empty batch gives only a shape: its
// elements must never be touched.
//
// Input, Output, Overwrite and pin refuse a batch, so that no operation can quietly use
// only its first member. The operations of this package opt in with pinBatch,
// inputBatch and outputBatch. Those have the call remember the count: its results are
// then batches, and if the count is 0 it runs nothing. Other packages opt in with
// InputBatch, ScratchBatch and BatchMatrix, which remember nothing.

// IsBatch reports whether m is a batch, of any count.
func (m *Matrix) IsBatch() bool { return m != nil && m.node != nil && m.batched }

// Count returns the count of members, which is 1 unless m is a batch.
func (m *Matrix) Count() int {
	switch {
	case !m.IsBatch():
		return 1
	case m.empty:
		return 0
	}
	return m.node.view.Members()
}

// RefuseBatch fails the call if m is a batch. The advice says what to do instead.
func (c *Call) RefuseBatch(m *Matrix, advice string) {
	if m.IsBatch() {
		c.Failf(ErrShape, "cannot take a batch (%d of %s): %s", m.Count(), ShapeOf(m.node.view), advice)
	}
}

// pinBatch is pin for a plain matrix or a batch.
func (c *Call) pinBatch(m *Matrix) *node {
	n := c.hold(m)
	if c.err == nil && m.batched {
		c.meet(m.Count())
	}
	return n
}

// meet notes that the call has taken a batch, and checks it against what it took before.
func (c *Call) meet(count int) {
	switch {
	case c.plainTarget:
		c.Failf(ErrShape, "a batch of %d does not fit a target that is not a batch: store one Member, or make the target Batched", count)
	case c.batched && c.batchCount != count:
		c.Failf(ErrShape, "batches of %d and %d members do not match", c.batchCount, count)
	}
	c.batched, c.batchCount = true, count
}

// inputBatch is Input for a plain matrix or a batch.
func (c *Call) inputBatch(m *Matrix) driver.Operand { return c.materialize(c.pinBatch(m)) }

// outputBatch is Output, or Overwrite, for a plain matrix or a batch. It comes before
// the call takes its sources.
func (c *Call) outputBatch(m *Matrix, overwrite bool) driver.Operand {
	o := c.target(m, c.pinBatch(m), overwrite)
	c.plainTarget = !c.batched
	return o
}

// members returns the count of members in the call's results.
func (c *Call) members() int {
	if c.batched {
		return c.batchCount
	}
	return 1
}

// noMembers reports that the call has taken an empty batch.
func (c *Call) noMembers() bool { return c.batched && c.batchCount == 0 }

// spread gives n, a new formula, the count of the call's results.
func (c *Call) spread(n *node) *node {
	n.view = n.view.Batched(max(c.members(), 1), 0)
	return n
}

// scratchFor returns scratch with as many members as o.
func (c *Call) scratchFor(o *driver.Operand, t driver.DType, rows, cols int) driver.Operand {
	if c.noMembers() {
		return c.ScratchBatch(t, 0, rows, cols)
	}
	return c.ScratchBatch(t, o.Members(), rows, cols)
}

// memberRange returns count members of o, from first on. For a count of 0 it returns one.
func memberRange(o driver.Operand, first, count int) driver.Operand {
	return o.Member(first).Batched(max(count, 1), o.BatchStride)
}

// InputBatch is Input for a plain matrix or a batch. If m.Count() is 0, the operand
// has only a shape and a type, and nothing may be run on it.
func (c *Call) InputBatch(m *Matrix) driver.Operand {
	n := c.hold(m)
	if m.Count() == 0 && !n.stored() {
		return c.ScratchBatch(n.view.Type, 0, n.view.Rows, n.view.Cols)
	}
	return c.materialize(n)
}

// BatchMatrix is Matrix for a batch. The operand has count members, or one that all share.
func (c *Call) BatchMatrix(o driver.Operand, count int) *Matrix {
	m := c.Matrix(o.Batched(max(count, 1), o.BatchStride))
	m.batched, m.empty = true, count == 0
	return m
}

// checkBatchShape fails the call unless a batch can have the count and shape.
func (c *Call) checkBatchShape(count, rows, cols int) bool {
	switch {
	case !c.checkShape(rows, cols) || count == 1:
	case count < 0:
		c.Failf(ErrShape, "the count %d is negative", count)
	case count > driver.MaxElements || int64(count)*int64(rows*cols) > driver.MaxElements:
		c.Failf(driver.ErrTooLarge, "%s is too large: a batch holds at most %d elements", describe(count, "", rows, cols), driver.MaxElements)
	}
	return c.err == nil
}

// describe names a matrix or a batch in a message: "a 2×3 float32 matrix". The kind is
// empty, or ends in a space.
func describe(count int, kind string, rows, cols int) string {
	if count == 1 {
		return driver.Sprintf("a %d×%d %smatrix", rows, cols, kind)
	}
	return driver.Sprintf("a batch of %d %d×%d %smatrices", count, rows, cols, kind)
}
