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

// SolveTriangular is [Solve] for a triangular a, by substitution. It finds out whether a is lower
// or upper triangular, and gives [tilemat.ErrArgument] if it is neither. With [LowerTriangle] or
// [UpperTriangle] it uses that triangle, and the rest of a may hold anything.
func SolveTriangular[T Number](ctx context.Context, a, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.SolveTriangular(ctx, untyped(a), untyped(b), options(opts)))
}

// SolveBanded is [Solve] for an n×n matrix A that has only lower diagonals under its main one,
// and upper over it. For given counts, its time and memory are linear in n.
//
// The band is (lower+upper+1)×n, and has a diagonal in each row, as in SciPy's solve_banded:
// element (i, j) of A is element (upper+i−j, j) of band. The corners of band that stand for
// no element may hold anything. A narrow band is eliminated on the host, whatever its device.
func SolveBanded[T Number](ctx context.Context, lower, upper int, band, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.SolveBanded(ctx, lower, upper, untyped(band), untyped(b), options(opts)))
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
