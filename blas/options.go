package blas

import (
	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/blas"
)

// Real is the real floating-point element types.
type Real interface {
	tilemat.Float16 | float32 | float64
}

// Float is the floating-point element types, real and complex.
type Float interface {
	Real | complex64 | complex128
}

// Layout says whether raw data runs along rows or down columns.
type Layout int

// The layouts. These and the other options have CBLAS's values.
const (
	RowMajor Layout = blas.RowMajor
	ColMajor Layout = blas.ColMajor
)

// Transpose chooses op(A).
type Transpose int

// The choices of op(A): A, Aᵀ and Aᴴ.
const (
	NoTrans   Transpose = blas.NoTrans
	Trans     Transpose = blas.Trans
	ConjTrans Transpose = blas.ConjTrans
)

// Uplo names the triangle that is stored.
type Uplo int

// The triangles.
const (
	Upper Uplo = blas.Upper
	Lower Uplo = blas.Lower
)

// Diag says whether a triangular matrix's diagonal is stored or taken as ones.
type Diag int

// The diagonals.
const (
	NonUnit Diag = blas.NonUnit
	Unit    Diag = blas.Unit
)

// Side says on which side of a product the special matrix stands.
type Side int

// The sides.
const (
	Left  Side = blas.Left
	Right Side = blas.Right
)

// Option adjusts a constructor, a reduction or a solver. There is none so far:
// the parameter lets one be added without breaking a program.
type Option interface{ blasOption() }
