package tilemat

import "github.com/tilemat/tilemat/internal/core"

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

// ModScalar returns each element modulo s, with the sign of s, as Mod does.
func (m *Matrix[T]) ModScalar(s T) *Matrix[T] { return typed[T](m.core().ModScalar(core.Widen(s))) }

// ScalarSub returns s − m.
func (m *Matrix[T]) ScalarSub(s T) *Matrix[T] { return typed[T](m.core().ScalarSub(core.Widen(s))) }

// ScalarDiv returns s divided by each element.
func (m *Matrix[T]) ScalarDiv(s T) *Matrix[T] { return typed[T](m.core().ScalarDiv(core.Widen(s))) }

// Angle returns the argument of each element, from −π to π; a complex one keeps its
// type. That of a real number is π if it has a minus sign, and else 0.
func (m *Matrix[T]) Angle() *Matrix[T] { return typed[T](m.core().Angle()) }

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
