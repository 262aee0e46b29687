package drivertest

import (
	"math"
	"math/big"
	"math/cmplx"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// Function is a row of the test table of element-wise functions. That one row has the
// function tested on every back end: here for accuracy over the whole range of each
// type, and in the root package through its method, on every type and view.
type Function struct {
	Op driver.Opcode
	// Real, or Real2 for two arguments, is package math's version. It decides the
	// special values, and exact or exact2 all others.
	Real   func(x float64) float64
	Real2  func(x, y float64) float64
	exact  func(x *big.Float) *big.Float
	exact2 func(x, y *big.Float) *big.Float
	// Complex is a version that is accurate at moderate arguments, or nil if complex
	// types are refused. The reference is exactComplex, or else annexG.
	Complex      func(z complex128) complex128
	exactComplex func(z complex128) complex128
	// cancels reports where the real part is held only to the size of the larger part.
	cancels func(z complex128) bool
	// Integers says that Int32 is taken too, and Exact that no error is allowed.
	Integers, Exact bool
	// sampled spares a software GPU the types Float16 and Complex128, whose kernels are
	// the same text as those of Float32 and Complex64.
	sampled bool
	// Domain, if not nil, maps a value in ±(0, 1) to one that suits the function.
	Domain func(z complex128) complex128
}

// Functions is the table. Pow is not in it, as it has tests of its own.
var Functions = []Function{
	{Op: driver.Sqrt, Real: math.Sqrt, exact: bigSqrt, Complex: cmplx.Sqrt, Domain: rightHalf},
	{Op: driver.Exp, Real: math.Exp, exact: bigExp, Complex: cmplx.Exp},
	{Op: driver.Log, Real: math.Log, exact: bigLog, Complex: cmplx.Log, cancels: nearUnitCircle, Domain: rightHalf},
	{Op: driver.Sin, Real: math.Sin, exact: func(x *big.Float) *big.Float { return bigSin(x, 0) }, Complex: cmplx.Sin},
	{Op: driver.Cos, Real: math.Cos, exact: func(x *big.Float) *big.Float { return bigSin(x, 1) }, Complex: cmplx.Cos},
	{Op: driver.Tan, Real: math.Tan, exact: bigTan, Complex: cmplx.Tan},
	{Op: driver.Asin, Real: math.Asin, exact: odd(bigAsin), Complex: cmplx.Asin},
	{Op: driver.Acos, Real: math.Acos, exact: bigAcos, Complex: cmplx.Acos},
	{Op: driver.Atan, Real: math.Atan, exact: odd(bigAtan), Complex: cmplx.Atan},
	{Op: driver.Sinh, Real: math.Sinh, exact: odd(bigSinh), Complex: cmplx.Sinh},
	{Op: driver.Cosh, Real: math.Cosh, exact: bigCosh, Complex: cmplx.Cosh},
	{Op: driver.Tanh, Real: math.Tanh, exact: odd(bigTanh), Complex: cmplx.Tanh},
	{Op: driver.Asinh, Real: math.Asinh, exact: odd(bigAsinh), Complex: cmplx.Asinh},
	{Op: driver.Acosh, Real: math.Acosh, exact: bigAcosh, Complex: cmplx.Acosh, Domain: func(z complex128) complex128 { return z + 2 }},
	{Op: driver.Atanh, Real: math.Atanh, exact: odd(bigAtanh), Complex: cmplx.Atanh},
	{Op: driver.Sigmoid, Real: func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }, exact: bigSigmoid},
	rounding(driver.Floor, math.Floor, big.ToNegativeInf),
	rounding(driver.Ceil, math.Ceil, big.ToPositiveInf),
	rounding(driver.Round, math.RoundToEven, big.ToNearestEven),
	rounding(driver.Trunc, math.Trunc, big.ToZero),
	{
		Op: driver.Log1p, Real: math.Log1p,
		exact:   func(x *big.Float) *big.Float { return bigLongLog(new(big.Float).SetPrec(1200).Add(x, bigOne)) },
		Complex: func(z complex128) complex128 { return cmplx.Log(1 + z) },
		cancels: func(z complex128) bool { return nearUnitCircle(1 + z) },
		exactComplex: func(z complex128) complex128 {
			if !isFinite(z) {
				return annexG(driver.Log, z)
			}
			if z == -1 {
				return annexG(driver.Log, complex(0, imag(z)))
			}
			w := bigComplexOf(z)
			return bigComplex{bigAdd(w.re, bigOne), w.im}.log().rounded()
		},
	},
	{Op: driver.Atan2, Real2: math.Atan2, exact2: bigAtan2},
	{Op: driver.Hypot, Real2: math.Hypot, exact2: func(x, y *big.Float) *big.Float { return bigComplex{x, y}.abs() }, sampled: true},
	{Op: driver.Mod, Real2: flooredMod, exact2: bigMod, Integers: true, Exact: true, Domain: awayFromZero, sampled: true},
	{
		Op: driver.Expm1, Real: math.Expm1, exact: bigExpm1, exactComplex: exactComplexExpm1, sampled: true,
		Complex: func(z complex128) complex128 { return cmplx.Exp(z) - 1 },
		cancels: func(z complex128) bool { return isFinite(z) && imag(z) != 0 && math.Abs(real(z)) < 40 },
	},
	logarithm(driver.Log2, math.Log2, 2),
	logarithm(driver.Log10, math.Log10, 10),
	{Op: driver.Erf, Real: math.Erf, exact: bigErf, sampled: true},
	{Op: driver.Erfc, Real: math.Erfc, exact: bigErfc, sampled: true},
}

