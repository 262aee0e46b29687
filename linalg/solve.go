package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/linalg"
)

// Solve returns the x with a·x = b, for a square a and any count of columns in b.
// If a is nearly singular, and not merely badly scaled, x comes with
// [ErrIllConditioned]. To solve with one matrix again and again, keep its [LU] or
// [Cholesky] factorization.
func Solve[T Number](ctx context.Context, a, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.Solve(ctx, untyped(a), untyped(b), options(opts)))
}

// Inverse returns a⁻¹, with [ErrIllConditioned] if a is nearly singular.
func Inverse[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.Inverse(ctx, untyped(a), options(opts)))
}

// Lstsq returns the x that minimizes ‖a·x − b‖ for each column of b, and where
// many do, the shortest. The matrix may have any shape and rank.
//
// Rank is judged with the columns scaled alike, so their units do not matter.
// The default [Tolerance] is ε·max(4, √m, √n) for an m×n matrix, and up to 16
// times that after a steep fall in the singular values.
func Lstsq[T Number](ctx context.Context, a, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	s := gather(opts)
	if s.rank != nil && (a.IsBatch() || b.IsBatch()) {
		return nil, errRankOfBatch
	}
	x, rank, err := linalg.Lstsq(ctx, untyped(a), untyped(b), s.Options)
	if s.rank != nil && err == nil {
		*s.rank = rank
	}
	return typed[T](x, err)
}

// Pinv returns the Moore–Penrose pseudo-inverse. The default [Tolerance] is that of [Rank].
func Pinv[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.Pinv(ctx, untyped(a), options(opts)))
}
