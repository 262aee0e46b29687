package drivertest

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/driver"
)

// This file extends the reference for the complex functions to the whole plane,
// by the symmetries and special values of Annex G of the C standard.

// A specialValue says that f(x + iy) = re + i·im.
type specialValue struct{ x, y, re, im float64 }

// symmetry tells how a function follows from its values in the upper half plane,
// beyond f(conj z) = conj f(z).
type symmetry int

const (
	noParity symmetry = iota
	oddParity
	evenParity
)

type complexFunction struct {
	exact    func(bigComplex) bigComplex
	symmetry symmetry
	// special lists the poles, and the arguments that are not finite, where 2 stands
	// for any finite part but 0. Those that it leaves out give NaN in both parts.
	// Where C leaves a sign open, it has the one that all back ends agree on.
	special []specialValue
}

var complexFunctions = func() map[driver.Opcode]complexFunction {
	const pi = math.Pi
	inf, nan, minus0 := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	return map[driver.Opcode]complexFunction{
		driver.Sqrt: {bigComplex.sqrt, noParity, []specialValue{
			{-inf, 0, 0, inf}, {-inf, 2, 0, inf}, {-inf, nan, nan, inf}, {inf, 0, inf, 0}, {inf, 2, inf, 0}, {inf, nan, inf, nan},
			{-inf, inf, inf, inf}, {-2, inf, inf, inf}, {0, inf, inf, inf}, {2, inf, inf, inf}, {inf, inf, inf, inf}, {nan, inf, inf, inf},
		}},
		driver.Exp: {bigComplex.exp, noParity, []specialValue{
			{-inf, 0, 0, 0}, {-inf, 2, minus0, 0}, {-inf, inf, 0, 0}, {-inf, nan, 0, 0},
			{inf, 0, inf, 0}, {inf, 2, -inf, inf}, {inf, inf, inf, nan}, {inf, nan, inf, nan}, {nan, 0, nan, 0},
		}},
		driver.Log: {bigComplex.log, noParity, []specialValue{
			{minus0, 0, -inf, pi}, {0, 0, -inf, 0},
			{-inf, 0, inf, pi}, {-inf, 2, inf, pi}, {-inf, inf, inf, 3 * pi / 4}, {-inf, nan, inf, nan},
			{inf, 0, inf, 0}, {inf, 2, inf, 0}, {inf, inf, inf, pi / 4}, {inf, nan, inf, nan},
			{-2, inf, inf, pi / 2}, {0, inf, inf, pi / 2}, {2, inf, inf, pi / 2}, {nan, inf, inf, nan},
		}},
		driver.Acosh: {bigComplex.acosh, noParity, []specialValue{
			{-inf, 0, inf, pi}, {-inf, 2, inf, pi}, {-inf, inf, inf, 3 * pi / 4}, {-inf, nan, inf, nan},
			{inf, 0, inf, 0}, {inf, 2, inf, 0}, {inf, inf, inf, pi / 4}, {inf, nan, inf, nan},
			{-2, inf, inf, pi / 2}, {0, inf, inf, pi / 2}, {2, inf, inf, pi / 2}, {nan, inf, inf, nan}, {0, nan, nan, pi / 2},
		}},
		driver.Sinh: {bigComplex.sinh, oddParity, []specialValue{
			{0, inf, 0, nan}, {0, nan, 0, nan}, {nan, 0, nan, 0},
			{inf, 0, inf, 0}, {inf, 2, -inf, inf}, {inf, inf, inf, nan}, {inf, nan, inf, nan},
		}},
		driver.Cosh: {bigComplex.cosh, evenParity, []specialValue{
			{0, inf, nan, 0}, {0, nan, nan, 0}, {nan, 0, nan, 0},
			{inf, 0, inf, 0}, {inf, 2, -inf, inf}, {inf, inf, inf, nan}, {inf, nan, inf, nan},
		}},
		driver.Tanh: {bigComplex.tanh, oddParity, []specialValue{
			{0, inf, 0, nan}, {0, nan, 0, nan}, {nan, 0, nan, 0},
			{inf, 0, 1, 0}, {inf, 2, 1, minus0}, {inf, inf, 1, 0}, {inf, nan, 1, 0},
		}},
		driver.Asin: {bigComplex.asin, oddParity, []specialValue{
			{0, inf, 0, inf}, {2, inf, 0, inf}, {nan, inf, nan, inf}, {0, nan, 0, nan},
			{inf, 0, pi / 2, inf}, {inf, 2, pi / 2, inf}, {inf, inf, pi / 4, inf}, {inf, nan, nan, inf},
		}},
		driver.Atanh: {bigComplex.atanh, oddParity, []specialValue{
			{1, 0, inf, 0}, {0, inf, 0, pi / 2}, {2, inf, 0, pi / 2}, {nan, inf, 0, pi / 2}, {0, nan, 0, nan},
			{inf, 0, 0, pi / 2}, {inf, 2, 0, pi / 2}, {inf, inf, 0, pi / 2}, {inf, nan, 0, nan},
		}},
		// C has no such function. An infinity gives its direction.
		driver.Sign: {func(z bigComplex) bigComplex { return z.over(z.abs()) }, oddParity, []specialValue{
			{0, 0, 0, 0}, {0, inf, 0, 1}, {2, inf, 0, 1}, {inf, 0, 1, 0}, {inf, 2, 1, 0}, {inf, inf, math.Sqrt2 / 2, math.Sqrt2 / 2},
		}},
	}
}()

