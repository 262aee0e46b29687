package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/linalg"
)

// Sqrtm returns the principal square root of a: the x with x·x = a whose eigenvalues
// have no negative real part. That of a Hermitian semidefinite matrix is one too, and
// eigenvalues that only rounding made negative count as 0.
//
// A real matrix with a negative eigenvalue gives [ErrNotPositiveDefinite]: convert it to
// a complex type. One with a defective eigenvalue of 0 has no principal root, and gives
// [ErrSingular]. A root that rounding may have ruined comes with [ErrIllConditioned].
func Sqrtm[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.Sqrtm(ctx, untyped(a), options(opts)))
}

// Logm returns the principal logarithm of a: the x whose [Expm] is a, and whose
// eigenvalues have imaginary parts above −π and up to π.
//
// A real matrix with a negative eigenvalue gives [ErrNotPositiveDefinite]: convert it to a
// complex type. A singular matrix gives [ErrSingular], and the logarithm of one that is
// nearly so comes with [ErrIllConditioned].
func Logm[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.Logm(ctx, untyped(a), options(opts)))
}
