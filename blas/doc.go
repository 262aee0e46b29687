// Package blas is the BLAS on device matrices: levels 1 to 3 and CLBlast's extras,
// in half, single and double precision and both complex types.
//
// # Views
//
// Routines take views, so they have no arguments for sizes, offsets, leading
// dimensions or increments. A transposed factor is a.T() or a.H(), and a vector is
// any matrix of one row or one column:
//
//	err := blas.Gemm(alpha, a, b.T(), beta, c)
//	err = blas.Axpy(-2, a.Row(0), a.Row(1))
//
// [Vector] and [General] make a view of raw data in any of the BLAS's layouts,
// and check that the data is long enough.
//
// No routine takes a matrix that is a batch. The methods of tilemat.Matrix do.
//
// # Special matrices
//
// An [Uplo] names the triangle that is stored in the view as it is passed. A
// routine touches only the elements that the reference BLAS does: the other
// triangle, a unit diagonal and the padding between rows may hold anything.
//
// A band array with kl diagonals below the main one and ku above has element
// (i, j) at (i, kl+j−i) if its [Layout] is RowMajor, and at (ku+i−j, j) if it is
// ColMajor. A packed array is a vector that holds a triangle row after row, or
// column after column.
//
// # Results and errors
//
// Routines queue their work and return at once. Dot products, norms and indices
// are 1×1 matrices on the device, which carry any error; the other routines
// return theirs. An error names the argument, and leaves the target as it was.
//
// Where β is 0 the target is not read, and where α is 0 neither are the factors.
// A source that overlaps the target acts as a copy of it would.
//
// Indices start at 0. Ties go to the first, a NaN beats every number, and the
// index in an empty vector is −1.
package blas