// rounding returns the row of a function that rounds to whole numbers.
func rounding(op driver.Opcode, f func(float64) float64, mode big.RoundingMode) Function {
	return Function{
		Op: op, Real: f, Integers: true, Exact: true, sampled: op != driver.Floor,
		Domain: func(z complex128) complex128 { return 4 * z },
		exact: func(x *big.Float) *big.Float {
			if x.IsInt() {
				return x
			}
			// Beside 2⁶⁰, the last of 61 bits is worth 1.
			shift := bigOf(float64(x.Sign()) * 0x1p60)
			whole := bigSub(new(big.Float).SetPrec(61).SetMode(mode).Add(x, shift), shift)
			return bigMul(whole.Abs(whole), bigOf(float64(x.Sign())))
		},
	}
}

// logarithm returns the row of the logarithm to a base.
func logarithm(op driver.Opcode, f func(float64) float64, base float64) Function {
	scaled := func(w complex128) complex128 { return complex(real(w)/math.Log(base), imag(w)/math.Log(base)) }
	divisor := bigLog(bigOf(base))
	return Function{
		Op: op, Real: f, cancels: nearUnitCircle, Domain: rightHalf, sampled: true,
		exact:        func(x *big.Float) *big.Float { return bigQuo(bigLog(x), divisor) },
		Complex:      func(z complex128) complex128 { return scaled(cmplx.Log(z)) },
		exactComplex: func(z complex128) complex128 { return scaled(annexG(driver.Log, z)) },
	}
}

// flooredMod is the remainder that has the sign of the divisor.
func flooredMod(x, y float64) float64 {
	rest := math.Mod(x, y)
	if rest != 0 && (rest < 0) != (y < 0) {
		rest += y
	}
	return math.Copysign(rest, y)
}

func exactComplexExpm1(z complex128) complex128 {
	w := annexG(driver.Exp, z)
	if !isFinite(z) {
		return w - 1
	}
	sine := bigSin(bigScale(bigOf(imag(z)), -1), 0)
	re, _ := bigSub(bigMul(bigExpm1(bigOf(real(z))), bigSin(bigOf(imag(z)), 1)), bigScale(bigMul(sine, sine), 1)).Float64()
	return complex(re, imag(w))
}

func awayFromZero(z complex128) complex128 { return z + complex(math.Copysign(1, real(z)), 0) }

func rightHalf(z complex128) complex128 { return complex(math.Abs(real(z)), imag(z)) }

func nearUnitCircle(z complex128) bool { return cmplx.Abs(z) > 0.5 && cmplx.Abs(z) < 2 }

// functionOf returns op's row, or one with no more than Op if there is none.
func functionOf(op driver.Opcode) Function {
	if i := slices.IndexFunc(Functions, func(f Function) bool { return f.Op == op }); i >= 0 {
		return Functions[i]
	}
	return Function{Op: op}
}

// Exact returns the value of a real function of one argument, rounded to float64.
func Exact(op driver.Opcode, x float64) float64 {
	f := functionOf(op)
	rough := f.Real(x)
	if math.IsNaN(rough) || x == 0 || math.IsInf(x, 0) || math.Abs(x) == 1 && (rough == 0 || math.IsInf(rough, 0)) {
		return rough
	}
	y, _ := f.exact(bigOf(x)).Float64()
	return y
}

// Exact2 is Exact for two arguments.
func Exact2(op driver.Opcode, x, y float64) float64 {
	f := functionOf(op)
	if x == 0 || y == 0 || !isFinite(complex(x, y)) {
		return f.Real2(x, y)
	}
	value, _ := f.exact2(bigOf(x), bigOf(y)).Float64()
	return value
}

// ExactComplex is Exact for a complex argument. It also knows Abs and Sign.
func ExactComplex(op driver.Opcode, z complex128) complex128 {
	if f := functionOf(op).exactComplex; f != nil {
		return f(z)
	}
	return annexG(op, z)
}
