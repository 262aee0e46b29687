package blas

import "github.com/tilemat/tilemat/internal/driver"

// Triangle returns the square view a as a lower or upper triangular matrix,
// whose diagonal reads as 1 if unit is set. The rest of a is never touched.
func Triangle(a driver.Operand, lower, unit bool) driver.Operand {
	a.Storage = &driver.Storage{Hi: driver.Unbounded, Unit: unit}
	if lower {
		a.Storage.Lo, a.Storage.Hi = -driver.Unbounded, 0
	}
	return a
}

// Runner queues primitives. A core.Call is one; the solvers put a throttle before it.
type Runner interface {
	Run(op driver.Op)
}

// SolveTriangular replaces b by the solution X of a·X = b, and queues each
// primitive on r. To solve X·a = b, give it a.T() and b.T().
//
// The matrix a is lower or upper triangular by its Storage, which may also be
// banded or packed. It may share a buffer with b, but no element.
//
// The system is halved until substitution can take it, so that nearly all the
// work is in a few large products, and no block is ever inverted.
func SolveTriangular(r Runner, a, b driver.Operand) {
	const leaf = driver.MaxTriangle
	n := a.Rows
	if n == 0 || b.Cols == 0 {
		return
	}
	if n <= leaf {
		r.Run(&driver.TriangularSolve{A: a, B: b})
		return
	}

	// Cutting at a multiple of the leaf keeps the products' blocks aligned.
	cut := (n + 2*leaf - 1) / (2 * leaf) * leaf
	first, second := span{0, cut}, span{cut, n - cut}
	// Only the corner of the off-diagonal block that lies in the band is not 0.
	width := max(-a.Storage.Lo, a.Storage.Hi)
	above, below := min(width, cut), min(width, n-cut)
	solved, unsolved := span{cut - above, above}, span{cut, below}
	if a.Storage.Hi > 0 {
		first, second, solved, unsolved = second, first, unsolved, solved
	}

	SolveTriangular(r, block(a, first, first), rows(b, first))
	if width > 0 {
		r.Run(&driver.Gemm{C: rows(b, unsolved), A: block(a, unsolved, solved), B: rows(b, solved), Alpha: -1, Beta: 1})
	}
	SolveTriangular(r, block(a, second, second), rows(b, second))
}

// span is a run of rows or columns.
type span struct{ start, count int }

func block(a driver.Operand, rows, cols span) driver.Operand {
	return a.Block(rows.start, cols.start, rows.count, cols.count)
}

func rows(a driver.Operand, s span) driver.Operand { return block(a, s, span{0, a.Cols}) }
