package blas

import "math"

// Givens returns the rotation [c s; −conj(s) c] that takes (a, b) to (r, 0).
//
// For real numbers, r has the sign of the larger, and z encodes c and s as the
// reference's rotg does. For complex ones, r has the phase of a, and z is 0.
func Givens(a, b complex128, isComplex bool) (c, s, r, z complex128) {
	if b == 0 {
		return 1, 0, a, 0
	}
	// Dividing by the largest part keeps the squares in range, and gives
	// subnormal numbers their digits back.
	scale := max(math.Abs(real(a)), math.Abs(imag(a)), math.Abs(real(b)), math.Abs(imag(b)))
	phase := direction(a)
	a, b = over(a, scale), over(b, scale)
	length := math.Hypot(modulus(a), modulus(b))
	if isComplex {
		s = over(phase*complex(real(b), -imag(b)), length)
		return complex(modulus(a)/length, 0), s, complex(real(phase)*length*scale, imag(phase)*length*scale), 0
	}

	aLeads := modulus(a) > modulus(b)
	if aLeads {
		length = math.Copysign(length, real(a))
	} else {
		length = math.Copysign(length, real(b))
	}
	c, s, z = over(a, length), over(b, length), 1
	if aLeads {
		z = s
	} else if c != 0 {
		z = complex(1/real(c), 0)
	}
	return c, s, complex(length*scale, 0), z
}

func modulus(z complex128) float64 { return math.Hypot(real(z), imag(z)) }

func over(z complex128, d float64) complex128 { return complex(real(z)/d, imag(z)/d) }

// direction returns z/|z|, and 1 for 0.
func direction(z complex128) complex128 {
	if z == 0 {
		return 1
	}
	z = over(z, max(math.Abs(real(z)), math.Abs(imag(z))))
	return over(z, modulus(z))
}

// The flags of a modified rotation, which say which of its elements are given.
const (
	IdentityFlag    = -2
	FullFlag        = -1
	OffDiagonalFlag = 0 // the diagonal is 1
	DiagonalFlag    = 1 // h12 is 1 and h21 is −1
)

// Rotation is a modified Givens rotation. H is in column order, with 0 for
// each element that the flag implies.
type Rotation struct {
	Flag int
	H    [4]float64
}

// ModifiedGivens returns the modified rotation that clears the second element
// of (√d1·x1, √d2·y1), and the new d1, d2 and x1. Where there is none, all are 0.
func ModifiedGivens(d1, d2, x1, y1 float64) (p Rotation, newD1, newD2, newX1 float64) {
	weight1, weight2 := d1*x1*x1, d2*y1*y1
	var h11, h21, h12, h22 float64
	switch {
	case d1 < 0:
		return Rotation{Flag: FullFlag}, 0, 0, 0
	case d2 == 0 || y1 == 0:
		return Rotation{Flag: IdentityFlag}, d1, d2, x1
	case math.Abs(weight1) > math.Abs(weight2):
		p.Flag = OffDiagonalFlag
		h11, h21, h12, h22 = 1, -y1/x1, d2*y1/(d1*x1), 1
	case d2 < 0:
		return Rotation{Flag: FullFlag}, 0, 0, 0
	case d1 == 0: // x1 has no weight, so the two just change places
		p.Flag = DiagonalFlag
		h21, h12 = -1, 1
		d1, d2, x1 = d2, d1, y1
	default:
		p.Flag = DiagonalFlag
		h11, h21, h12, h22 = d1*x1/(d2*y1), -1, 1, x1/y1
		d1, d2, x1 = d2, d1, y1
	}
	determinant := float64(h11*h22) - float64(h12*h21)
	if determinant <= 0 {
		return Rotation{Flag: FullFlag}, 0, 0, 0
	}

	d1, row1 := rescaled(d1 / determinant)
	d2, row2 := rescaled(d2 / determinant)
	switch {
	case row1 != 1 || row2 != 1:
		p = Rotation{FullFlag, [4]float64{h11 * row1, h21 * row2, h12 * row1, h22 * row2}}
	case p.Flag == OffDiagonalFlag:
		p.H[1], p.H[2] = h21, h12
	default:
		p.H[0], p.H[3] = h11, h22
	}
	return p, d1, d2, x1 * determinant * row1
}

// rescaled brings a weight to within 4096² of 1, and returns with it the factor
// by which its row of the rotation makes up for that.
func rescaled(d float64) (weight, factor float64) {
	const step = 4096.0
	factor = 1
	for d != 0 && math.Abs(d) <= 1/(step*step) {
		d, factor = d*(step*step), factor/step
	}
	for math.Abs(d) > step*step && !math.IsInf(d, 0) {
		d, factor = d/(step*step), factor*step
	}
	return d, factor
}
