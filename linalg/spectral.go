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
func Eigh[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (values, vectors *tilemat.Matrix[T], err error) {
	results, err := linalg.Eigh(ctx, untyped(a), true, options(opts))
	return nth[T](results, 0), nth[T](results, 1), public(err)
}

// EighValues returns the values of [Eigh] alone, for less work.
func EighValues[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	results, err := linalg.Eigh(ctx, untyped(a), false, options(opts))
	return nth[T](results, 0), public(err)
}

// SVD returns the thin singular value decomposition a = u·diag(s)·vᴴ. For an m×n
// matrix and k = min(m, n), s is a real, descending column of k values, u is m×k
// and v is n×k. The columns of each are orthonormal, whatever the rank.
func SVD[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (u, s, v *tilemat.Matrix[T], err error) {
	results, err := linalg.SVD(ctx, untyped(a), true, options(opts))
	return nth[T](results, 1), nth[T](results, 0), nth[T](results, 2), public(err)
}

// SingularValues returns the s of [SVD] alone, for less work.
func SingularValues[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	results, err := linalg.SVD(ctx, untyped(a), false, options(opts))
	return nth[T](results, 0), public(err)
}
