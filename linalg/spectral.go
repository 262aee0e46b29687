package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/linalg"
)

// Eigh decomposes a symmetric or Hermitian matrix as vectors·diag(values)·vectorsᴴ.
// The values are a column, real and ascending, and column i of the orthonormal
// vectors belongs to value i. Both triangles of a are read, and must agree to half
// the digits of its largest element. [LowerTriangle] and [UpperTriangle] read only one.
// [IndexRange] chooses some of the values.
func Eigh[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (values, vectors *tilemat.Matrix[T], err error) {
	results, err := linalg.Eigh(ctx, untyped(a), true, options(opts))
	return nth[T](results, 0), nth[T](results, 1), public(err)
}

// EighValues returns the values of [Eigh] alone, for less work.
func EighValues[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	results, err := linalg.Eigh(ctx, untyped(a), false, options(opts))
	return nth[T](results, 0), public(err)
}

// EighGeneralized solves a·x = λ·b·x, for a symmetric or Hermitian a and a positive definite b.
// The values are a column, real and ascending, and vectorsᴴ·b·vectors is the identity. It
// reads the matrices as [Eigh] and [Cholesky] do, and an error names the one at fault. If b
// is nearly singular, and not merely badly scaled, the results come with [ErrIllConditioned].
func EighGeneralized[T Number](ctx context.Context, a, b *tilemat.Matrix[T], opts ...Option) (values, vectors *tilemat.Matrix[T], err error) {
	results, err := linalg.EighGeneralized(ctx, untyped(a), untyped(b), options(opts))
	return nth[T](results, 0), nth[T](results, 1), public(err)
}

// SVD returns the thin singular value decomposition a = u·diag(s)·vᴴ. For an m×n
// matrix and k = min(m, n), s is a real, descending column of k values, u is m×k
// and v is n×k. The columns of each are orthonormal, whatever the rank. With
// [FullMatrices], u is m×m and v is n×n.
func SVD[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (u, s, v *tilemat.Matrix[T], err error) {
	results, err := linalg.SVD(ctx, untyped(a), true, options(opts))
	return nth[T](results, 1), nth[T](results, 0), nth[T](results, 2), public(err)
}

// SingularValues returns the s of [SVD] alone, for less work.
func SingularValues[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	results, err := linalg.SVD(ctx, untyped(a), false, options(opts))
	return nth[T](results, 0), public(err)
}

// TruncatedSVD returns the k largest singular values, and their columns of the u and v of [SVD].
// Where k is small and the values fall off, it takes a fraction of the work.
//
// It iterates from a random start, which [Seed] chooses, until each ‖a·vᵢ − sᵢ·uᵢ‖ and
// ‖aᴴ·uᵢ − sᵢ·vᵢ‖ is at most sᵢ times the [Tolerance], or is down to the rounding errors of
// the largest value. The default is √ε, which as a rule gives the values in full. Where
// iterating would cost more than a direct method, it turns to that, so it cannot fail to converge.
func TruncatedSVD[T Number](ctx context.Context, a *tilemat.Matrix[T], k int, opts ...Option) (u, s, v *tilemat.Matrix[T], err error) {
	results, err := linalg.TruncatedSVD(ctx, untyped(a), k, options(opts))
	return nth[T](results, 1), nth[T](results, 0), nth[T](results, 2), public(err)
}

// NullSpace returns orthonormal columns that span the x with a·x = 0. There are as many as
// a has columns, less its [Rank] under the same [Tolerance]. It refuses a batch, whose
// members might differ in that count.
func NullSpace[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.NullSpace(ctx, untyped(a), options(opts)))
}
