package linalg

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
)

// Determinant is a product that neither overflows nor underflows.
type Determinant struct {
	mantissa complex128
	exponent int
}

func (j *job) determinant(a *view) Determinant {
	one := shaped(a.Type, 1, 1)
	results, read := j.trySmall(driver.SmallDeterminant, []*view{a}, []*view{one, one, one}, func(results []*view) []*view { return results[:1] })
	if results != nil {
		// A value that is out of the type's range must be found as a mantissa and an exponent.
		if value := read[0].values()[0]; value != 0 && moderate(a.Type, cmplx.Abs(value)) {
			d := Determinant{mantissa: 1}
			d.multiply(value, 0)
			return d
		}
		j.declineSmall()
	}
	return j.factorLU(a).determinant()
}

// multiply multiplies by z·2^exponent.
func (d *Determinant) multiply(z complex128, exponent int) {
	_, shift := math.Frexp(cmplx.Abs(d.mantissa * z))
	d.mantissa = ldexp(d.mantissa*z, -shift)
	d.exponent += exponent + shift
}

func ldexp(z complex128, exponent int) complex128 {
	return complex(math.Ldexp(real(z), exponent), math.Ldexp(imag(z), exponent))
}

// Value returns the determinant, which may overflow or underflow.
func (d Determinant) Value() complex128 {
	if d.mantissa == 0 {
		return 0 // never −0
	}
	return ldexp(d.mantissa, d.exponent)
}

// Log returns the determinant as sign·exp(logAbs), where |sign| is 1; or 0 and −Inf.
func (d Determinant) Log() (sign complex128, logAbs float64) {
	if d.mantissa == 0 {
		return 0, math.Inf(-1)
	}
	// Doubling the mantissa makes the logarithm of 1 exactly 0.
	return lapack.Phase(d.mantissa), math.Log(2*cmplx.Abs(d.mantissa)) + float64(d.exponent-1)*math.Ln2
}
