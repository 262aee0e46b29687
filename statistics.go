package tilemat

import "github.com/tilemat/tilemat/internal/core"

// CovOption is a choice made in Cov or Corr. There are none yet.
type CovOption struct{ _ func() }

// Cov returns the covariances of the columns, over n − 1 for n rows. It is exactly
// symmetric, or Hermitian, and keeps its accuracy far from the origin. A column that holds
// NaN or Inf makes NaN of its own row and column, and fewer than two rows make NaN of all.
func (m *Matrix[T]) Cov(_ ...CovOption) *Matrix[T] { return typed[T](m.core().Cov()) }

// Corr returns Pearson's correlation coefficients of the columns: within [−1, 1], exactly 1
// on the diagonal, and without overflow on the way. It gives NaN where Cov does, and
// for a constant column.
func (m *Matrix[T]) Corr(_ ...CovOption) *Matrix[T] { return typed[T](m.core().Corr()) }

// Metric names a distance between two rows x and y.
type Metric uint8

// The metrics.
const (
	Euclidean        = Metric(core.Euclidean)        // |x − y|
	SquaredEuclidean = Metric(core.SquaredEuclidean) // |x − y|²
	Cosine           = Metric(core.Cosine)           // 1 − x·y/(|x|·|y|), from 0 to 2; NaN for a row of zeros
)

// DistanceOption is a choice made in Distances. There are none yet.
type DistanceOption struct{ _ func() }

// Distances returns the matrix whose element (i, j) is the distance from row i of m to
// row j of b. It comes from a matrix product, or from the rows' differences where that
// would cancel. So it is never negative, is accurate for near rows far from the origin,
// and as a Euclidean distance is exactly 0 for equal rows. NaN or Inf in a row changes no
// other row's distances beyond rounding.
func (m *Matrix[T]) Distances(b *Matrix[T], metric Metric, _ ...DistanceOption) *Matrix[T] {
	return typed[T](m.core().Distances(b.core(), core.Metric(metric)))
}
