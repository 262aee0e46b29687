package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/linalg"
)

// CholeskyFactorization is the result of [Cholesky]. It is safe for concurrent use.
type CholeskyFactorization[T Number] linalg.Factorization

// Cholesky factors a symmetric or Hermitian positive definite matrix as l·lᴴ.
// Both triangles of a are read, and must agree to half the digits of its largest
// element. [LowerTriangle] and [UpperTriangle] read only one.
func Cholesky[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*CholeskyFactorization[T], error) {
	f, err := linalg.Cholesky(ctx, untyped(a), options(opts))
	return (*CholeskyFactorization[T])(f), public(err)
}

func (f *CholeskyFactorization[T]) untyped() *linalg.Factorization { return (*linalg.Factorization)(f) }

// Solve is [Solve] with the factored matrix.
func (f *CholeskyFactorization[T]) Solve(ctx context.Context, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](f.untyped().Solve(ctx, untyped(b), options(opts)))
}

// SolveT returns the x with aᵀ·x = b, for the factored matrix a.
func (f *CholeskyFactorization[T]) SolveT(ctx context.Context, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](f.untyped().SolveTransposed(ctx, untyped(b), false, options(opts)))
}

// SolveH returns the x with aᴴ·x = b. As a is Hermitian, that is what Solve returns.
func (f *CholeskyFactorization[T]) SolveH(ctx context.Context, b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](f.untyped().SolveTransposed(ctx, untyped(b), true, options(opts)))
}

// Update returns the factorization of a + x·xᴴ, for the factored matrix a and a column x, in
// O(n²) work. It leaves f as it was, so each must be freed.
func (f *CholeskyFactorization[T]) Update(ctx context.Context, x *tilemat.Matrix[T], opts ...Option) (*CholeskyFactorization[T], error) {
	updated, err := f.untyped().Update(ctx, untyped(x), false, options(opts))
	return (*CholeskyFactorization[T])(updated), public(err)
}

// Downdate is Update for a − x·xᴴ. It gives [ErrNotPositiveDefinite] if that is not.
func (f *CholeskyFactorization[T]) Downdate(ctx context.Context, x *tilemat.Matrix[T], opts ...Option) (*CholeskyFactorization[T], error) {
	updated, err := f.untyped().Update(ctx, untyped(x), true, options(opts))
	return (*CholeskyFactorization[T])(updated), public(err)
}

// Factor returns l, lower triangular with a positive diagonal.
func (f *CholeskyFactorization[T]) Factor(ctx context.Context, opts ...Option) (l *tilemat.Matrix[T], err error) {
	results, err := f.untyped().Factors(ctx, options(opts))
	return nth[T](results, 0), public(err)
}

// Det is [Det] of the factored matrix.
func (f *CholeskyFactorization[T]) Det() (T, error) { return det[T](f.untyped().Det()) }

// LogDet is [LogDet] of the factored matrix. The sign is 1.
func (f *CholeskyFactorization[T]) LogDet() (sign T, logAbs float64, err error) {
	return logDet[T](f.untyped().Det())
}

// CondEstimate is [CondEstimate] of the factored matrix.
func (f *CholeskyFactorization[T]) CondEstimate(ctx context.Context, opts ...Option) (float64, error) {
	return f.untyped().CondEstimate(ctx, options(opts))
}

// Free gives up the factor's memory, and using f is then an error.
func (f *CholeskyFactorization[T]) Free() { f.untyped().Free() }
