package core

import (
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// A back end spends a workgroup, or the set-up of a loop, on each member, which is far
// more than the arithmetic of a small one. The functions here rewrite the operands of a
// primitive so that the same work is done on one long matrix, or on a few.

const (
	// maxMerged is the most elements of a member that gains by merging.
	maxMerged = 1024
	// maxExchanged is the most for which it pays to pass over memory once for each row.
	maxExchanged = 64
)

// operands are those of one primitive. They have one count of rows, and the first is
// the destination.
type operands []*driver.Operand

// withInputs returns dst and the inputs of e, or nil if e depends on where an element
// lies, or an operand is not a general matrix.
func withInputs(dst *driver.Operand, e *driver.Expr) operands {
	all := operands{dst}
	for i := range e.Inputs {
		all = append(all, &e.Inputs[i])
	}
	positional := func(in driver.Instr) bool { return in.Op == driver.Row || in.Op == driver.Col || in.Op == driver.Take }
	if slices.ContainsFunc(e.Code, positional) || !all.every(func(o *driver.Operand) bool { return o.Storage == nil }) {
		return nil
	}
	return all
}

// smallMembers reports whether o is a batch that gains by merging.
func smallMembers(o *driver.Operand) bool {
	return o.Batch > 1 && o.Rows*o.Cols > 0 && o.Rows*o.Cols <= maxMerged
}

// rowsEvenlyApart reports whether one stride leads through the rows of all members.
func rowsEvenlyApart(o *driver.Operand) bool {
	return o.Rows == 1 || o.BatchStride == o.Rows*o.RowStride
}

// elementsEvenlyApart reports whether one stride leads through a member in row-major order.
func elementsEvenlyApart(o *driver.Operand) bool {
	return o.Rows == 1 || o.Cols == 1 || o.RowStride == o.Cols*o.ColStride
}

func (all operands) every(test func(*driver.Operand) bool) bool {
	return !slices.ContainsFunc(all, func(o *driver.Operand) bool { return !test(o) })
}

func (all operands) transpose() {
	for _, o := range all {
		*o = o.T()
	}
}

// joinRows makes each member one row, and reports whether the strides allowed it.
func (all operands) joinRows() bool {
	if !all.every(elementsEvenlyApart) {
		return false
	}
	for _, o := range all {
		if o.Cols == 1 {
			o.ColStride = o.RowStride
		}
		o.Rows, o.Cols = 1, o.Rows*o.Cols
	}
	return true
}

// stack puts the members on top of each other, and reports whether the strides allowed it.
func (all operands) stack() bool {
	if !all.every(rowsEvenlyApart) {
		return false
	}
	count := all[0].Members()
	for _, o := range all {
		if o.Rows == 1 {
			o.RowStride = o.BatchStride
		}
		o.Rows, o.Batch, o.BatchStride = count*o.Rows, 0, 0
	}
	return true
}

// lengthen is for a primitive that treats each row by itself. It stacks the members, or
// else has member i consist of row i of all of them.
func (all operands) lengthen(memberElements int) {
	count := all[0].Members()
	if all.stack() || memberElements > maxExchanged || count <= all[0].Rows {
		return
	}
	for _, o := range all {
		rows, rowStride := o.Rows, o.RowStride
		o.Rows, o.RowStride = count, o.BatchStride
		*o = o.Batched(rows, rowStride)
	}
}

// RunMerged is Run for a primitive that may have many small members. It leaves op as it was.
func (c *Call) RunMerged(op driver.Op) {
	switch op := op.(type) {
	case *driver.Map:
		if smallMembers(&op.Dst) {
			merged := *op
			merged.Expr.Inputs = slices.Clone(op.Expr.Inputs)
			mergeMap(&merged)
			c.Run(&merged)
			return
		}
	case *driver.Reduce:
		if values := driver.Dense(nil, op.Dst.Type, op.Rows, op.Cols).Batched(op.Dst.Members(), 0); smallMembers(&values) && c.OK() {
			merged := *op
			merged.Expr.Inputs = slices.Clone(op.Expr.Inputs)
			scratch := c.mergeReduce(&merged, values)
			c.Run(&merged)
			c.Release(scratch)
			return
		}
	case *driver.Sort:
		if smallMembers(&op.Dst) {
			merged := *op
			operands{&merged.Dst, &merged.Src}.lengthen(op.Src.Rows * op.Src.Cols)
			c.Run(&merged)
			return
		}
	}
	c.Run(op)
}

func mergeMap(op *driver.Map) {
	all := withInputs(&op.Dst, &op.Expr)
	if all == nil {
		return
	}
	if !all.joinRows() && !all.every(rowsEvenlyApart) && op.Dst.Cols < op.Dst.Rows {
		all.transpose() // for fewer passes
	}
	all.lengthen(op.Dst.Rows * op.Dst.Cols)
}

// mergeReduce takes the shape and count of the values that op combines. It returns any scratch that op now reads.
func (c *Call) mergeReduce(op *driver.Reduce, values driver.Operand) (scratch driver.Operand) {
	all := withInputs(&op.Dst, &op.Expr)
	if all == nil {
		return scratch
	}
	values.RowStride, values.ColStride, values.BatchStride = 0, 0, 0 // which allow any merging
	all = append(all, &values)
	if op.Axis == driver.PerColumn {
		all.transpose()
	} else if op.Axis == driver.All && !all.joinRows() {
		// A row-major copy, if it fits, costs less than starting on each member would.
		if int64(elementCount(&values))*int64(op.Expr.Type().Size()) > int64(c.dev.info.Limits.MaxBuffer) {
			return scratch
		}
		scratch = c.scratchFor(&values, op.Expr.Type(), values.Rows, values.Cols)
		c.RunMerged(&driver.Map{Dst: scratch, Expr: op.Expr})
		op.Expr = driver.Expr{}
		op.Expr.Load(scratch)
		c.mergeReduce(op, values)
		return scratch
	}
	all.lengthen(values.Rows * values.Cols)
	op.Axis, op.Rows, op.Cols = driver.PerRow, values.Rows, values.Cols
	return scratch
}

func mergeScan(op *driver.Scan) {
	all := operands{&op.Dst, &op.Src}
	if op.Axis == driver.PerColumn {
		all.transpose()
	} else if op.Axis == driver.All && !all.joinRows() {
		return
	}
	op.Axis = driver.PerRow
	all.lengthen(op.Src.Rows * op.Src.Cols)
}

// mergeGemm makes one product of those that share a factor, if the strides allow it.
func mergeGemm(op *driver.Gemm) {
	switch left, right := (operands{&op.C, &op.A}), (operands{&op.C, &op.B}); {
	case op.C.Rows == 0 || op.C.Cols == 0 || op.A.BatchStride == 0 && op.B.BatchStride == 0:
	case op.B.BatchStride == 0:
		left.stack()
	case op.A.BatchStride == 0:
		right.transpose()
		right.stack()
		right.transpose()
	}
}
