package tilemat

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// SortOption is a choice made in sorting.
type SortOption struct{ apply func(*core.SortOptions) }

// Descending puts the greatest elements first. NaN still goes last.
func Descending() SortOption { return SortOption{func(o *core.SortOptions) { o.Descending = true }} }

// Sort returns m with each row, each column, or all its elements in row-major order, ascending.
// The sort is stable, −0 equals 0, and NaN of either sign goes last.
func (m *Matrix[T]) Sort(axis Axis, opts ...SortOption) *Matrix[T] {
	return typed[T](m.core().Sort(driver.Axis(axis), settings(opts)))
}

// ArgSort returns the index of the element that Sort puts at each place. See [Matrix.TakeAlong].
func (m *Matrix[T]) ArgSort(axis Axis, opts ...SortOption) *Matrix[int32] {
	return typed[int32](m.core().ArgSort(driver.Axis(axis), settings(opts)))
}

// TopKOption is a choice made in TopK.
type TopKOption struct{ apply func(*core.TopKOptions) }

// Smallest makes TopK take the least elements.
func Smallest() TopKOption { return TopKOption{func(o *core.TopKOptions) { o.Smallest = true }} }

// TopK returns the k greatest elements of each row, each column or the whole, best first, and
// their indices. Ties go to the first, and NaN is taken last. For All the results are rows,
// unless m is a column.
func (m *Matrix[T]) TopK(k int, axis Axis, opts ...TopKOption) (values *Matrix[T], indices *Matrix[int32]) {
	best, places := m.core().TopK(k, driver.Axis(axis), settings(opts))
	return typed[T](best), typed[int32](places)
}

// Median returns the middle elements, or the means of the middle two. It is Quantile at 0.5.
func (m *Matrix[T]) Median(axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Median(driver.Axis(axis), settings(opts)))
}

// Quantile returns the values at place q·(n−1) among n sorted elements, for q from 0 to 1. Between two
// elements it interpolates linearly, without overflow. A quantile of nothing is NaN.
func (m *Matrix[T]) Quantile(q float64, axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Quantile(q, driver.Axis(axis), settings(opts)))
}

// Quantiles is Quantile for several q with one sort. The results are laid out as those of TopK are.
func (m *Matrix[T]) Quantiles(qs []float64, axis Axis, opts ...ReduceOption) *Matrix[T] {
	return typed[T](m.core().Quantiles(qs, driver.Axis(axis), settings(opts)))
}

// SearchOption is a choice made in SearchSorted.
type SearchOption struct{ apply func(*core.SearchOptions) }

// Right makes SearchSorted place a value after the elements that equal it.
func Right() SearchOption { return SearchOption{func(o *core.SearchOptions) { o.Right = true }} }

// SearchSorted returns, for each of values, how many elements of m are less: the place where it would
// keep m in order. m is a row or column in the ascending order of Sort, which is not checked.
func (m *Matrix[T]) SearchSorted(values *Matrix[T], opts ...SearchOption) *Matrix[int32] {
	return typed[int32](m.core().SearchSorted(values.core(), settings(opts)))
}

// Unique waits for the distinct elements of m, as an ascending column. All NaNs count as one, and so do both zeros.
func (m *Matrix[T]) Unique(ctx context.Context, _ ...MatrixOption) (*Matrix[T], error) {
	distinct, err := m.core().Unique(ctx)
	return typed[T](distinct), err
}
