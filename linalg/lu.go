package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/linalg"
)

// LUFactorization is the result of [LU]. It is safe for concurrent use.
type LUFactorization[T Number] linalg.Factorization

// LU factors a matrix of any shape by elimination with partial pivoting. A
// singular matrix has a factorization too, whose Solve gives [ErrSingular].
func LU[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*LUFactorization[T], error) {
	f, err := linalg.LU(ctx, untyped(a), options(opts))
	return (*LUFactorization[T])(f), public(err)
}

func (f *LUFactorization[T]) untyped() *linalg.Factorization { return (*linalg.Factorization)(f) }

// Solve is [Solve] with the factored matrix.
func (f *LUFactorization[T]) Solve(ctx context.Context, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](f.untyped().Solve(ctx, untyped(b), options(opts)))
}

// SolveT returns the x with aᵀ·x = b, for the factored matrix a.
func (f *LUFactorization[T]) SolveT(ctx context.Context, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](f.untyped().SolveTransposed(ctx, untyped(b), false, options(opts)))
}

// SolveH returns the x with aᴴ·x = b. For a real matrix it is SolveT.
func (f *LUFactorization[T]) SolveH(ctx context.Context, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](f.untyped().SolveTransposed(ctx, untyped(b), true, options(opts)))
}

// Factors returns l, lower triangular with a unit diagonal, and u, upper
// triangular. Row i of l·u is row rows[i] of the matrix.
func (f *LUFactorization[T]) Factors(ctx context.Context, opts ...Option) (rows *tilemat.Matrix[int32], l, u *tilemat.Matrix[T], err error) {
	results, err := f.untyped().Factors(ctx, options(opts))
	return nth[int32](results, 0), nth[T](results, 1), nth[T](results, 2), public(err)
}

// Det is [Det] of the factored matrix.
func (f *LUFactorization[T]) Det() (T, error) { return det[T](f.untyped().Det()) }

// LogDet is [LogDet] of the factored matrix.
func (f *LUFactorization[T]) LogDet() (sign T, logAbs float64, err error) {
	return logDet[T](f.untyped().Det())
}

// CondEstimate is [CondEstimate] of the factored matrix.
func (f *LUFactorization[T]) CondEstimate(ctx context.Context, opts ...Option) (float64, error) {
	return f.untyped().CondEstimate(ctx, options(opts))
}

// Free gives up the factors' memory, and using f is then an error.
func (f *LUFactorization[T]) Free() { f.untyped().Free() }
