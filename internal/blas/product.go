package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file holds levels 2 and 3. A vector is a matrix of one column, so each
// function serves both levels and every storage scheme.

// gemm queues target = alpha·a·b + beta·target. Like the reference, it touches
// nothing when that changes nothing, not even a Hermitian diagonal's imaginary part.
func gemm(c *core.Call, args *Args, alpha complex128, a, b driver.Operand, beta complex128, target driver.Operand) {
	if isEmpty(target) || beta == 1 && (alpha == 0 || a.Cols == 0) {
		return
	}
	if args.Ints[SideArg] == Right {
		// Undo the transposition of coefficients, to write the target along its rows.
		a, b, target = b.T(), a.T(), target.T()
	}
	c.Run(&driver.Gemm{C: target, A: a, B: b, Alpha: alpha, Beta: beta})
}

func multiply(c *core.Call, args *Args) {
	a, b, target := coefficients(c, args)
	gemm(c, args, args.Scalars[Alpha], a, b, args.Scalars[Beta], target)
}

// multiplyVector differs from multiply as the reference's gemv does from its
// gemm: with an empty x, it does not scale y.
func multiplyVector(c *core.Call, args *Args) {
	if args.Views[B].Rows > 0 {
		multiply(c, args)
	}
}

func triangularProduct(c *core.Call, args *Args) {
	a, _, b := coefficients(c, args)
	gemm(c, args, args.Scalars[Alpha], a, clone(c, b), 0, b)
}

func triangularSolve(c *core.Call, args *Args) {
	a, _, b := coefficients(c, args)
	assignScaled(c, b, b, args.Scalars[Alpha])
	if args.Scalars[Alpha] != 0 {
		SolveTriangular(c, a, b)
	}
}

func outerProduct(c *core.Call, args *Args) {
	gemm(c, args, args.Scalars[Alpha], args.Views[A], args.Views[B].T(), 1, args.Views[C])
}

func outerProductConjugated(c *core.Call, args *Args) {
	gemm(c, args, args.Scalars[Alpha], args.Views[A], args.Views[B].H(), 1, args.Views[C])
}

func rankUpdate(c *core.Call, args *Args)       { updateTriangle(c, args, args.Views[A], false) }
func pairedRankUpdate(c *core.Call, args *Args) { updateTriangle(c, args, args.Views[B], true) }

// updateTriangle makes the symmetric or Hermitian target α·a·bᵀ + β·target. If
// paired, it adds the mirror image of that product too.
func updateTriangle(c *core.Call, args *Args, b driver.Operand, paired bool) {
	a, alpha := args.Views[A], args.Scalars[Alpha]
	mirror, mirrorAlpha := Trans, alpha
	if args.routine.Form == Hermitian {
		mirror, mirrorAlpha = ConjTrans, complex(real(alpha), -imag(alpha))
	}
	array, copied := contiguous(c, args, C)
	target := args.structured(array, a.Rows, a.Rows)
	gemm(c, args, alpha, a, Transposed(b, mirror), args.Scalars[Beta], target)
	if paired {
		gemm(c, args, mirrorAlpha, b, Transposed(a, mirror), 1, target)
	}
	if copied {
		c.Run(driver.Copy(args.Views[C], array))
	}
}
