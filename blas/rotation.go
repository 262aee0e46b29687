package blas

import (
	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/core"
)

// Rotg returns the rotation with which [Rot] takes (a, b) to (r, 0). It runs on the host.
//
// For real numbers, r has the sign of the larger, and z encodes c and s as in the
// reference BLAS. For complex ones, c is real, r has the phase of a, and z is 0.
func Rotg[T Float](a, b T) (c, s, r, z T) {
	cos, sin, length, code := blas.Givens(widen(a), widen(b), core.TypeOf[T]().IsComplex())
	return core.Narrow[T](cos), core.Narrow[T](sin), core.Narrow[T](length), core.Narrow[T](code)
}

// RotationFlag says which elements of a modified rotation are given.
type RotationFlag int

// The flags, with the reference BLAS's values.
const (
	IdentityRotation    RotationFlag = blas.IdentityFlag    // none
	FullRotation        RotationFlag = blas.FullFlag        // all four
	OffDiagonalRotation RotationFlag = blas.OffDiagonalFlag // h21 and h12; the diagonal is 1
	DiagonalRotation    RotationFlag = blas.DiagonalFlag    // h11 and h22; h21 is −1 and h12 is 1
)

// Rotation is a modified Givens rotation.
type Rotation[T Real] struct {
	Flag RotationFlag
	// H holds h11, h21, h12 and h22.
	H [4]T
}

// Rotmg returns the modified rotation with which [Rotm] clears the second element
// of (√d1·x1, √d2·y1), and the new d1, d2 and x1. Where there is no such rotation,
// as for a negative d1, its elements and all three are 0. It runs on the host.
func Rotmg[T Real](d1, d2, x1, y1 T) (rotation Rotation[T], newD1, newD2, newX1 T) {
	in := func(v T) float64 { return real(widen(v)) }
	out := func(v float64) T { return core.Narrow[T](complex(v, 0)) }
	p, e1, e2, x := blas.ModifiedGivens(in(d1), in(d2), in(x1), in(y1))
	rotation.Flag = RotationFlag(p.Flag)
	for i, h := range p.H {
		rotation.H[i] = out(h)
	}
	return rotation, out(e1), out(e2), out(x)
}