// inUpperHalf returns f(x + iy) where the tables and formulas hold.
func (f complexFunction) inUpperHalf(x, y float64) complex128 {
	// The entries for 0 serve −0 too, unless it has its own.
	for _, key := range []float64{x, x + 0} {
		for _, s := range f.special {
			if sameBits(s.x, key) && sameBits(s.y, y) {
				return complex(s.re, s.im)
			}
		}
	}
	if !isFinite(complex(x, y)) {
		return cmplx.NaN()
	}
	return f.exact(bigComplexOf(complex(x, y))).rounded()
}

func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func isFinite(z complex128) bool { return !cmplx.IsInf(z) && !cmplx.IsNaN(z) }

// annexG returns the value of one of C's complex functions of one argument, or of Sign.
func annexG(op driver.Opcode, z complex128) complex128 {
	x, y := real(z), imag(z)
	// rotated is −i·f(iz), by which C defines the circular functions.
	rotated := func(op driver.Opcode) complex128 {
		w := annexG(op, complex(-y, x))
		return complex(imag(w), -real(w))
	}
	signX, signY := math.Copysign(1, x), math.Copysign(1, y)
	switch op {
	case driver.Sin:
		return rotated(driver.Sinh)
	case driver.Tan:
		return rotated(driver.Tanh)
	case driver.Atan:
		return rotated(driver.Atanh)
	case driver.Asinh:
		return rotated(driver.Asin)
	case driver.Cos:
		return annexG(driver.Cosh, complex(-y, x))
	case driver.Acos:
		w := complexFunctions[driver.Acosh].inUpperHalf(x, math.Abs(y))
		return complex(imag(w), -signY*real(w))
	case driver.Abs:
		if !isFinite(z) {
			return complex(math.Hypot(x, y), 0)
		}
		return bigComplex{bigComplexOf(z).abs(), bigOf(0)}.rounded()
	}
	f := complexFunctions[op]
	if f.symmetry != noParity {
		x = math.Abs(x)
	}
	w := f.inUpperHalf(x, math.Abs(y))
	switch f.symmetry {
	case oddParity:
		return complex(signX*real(w), signY*imag(w))
	case evenParity:
		return complex(real(w), signX*signY*imag(w))
	}
	return complex(real(w), signY*imag(w))
}
