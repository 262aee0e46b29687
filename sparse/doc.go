// Package sparse has sparse matrices, their product with dense ones, and iterative solvers.
//
//	a := sparse.FromTriplets(dev, n, n, rows, cols, values)
//	x, err := sparse.CG(ctx, a, b)
//
// A [Matrix] holds compressed rows on a device, and does not change. Like a dense matrix, it
// carries the error of the operation that made it, and belongs to the scope that it was made in
// or from. Only functions that take a context wait. Package matio reads and writes it.
//
// # Solvers
//
// [CG], [GMRES] and [BiCGStab] solve a·x = b, [LSMR] solves least squares, and [Eigsh] finds a
// few eigenpairs. They take any [Operator]: a sparse matrix, a dense one, or a [Function]. Each
// column of b is solved in turn, and a batch is refused.
//
// A solver succeeds only if the residual, computed afresh from its result, is within the
// [Tolerance]. If it gives up, it returns its last iterate, which is finite, together with
// an error that matches [ErrNoConvergence]. After any other error the results are nil.
package sparse
