// Package schur is the host's part of the eigenproblem of a general square matrix, in
// float64 and complex128. It solves a small problem whole, and steers a large one that
// lies on a device.
//
//	Balance                 permutes and scales (balance.go)
//	Window.Reduce           the reduction to Hessenberg form (hessenberg.go)
//	Solver.Solve, Iterate   the QR algorithm, on the host or through a Store
//	Values, BackSubstitute  the eigenvalues and eigenvectors of a Schur form (vectors.go)
//	Sorted, Measure, Row    those in order, and normalized (results.go)
//
// The QR algorithm is that of Braman, Byers and Mathias. It takes turns at two steps:
// aggressive early deflation (deflate.go), which finds converged eigenvalues in a window at
// the bottom of the matrix, and a sweep (multishift.go), which chases a bulge down the
// diagonal for each two of that window's other eigenvalues. Small blocks get Francis's
// iteration, with one bulge at a time (francis.go).
//
// Complex matrices take double shifts too, so that one code serves both kinds. Scalars
// are complex128, and only the innermost loops tell the kinds apart.
//
// Matrices must be finite, with their largest elements near 1: see [Matrix.Normalize].
package schur
