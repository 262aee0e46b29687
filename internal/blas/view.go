package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// VectorView returns the column of n elements of data that lie inc apart, from
// offset on. A negative inc takes the same elements backwards.
func VectorView(data *core.Matrix, n, offset, inc int) *core.Matrix {
	op := data.Begin("blas.Vector")
	checkRange(op, "n", n, 0)
	checkRange(op, "offset", offset, 0)
	if inc == 0 {
		op.Failf(core.ErrArgument, "inc is 0")
	}
	checkRange(op, "inc", inc, -driver.MaxElements)
	if err := endView(op, data, offset, n, abs(inc), 1); err != nil {
		return core.Failed(data.Device(), data.Type(), err)
	}
	if inc < 0 {
		offset += (1 - n) * inc
	}
	return data.AsStrided(offset, n, 1, inc, 1)
}

// GeneralView returns the rows×cols matrix in data whose rows, or columns, lie
// ld apart from offset on.
func GeneralView(layout int, data *core.Matrix, rows, cols, offset, ld int) *core.Matrix {
	op := data.Begin("blas.General")
	CheckOption(op, "layout", LayoutArg, layout)
	checkRange(op, "rows", rows, 0)
	checkRange(op, "cols", cols, 0)
	checkRange(op, "offset", offset, 0)
	lines, width, rowStride, colStride := rows, cols, ld, 1
	if layout == ColMajor {
		lines, width, rowStride, colStride = cols, rows, 1, ld
	}
	checkRange(op, "ld", ld, max(1, width))
	if err := endView(op, data, offset, lines, ld, width); err != nil {
		return core.Failed(data.Device(), data.Type(), err)
	}
	return data.AsStrided(offset, rows, cols, rowStride, colStride)
}

// endView ends op, failing it if data cannot hold the lines.
func endView(op *core.Call, data *core.Matrix, offset, lines, step, width int) error {
	want := int64(offset) + int64(lines-1)*int64(step) + int64(width)
	if have := data.Rows() * data.Cols(); lines > 0 && width > 0 && want > int64(have) {
		op.Failf(core.ErrIndex, "data has %d elements, and the view needs %d", have, want)
	}
	return op.End()
}

// TransposedView returns a, its transpose or its conjugate transpose.
func TransposedView(trans int, a *core.Matrix) *core.Matrix {
	op := a.Begin("blas.Op")
	CheckOption(op, "trans", TransArg, trans)
	switch err := op.End(); {
	case err != nil:
		return core.Failed(a.Device(), a.Type(), err)
	case trans == Trans:
		return a.T()
	case trans == ConjTrans:
		return a.H()
	}
	return a.Block(0, 0, a.Rows(), a.Cols())
}
