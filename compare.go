package tilemat

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
)

// Greater returns the mask that is 1 where m > b.
func (m *Matrix[T]) Greater(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().Greater(b.core())) }

// GreaterEqual returns the mask that is 1 where m ≥ b.
func (m *Matrix[T]) GreaterEqual(b *Matrix[T]) *Matrix[T] {
	return typed[T](m.core().GreaterEqual(b.core()))
}

// Select returns a where the mask m is not 0, and b elsewhere. The function [Select]
// takes an int32 mask.
func (m *Matrix[T]) Select(a, b *Matrix[T]) *Matrix[T] {
	return typed[T](m.core().Select(a.core(), b.core()))
}

// Select returns a where mask is not 0, and b elsewhere. It is [Matrix.Select] for a mask
// that comes from indices or counts, beside matrices of any type.
func Select[T Element](mask *Matrix[int32], a, b *Matrix[T]) *Matrix[T] {
	return typed[T](mask.core().Select(a.core(), b.core()))
}

// Contains waits to report whether an element equals v or, if v is NaN, is NaN.
func (m *Matrix[T]) Contains(ctx context.Context, v T) (bool, error) {
	return m.core().Contains(ctx, core.Widen(v))
}

// CompareOption is a choice made in comparing whole matrices.
type CompareOption struct{ apply func(*core.CompareOptions) }

// EqualNaN makes NaN match NaN.
func EqualNaN() CompareOption {
	return CompareOption{func(o *core.CompareOptions) { o.EqualNaN = true }}
}

// ArrayEqual waits to report whether m and b have one shape and equal elements. A batch
// equals only a batch of the same count.
func (m *Matrix[T]) ArrayEqual(ctx context.Context, b *Matrix[T], opts ...CompareOption) (bool, error) {
	return m.core().ArrayEqual(ctx, b.core(), settings(opts))
}

// AllClose waits to report whether |m − b| ≤ atol + rtol·|b| at every element,
// with broadcasting. An infinity is close only to itself.
func (m *Matrix[T]) AllClose(ctx context.Context, b *Matrix[T], rtol, atol float64, opts ...CompareOption) (bool, error) {
	return m.core().AllClose(ctx, b.core(), rtol, atol, settings(opts))
}
