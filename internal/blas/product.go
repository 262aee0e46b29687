package blas

import "github.com/tilemat/tilemat/internal/driver"

// This file holds levels 2 and 3. A vector is a matrix of one column, so each
// function serves both levels and every storage scheme.

// gemm queues target = alpha·a·b + beta·target. Like the reference, it touches
// nothing when that changes nothing, not even a Hermitian diagonal's imaginary part.
func (c *Args) gemm(alpha complex128, a, b driver.Operand, beta complex128, target driver.Operand) {
	if isEmpty(target) || beta == 1 && (alpha == 0 || a.Cols == 0) {
		return
	}
	if c.Ints[SideArg] == Right {
		// Undo the transposition of coefficients, to write the target along its rows.
		a, b, target = b.T(), a.T(), target.T()
	}
	c.run(&driver.Gemm{C: target, A: a, B: b, Alpha: alpha, Beta: beta})
}

func multiply(c *Args) {
	a, b, target := c.coefficients()
	c.gemm(c.Scalars[Alpha], a, b, c.Scalars[Beta], target)
}

// multiplyVector differs from multiply as the reference's gemv does from its
// gemm: with an empty x, it does not scale y.
func multiplyVector(c *Args) {
	if c.Views[B].Rows > 0 {
		multiply(c)
	}
}

func triangularProduct(c *Args) {
	a, _, b := c.coefficients()
	c.gemm(c.Scalars[Alpha], a, c.clone(b), 0, b)
}

func triangularSolve(c *Args) {
	a, _, b := c.coefficients()
	c.assignScaled(b, b, c.Scalars[Alpha])
	if c.err == nil && c.Scalars[Alpha] != 0 {
		c.err = SolveTriangular(c.machine.Run, a, b)
	}
}

func outerProduct(c *Args) {
	c.gemm(c.Scalars[Alpha], c.Views[A], c.Views[B].T(), 1, c.Views[C])
}

func outerProductConjugated(c *Args) {
	c.gemm(c.Scalars[Alpha], c.Views[A], c.Views[B].H(), 1, c.Views[C])
}

func rankUpdate(c *Args)       { c.updateTriangle(c.Views[A], false) }
func pairedRankUpdate(c *Args) { c.updateTriangle(c.Views[B], true) }

// updateTriangle makes the symmetric or Hermitian target α·a·bᵀ + β·target. If
// paired, it adds the mirror image of that product too.
func (c *Args) updateTriangle(b driver.Operand, paired bool) {
	a, alpha := c.Views[A], c.Scalars[Alpha]
	mirror, mirrorAlpha := Trans, alpha
	if c.routine.Form == Hermitian {
		mirror, mirrorAlpha = ConjTrans, complex(real(alpha), -imag(alpha))
	}
	array, copied := c.adjacent(C)
	target := c.special(array, a.Rows, a.Rows)
	c.gemm(alpha, a, Transposed(b, mirror), c.Scalars[Beta], target)
	if paired {
		c.gemm(mirrorAlpha, b, Transposed(a, mirror), 1, target)
	}
	if copied {
		c.run(driver.Copy(c.Views[C], array))
	}
}
