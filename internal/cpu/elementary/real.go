// Package elementary computes the elementary functions in double precision.
package elementary

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/driver"
)

// Real returns the function of an opcode from Exp to Sigmoid.
func Real(op driver.Opcode) func(float64) float64 {
	return [...]func(float64) float64{math.Exp, math.Log, math.Sin, math.Cos, math.Tan, math.Asin, math.Acos, math.Atan,
		math.Sinh, math.Cosh, math.Tanh, math.Asinh, math.Acosh, math.Atanh, sigmoid}[op-driver.Exp]
}

func sigmoid(x float64) float64 {
	e := math.Exp(-math.Abs(x))
	if x < 0 {
		return e / (1 + e)
	}
	return 1 / (1 + e)
}

// Pow is C's pow.
func Pow(x, y float64) float64 { return math.Pow(x, y) }

// Complex returns the function of Sign, or of an opcode from Sqrt to Atanh.
func Complex(op driver.Opcode) func(complex128) complex128 {
	if op == driver.Sign {
		return func(z complex128) complex128 {
			if r := cmplx.Abs(z); r != 0 {
				return complex(real(z)/r, imag(z)/r)
			}
			return z
		}
	}
	return [...]func(complex128) complex128{cmplx.Sqrt, cmplx.Exp, cmplx.Log, cmplx.Sin, cmplx.Cos, cmplx.Tan, cmplx.Asin, cmplx.Acos, cmplx.Atan,
		cmplx.Sinh, cmplx.Cosh, cmplx.Tanh, cmplx.Asinh, cmplx.Acosh, cmplx.Atanh}[op-driver.Sqrt]
}

// ComplexDiv returns z/w.
func ComplexDiv(z, w complex128) complex128 { return z / w }

// ComplexPow returns the principal value of z to the power w.
func ComplexPow(z, w complex128) complex128 { return cmplx.Exp(w * cmplx.Log(z)) }
