// Package linalg is the factorizations and solvers without element types in
// their signatures. The public package of the same name documents them, and the
// wasm build shares them.
//
// Package lapack does the arithmetic. This package is the policy around it:
//
//   - It checks the input, and scales it by powers of 2 so that nothing overflows
//     or underflows (scale.go, symmetry.go).
//   - A short job speculates that no scaling is needed, which saves a wait, and
//     starts again if that was wrong (read.go).
//   - It estimates the condition number, and warns (condition.go).
//   - It factors again where pivoting was unsafe (equilibrate.go), and decides the
//     rank of a least-squares problem (lstsq.go).
//   - Where double precision is emulated, it solves in single and refines (refine.go).
//   - It takes methods that need only products where it can show them to be safe: for
//     the QR of a tall matrix (choleskyqr.go), and for the exponential (taylor.go).
//   - It keeps the device's queue short, so that it can report progress and stop
//     when it is cancelled (throttle.go).
//
// These operations are built on that policy and on each other:
//
//	complement.go              the full U, V and Q, and the null space
//	truncated.go, lanczos.go   the truncated SVD, with chebyshev.go for a flat spectrum
//	generalized.go             the generalized Hermitian eigenproblem
//	pivotedqr.go               QR with column pivoting
//	structured.go              what triangular.go and banded.go share
//	transposed.go, update.go   transposed solves, and Cholesky's update
//	eig.go, eig_*.go           the Schur form and eigenvectors of a general matrix
//	sqrtm.go, logm.go          matrix functions, on a Schur form
//	sylvester.go, equation.go  matrix equations, likewise
//
// Most functions wait for the device a few times, and none once a column. One whose
// result may have lost its digits returns it together with an error that matches
// core.ErrIllConditioned; after any other error the results are nil.
package linalg
