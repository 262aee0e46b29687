package tilemat

import "github.com/tilemat/tilemat/internal/core"

// Add returns m + b.
func (m *Matrix[T]) Add(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().Add(b.core())) }

// Sub returns m − b.
func (m *Matrix[T]) Sub(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().Sub(b.core())) }

// MulElem returns the product of m and b, element by element.
func (m *Matrix[T]) MulElem(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().MulElem(b.core())) }

// DivElem returns m / b, element by element. For int32 it truncates, and x/0 is 0.
func (m *Matrix[T]) DivElem(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().DivElem(b.core())) }

// Pow returns m raised to the power b, element by element. For int32, a negative
// power is 0 unless the base is ±1.
func (m *Matrix[T]) Pow(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().Pow(b.core())) }

// Minimum returns the lesser of m and b at each element, or NaN if either is.
func (m *Matrix[T]) Minimum(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().Minimum(b.core())) }

// Maximum returns the greater of m and b at each element, or NaN if either is.
func (m *Matrix[T]) Maximum(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().Maximum(b.core())) }

// AddScalar returns m + s.
func (m *Matrix[T]) AddScalar(s T) *Matrix[T] { return typed[T](m.core().AddScalar(core.Widen(s))) }

// SubScalar returns m − s.
func (m *Matrix[T]) SubScalar(s T) *Matrix[T] { return typed[T](m.core().SubScalar(core.Widen(s))) }

// Scale returns m·s.
func (m *Matrix[T]) Scale(s T) *Matrix[T] { return typed[T](m.core().Scale(core.Widen(s))) }

// DivScalar returns m / s.
func (m *Matrix[T]) DivScalar(s T) *Matrix[T] { return typed[T](m.core().DivScalar(core.Widen(s))) }

// PowScalar returns each element raised to the power s.
func (m *Matrix[T]) PowScalar(s T) *Matrix[T] { return typed[T](m.core().PowScalar(core.Widen(s))) }

// ScalarSub returns s − m.
func (m *Matrix[T]) ScalarSub(s T) *Matrix[T] { return typed[T](m.core().ScalarSub(core.Widen(s))) }

// ScalarDiv returns s divided by each element.
func (m *Matrix[T]) ScalarDiv(s T) *Matrix[T] { return typed[T](m.core().ScalarDiv(core.Widen(s))) }

// Clip returns each element brought within [low, high]. NaN stays.
func (m *Matrix[T]) Clip(low, high T) *Matrix[T] {
	return typed[T](m.core().Clip(core.Widen(low), core.Widen(high)))
}

// ReplaceNaN returns m with v in place of each NaN.
func (m *Matrix[T]) ReplaceNaN(v T) *Matrix[T] { return typed[T](m.core().ReplaceNaN(core.Widen(v))) }

// ReplaceNonFinite returns m with v in place of each NaN and infinity.
func (m *Matrix[T]) ReplaceNonFinite(v T) *Matrix[T] {
	return typed[T](m.core().ReplaceNonFinite(core.Widen(v)))
}
