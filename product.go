package tilemat

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
)

// MatMul returns the matrix product m·b.
func (m *Matrix[T]) MatMul(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().MatMul(b.core())) }

// Gemm sets m to alpha·a·b + beta·m. Pass a.T() or a.H() to transpose a factor.
// Where beta is 0, m is not read, so its NaNs do not spread.
func (m *Matrix[T]) Gemm(alpha T, a, b *Matrix[T], beta T) error {
	return m.core().Gemm(core.Widen(alpha), a.core(), b.core(), core.Widen(beta))
}

// MatMulOn computes m·b on another device and returns it on m's own. Matrices
// too large for that device, as host matrices may be, go through it panel by panel.
// It does not take a batch.
func (m *Matrix[T]) MatMulOn(ctx context.Context, dev *Device, b *Matrix[T]) (*Matrix[T], error) {
	product := m.core().MatMulOn(ctx, dev.core(), b.core())
	return typed[T](product), product.Err()
}
