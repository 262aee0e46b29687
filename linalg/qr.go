package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/linalg"
)

// QRFactorization is the result of [QR]. It is safe for concurrent use.
type QRFactorization[T Number] linalg.Factorization

// QR factors a matrix of any shape as q·r, by Householder reflections.
func QR[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*QRFactorization[T], error) {
	f, err := linalg.QR(ctx, untyped(a), options(opts))
	return (*QRFactorization[T])(f), public(err)
}

func (f *QRFactorization[T]) untyped() *linalg.Factorization { return (*linalg.Factorization)(f) }

// Solve returns the x that minimizes ‖a·x − b‖, where the factored matrix a has
// independent columns. If they are nearly dependent, x comes with
// [ErrIllConditioned]. [Lstsq] takes any shape and rank.
func (f *QRFactorization[T]) Solve(ctx context.Context, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](f.untyped().Solve(ctx, untyped(b), options(opts)))
}

// SolveT returns the shortest x with aᵀ·x = b, where the factored matrix a has
// independent columns.
func (f *QRFactorization[T]) SolveT(ctx context.Context, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](f.untyped().SolveTransposed(ctx, untyped(b), false, options(opts)))
}

// SolveH returns the shortest x with aᴴ·x = b. For a real matrix it is SolveT.
func (f *QRFactorization[T]) SolveH(ctx context.Context, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](f.untyped().SolveTransposed(ctx, untyped(b), true, options(opts)))
}

// Factors returns the thin factors. For an m×n matrix and k = min(m, n), q is
// m×k with orthonormal columns, and r is k×n and upper triangular, with a
// diagonal that is real and not negative. With [FullMatrices], given here or to
// [QR], q is m×m and r is m×n.
func (f *QRFactorization[T]) Factors(ctx context.Context, opts ...Option) (q, r *tilemat.Matrix[T], err error) {
	results, err := f.untyped().Factors(ctx, options(opts))
	return nth[T](results, 0), nth[T](results, 1), public(err)
}

// Free gives up the factors' memory, and using f is then an error.
func (f *QRFactorization[T]) Free() { f.untyped().Free() }

// PivotedQR factors a matrix of any shape with its columns reordered: column i of q·r is column
// columns[i] of a. Each step takes the column that is farthest from those before it, so the
// diagonal of r does not rise, and as a rule falls to the level of rounding after as many
// elements as a has rank. In all else, q and r are as [QRFactorization.Factors] gives them.
func PivotedQR[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (q, r *tilemat.Matrix[T], columns *tilemat.Matrix[int32], err error) {
	results, err := linalg.PivotedQR(ctx, untyped(a), options(opts))
	return nth[T](results, 0), nth[T](results, 1), nth[int32](results, 2), public(err)
}
