package tilemat

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// GatherRows returns the rows of m that a row or column of indices names.
//
// The device checks the indices later. If one is out of range, reading the result,
// or anything computed from it, fails with [ErrIndex]. Writing such a result into
// part of a matrix makes that whole matrix unreadable, so if the indices may be
// wrong, check the result first with [Matrix.Wait].
func (m *Matrix[T]) GatherRows(indices *Matrix[int32]) *Matrix[T] {
	return typed[T](m.core().GatherRows(indices.core()))
}

// TakeRows is GatherRows for indices on the host, which it checks at once.
func (m *Matrix[T]) TakeRows(rows []int) *Matrix[T] { return typed[T](m.core().TakeRows(rows)) }

// GatherCols returns the columns of m that a row or column of indices names. The
// indices are checked as in [Matrix.GatherRows].
func (m *Matrix[T]) GatherCols(indices *Matrix[int32]) *Matrix[T] {
	return typed[T](m.core().GatherCols(indices.core()))
}

// TakeAlong returns the elements of m that indices name, such as those from ArgSort, TopK or
// ArgMax along the same axis. For PerRow, element (i, j) is that of m at (i, indices(i, j)), and a
// single row of either serves every row of the other. For All, the indices count in row-major
// order. They are checked as in [Matrix.GatherRows].
func (m *Matrix[T]) TakeAlong(indices *Matrix[int32], axis Axis) *Matrix[T] {
	return typed[T](m.core().TakeAlong(indices.core(), driver.Axis(axis)))
}

// ScatterRows returns a copy of m in which row k of src, which is broadcast, replaces the row
// that index k names. Of repeated indices, the last counts. They are checked as in [Matrix.GatherRows].
func (m *Matrix[T]) ScatterRows(indices *Matrix[int32], src *Matrix[T]) *Matrix[T] {
	return typed[T](m.core().ScatterRows(indices.core(), src.core()))
}

// ScatterAddRows is ScatterRows, but adds the rows. Those of a repeated index add up, in a fixed order.
func (m *Matrix[T]) ScatterAddRows(indices *Matrix[int32], src *Matrix[T]) *Matrix[T] {
	return typed[T](m.core().ScatterAddRows(indices.core(), src.core()))
}

// Bincount returns the column that counts how often each of 0 to n−1 occurs in m, which must be
// int32. Its elements are checked as indices are in [Matrix.GatherRows].
func (m *Matrix[T]) Bincount(n int, _ ...MatrixOption) *Matrix[int32] {
	return typed[int32](m.core().Bincount(n))
}

// Histogram returns the column that counts m's elements in bins of equal width from low to high.
// Each bin includes its lower edge, and the last also high. Other elements, and NaN, are left out.
func (m *Matrix[T]) Histogram(bins int, low, high float64, _ ...MatrixOption) *Matrix[int32] {
	return typed[int32](m.core().Histogram(bins, low, high))
}

// Nonzero waits for the column of the positions, counted in row-major order, where m is not 0.
func (m *Matrix[T]) Nonzero(ctx context.Context) (*Matrix[int32], error) {
	positions, err := m.core().Nonzero(ctx)
	return typed[int32](positions), err
}

// FilterRows waits for the rows of m where mask, a row or column of any type with an element for each, is not 0.
func (m *Matrix[T]) FilterRows(ctx context.Context, mask AnyMatrix) (*Matrix[T], error) {
	var untyped *core.Matrix
	if _, sparse := mask.(sparseMatrix); sparse {
		untyped = core.Failed(m.core().Device(), m.core().Type(), driver.Errorf(ErrArgument, "FilterRows: the mask is sparse: pass its ToDense"))
	} else if mask != nil {
		untyped = mask.core()
	}
	rows, err := m.core().FilterRows(ctx, untyped)
	return typed[T](rows), err
}
