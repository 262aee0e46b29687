package tilemat

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
)

// Set stores v at (i, j): of a batch, in every member.
func (m *Matrix[T]) Set(i, j int, v T) error { return m.core().Set(i, j, core.Widen(v)) }

// SetData stores data, which is in row-major order. On a view, it writes a block.
func (m *Matrix[T]) SetData(data []T) error {
	return m.core().SetData(core.TypeOf[T](), core.Bytes(data))
}

// Fill sets every element to v.
func (m *Matrix[T]) Fill(v T) error { return m.core().Fill(core.Widen(v)) }

// Clear sets every element to 0.
func (m *Matrix[T]) Clear() error { return m.core().Clear() }

// Assign stores src, broadcast to m's shape. A linked src is computed straight
// into m. If the two overlap, the result is what a copy of src would give.
func (m *Matrix[T]) Assign(src *Matrix[T]) error { return m.core().Assign(src.core()) }

// CopyFrom stores src, which has m's shape and may be on any device. It waits
// for src if that is on another.
func (m *Matrix[T]) CopyFrom(ctx context.Context, src *Matrix[T]) error {
	return m.core().CopyFrom(ctx, src.core())
}

// SetRows stores row k of src in row rows[k] of m. Of repeated indices, the last counts.
func (m *Matrix[T]) SetRows(rows []int, src *Matrix[T]) error {
	return m.core().SetRows(rows, src.core())
}

// Axpby sets m to alpha·a + beta·b, either of which may be m itself. A matrix
// whose scalar is 0 is not read, so its NaNs do not spread.
func (m *Matrix[T]) Axpby(alpha T, a *Matrix[T], beta T, b *Matrix[T]) error {
	return m.core().Axpby(core.Widen(alpha), a.core(), core.Widen(beta), b.core())
}
