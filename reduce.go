package tilemat

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Axis names the direction of a reduction by its result.
type Axis uint8

// The directions.
const (
	All       = Axis(driver.All)       // one result, 1×1, taking elements in row-major order
	PerRow    = Axis(driver.PerRow)    // a result for each row, m×1
	PerColumn = Axis(driver.PerColumn) // a result for each column, 1×n
)

// ReduceOption is a choice made in a reduction.
type ReduceOption struct{ apply func(*core.ReduceOptions) }

// SkipNaN treats NaN as a missing value. Without it, NaN spreads to the result.
func SkipNaN() ReduceOption { return ReduceOption{func(o *core.ReduceOptions) { o.SkipNaN = true }} }

// DDOF makes Var and Std divide by the count less n. DDOF(1) gives the sample variance.
func DDOF(n int) ReduceOption { return ReduceOption{func(o *core.ReduceOptions) { o.DDOF = n }} }

// Sum returns the sums, added pairwise. A sum of nothing is 0.
func (m *Matrix[T]) Sum(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Sum(driver.Axis(axis), settings(opts)))
}

// Prod returns the products, multiplied pairwise. A product of nothing is 1. A partial
// product may overflow or underflow though the whole would fit.
func (m *Matrix[T]) Prod(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Prod(driver.Axis(axis), settings(opts)))
}

// LogSumExp returns the logarithms of the sums of eˣ, without overflow or underflow on
// the way. That of nothing is −Inf.
func (m *Matrix[T]) LogSumExp(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().LogSumExp(driver.Axis(axis), settings(opts)))
}

// Any returns the mask that is 1 where some element is not 0. NaN counts as such, unless it is skipped.
func (m *Matrix[T]) Any(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Any(driver.Axis(axis), settings(opts)))
}

// Every returns the mask that is 1 where no element is 0, and so also where there is none.
func (m *Matrix[T]) Every(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Every(driver.Axis(axis), settings(opts)))
}

// Mean returns the means. A mean of nothing is NaN.
func (m *Matrix[T]) Mean(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Mean(driver.Axis(axis), settings(opts)))
}

// Min returns the least elements. A minimum of nothing is an error.
func (m *Matrix[T]) Min(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Min(driver.Axis(axis), settings(opts)))
}

// Max returns the greatest elements. A maximum of nothing is an error.
func (m *Matrix[T]) Max(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Max(driver.Axis(axis), settings(opts)))
}

// ArgMin returns the indices of the least elements. Ties go to the first, and so does NaN.
func (m *Matrix[T]) ArgMin(axis Axis, opts ...ReduceOption) *Matrix[int32] {
	return typed[int32](m.core().ArgMin(driver.Axis(axis), settings(opts)))
}

// ArgMax returns the indices of the greatest elements. Ties go to the first, and so does NaN.
func (m *Matrix[T]) ArgMax(axis Axis, opts ...ReduceOption) *Matrix[int32] {
	return typed[int32](m.core().ArgMax(driver.Axis(axis), settings(opts)))
}

// Var returns the variances: the mean squared distances from the mean, unless
// [DDOF] says otherwise. With too few elements for that, it gives NaN.
func (m *Matrix[T]) Var(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Var(driver.Axis(axis), settings(opts)))
}

// Std returns the standard deviations, which are the square roots of Var.
func (m *Matrix[T]) Std(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Std(driver.Axis(axis), settings(opts)))
}

// CumSum returns the cumulative sums, in m's shape: along each row for PerRow, down
// each column for PerColumn, and in row-major order for All.
func (m *Matrix[T]) CumSum(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().CumSum(driver.Axis(axis), settings(opts)))
}

// Center returns m less its means. With [SkipNaN], a NaN stays where it is.
func (m *Matrix[T]) Center(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Center(driver.Axis(axis), settings(opts)))
}

// VectorNorm returns the Euclidean lengths, without overflow or underflow on the way.
func (m *Matrix[T]) VectorNorm(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().VectorNorm(driver.Axis(axis), settings(opts)))
}

// CountNonzero returns the counts of elements that are not 0.
func (m *Matrix[T]) CountNonzero(axis Axis, opts ...ReduceOption) *Matrix[int32] {
	return typed[int32](m.core().CountNonzero(driver.Axis(axis), settings(opts)))
}

// CountEqual returns the counts of places where m equals b. As NaN equals
// nothing, m.CountEqual(m, axis) counts the values that are not missing.
func (m *Matrix[T]) CountEqual(b *Matrix[T], axis Axis, opts ...ReduceOption) *Matrix[int32] {
	return typed[int32](m.core().CountEqual(b.core(), driver.Axis(axis), settings(opts)))
}

// Trace returns the sum of the main diagonal, as a 1×1 matrix.
func (m *Matrix[T]) Trace(opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Trace(settings(opts)))
}

// NormKind names a matrix norm.
type NormKind uint8

// The norms.
const (
	Frobenius = NormKind(core.Frobenius) // the square root of the sum of squared magnitudes
	OneNorm   = NormKind(core.OneNorm)   // the greatest sum of magnitudes in a column
	InfNorm   = NormKind(core.InfNorm)   // the greatest sum of magnitudes in a row
)

// Norm returns a norm as a 1×1 matrix of m's type, without overflow or underflow on the way.
func (m *Matrix[T]) Norm(kind NormKind, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Norm(core.NormKind(kind), settings(opts)))
}
