package tilemat

import "github.com/tilemat/tilemat/internal/core"

// Convert returns m with elements of type To, rounded to nearest. To int32 it
// truncates and saturates, and NaN gives 0. It does not drop an imaginary part:
// that takes [Real].
func Convert[To, From Element](m *Matrix[From]) *Matrix[To] {
	return typed[To](m.core().Convert(core.TypeOf[To]()))
}

// Real returns the real parts of z. R is float32 for complex64, float64 for
// complex128, and otherwise z's own type.
func Real[R, Z Element](z *Matrix[Z]) *Matrix[R] { return typed[R](z.core().Real(core.TypeOf[R]())) }

// Imag returns the imaginary parts of z. R is as for [Real].
func Imag[R, Z Element](z *Matrix[Z]) *Matrix[R] { return typed[R](z.core().Imag(core.TypeOf[R]())) }

// Complex returns re + im·i. Z is complex64 for float32, and complex128 for float64.
func Complex[Z, R Element](re, im *Matrix[R]) *Matrix[Z] {
	return typed[Z](re.core().Complex(core.TypeOf[Z](), im.core()))
}
