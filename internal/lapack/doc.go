// Package lapack holds the factorizations, as routines that work in place on the
// device and follow the contracts of their namesakes in LAPACK.
//
//	Getrf, Getrs    LU with partial pivoting, and solving with it
//	Getri           the inverse from LU
//	Gbtrf, Gbtrs    LU of a band, and solving with it; Gbtf2 for a narrow one, on the host
//	Trtri           the inverse of a triangle
//	Potrf, Potrs    Cholesky, and solving with it
//	Geqrf, Geqp3    QR by Householder reflections, and with column pivoting
//	Unmqr, Ungqr    applying and forming the Q of Geqrf, Hetrd or Gebrd
//	Hetrd, Stedc    reduction to tridiagonal form, and its eigenproblem
//	Gebrd, Bdsdc    reduction to bidiagonal form, and its SVD
//	Gehrd, Hseqr    reduction to Hessenberg form, and on to Schur form
//	Trevc           the eigenvectors of a Schur form
//
// [Workspace.CompactQR] and [Workspace.CompactReflectors] convert to and from LAPACK's layout of reflectors.
//
// One routine serves real and complex elements, single and double, so the names
// have no letter for the type, and Aᴴ is Aᵀ for a real A.
//
// The methods of [Courier] take turns with the host, and wait. Those of [Workspace]
// only queue work, so none of them has LAPACK's info: a zero pivot, say, stays in the
// factors for the caller to read. Nor do they check their arguments. Shapes must fit,
// and matrices must be finite, with their largest elements near 1. A matrix that is
// factored or reduced must have contiguous columns, as [Workspace.Alloc] makes them.
//
// Package linalg holds the policy that users see: it checks and scales the input,
// estimates the condition, tries again, warns and reports progress.
package lapack
