package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// Complex is an element type of eigenvalues and eigenvectors.
type Complex interface{ complex64 | complex128 }

// Eig returns the eigenvalues and right eigenvectors of any square matrix, so that
// a·vectors = vectors·diag(values). They are complex, of a type that has a's precision:
//
//	values, vectors, err := linalg.Eig[complex128](ctx, a)
//
// The values are a column, by falling magnitude. Column i of the vectors belongs to value i,
// has a norm of 1, and is real and positive in its largest element. Complex values of a real
// matrix, and their vectors, come as neighbours that are exact conjugates; the first has
// the positive imaginary part. The vectors of a defective matrix are not independent.
//
// For a symmetric or Hermitian matrix, [Eigh] is faster, and gives orthonormal vectors.
func Eig[Z Complex, T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (values, vectors *tilemat.Matrix[Z], err error) {
	results, err := linalg.EigAs(ctx, untyped(a), core.TypeOf[Z](), true, options(opts))
	return nth[Z](results, 0), nth[Z](results, 1), public(err)
}

// EigValues returns the values of [Eig] alone, for less work. They may differ from those by rounding errors.
func EigValues[Z Complex, T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[Z], error) {
	results, err := linalg.EigAs(ctx, untyped(a), core.TypeOf[Z](), false, options(opts))
	return nth[Z](results, 0), public(err)
}

// Schur decomposes a square matrix as z·t·zᴴ, where z is unitary and t is upper triangular,
// with the eigenvalues on its diagonal in no particular order. If a is real, so are both, and
// t has a 2×2 block (p q; r p) on its diagonal for each pair of eigenvalues p ± i·√(−q·r).
func Schur[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (t, z *tilemat.Matrix[T], err error) {
	results, err := linalg.Schur(ctx, untyped(a), options(opts))
	return nth[T](results, 0), nth[T](results, 1), public(err)
}

// Hessenberg decomposes a square matrix as q·h·qᴴ, where q is unitary and h is 0 under its first
// subdiagonal. The first row and column of q are those of the identity.
func Hessenberg[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (h, q *tilemat.Matrix[T], err error) {
	results, err := linalg.Hessenberg(ctx, untyped(a), options(opts))
	return nth[T](results, 0), nth[T](results, 1), public(err)
}
