package sparse

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/sparse"
)

// ErrNoConvergence comes with the last iterate of a solver that gave up. Where the cause is known, the
// error also matches [tilemat.ErrNotPositiveDefinite], [tilemat.ErrSingular] or [tilemat.ErrNotFinite].
// Package tilemat has the same value under the same name.
var ErrNoConvergence = tilemat.ErrNoConvergence

// CG solves a·x = b by conjugate gradients, for a symmetric or Hermitian a that is positive
// definite. It is the fastest of the solvers. It refuses a matrix that is not symmetric.
func CG[T Number](ctx context.Context, a Operator[T], b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	x, err := sparse.CG(ctx, untypedOperator(a), (*core.Matrix)(b), gather(opts))
	return dense[T](x), err
}

// GMRES solves a·x = b for any square a. Its residual never grows, but may stop falling if
// the [Restart] is too short.
func GMRES[T Number](ctx context.Context, a Operator[T], b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	x, err := sparse.GMRES(ctx, untypedOperator(a), (*core.Matrix)(b), gather(opts))
	return dense[T](x), err
}

// BiCGStab solves a·x = b for any square a. It takes less memory than [GMRES], and often less
// time, but can break down.
func BiCGStab[T Number](ctx context.Context, a Operator[T], b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	x, err := sparse.BiCGStab(ctx, untypedOperator(a), (*core.Matrix)(b), gather(opts))
	return dense[T](x), err
}

// LSMR returns the x that minimizes ‖b − a·x‖, for any shape and rank. It also succeeds when the
// residual r has ‖aᴴ·r‖ ≤ [Tolerance]·‖a‖·‖r‖, give or take the rounding errors of r, and the
// same holds with a's columns scaled to about equal lengths. So a matrix whose condition passes
// 1/Tolerance may count as rank-deficient.
//
// Where many x are as good, it returns the shortest. A [Guess] or a [Preconditioner] would
// change that, so it uses no preconditioner by default.
func LSMR[T Number](ctx context.Context, a Operator[T], b *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	x, err := sparse.LSMR(ctx, untypedOperator(a), (*core.Matrix)(b), gather(opts))
	return dense[T](x), err
}

// Eigsh returns the k largest eigenvalues of a symmetric or Hermitian a, or the [Smallest], by their
// signed values. They are a column, real and ascending, with each as often as it repeats. Column i
// of the orthonormal vectors belongs to value i.
//
// Each pair has ‖a·v − λ·v‖ ≤ [Tolerance]·|λ|, or within the rounding errors of the product: 16·ε·‖a‖, or
// up to 64 times that if |λ| is smaller still. So eigenvalues below ε·‖a‖ have no correct digit.
func Eigsh[T Number](ctx context.Context, a Operator[T], k int, opts ...Option) (values, vectors *tilemat.Matrix[T], err error) {
	w, v, err := sparse.Eigsh(ctx, untypedOperator(a), k, gather(opts))
	return dense[T](w), dense[T](v), err
}
