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
	{
		Op: driver.Floor, Real: math.Floor, Integers: true, Exact: true,
		Domain: func(z complex128) complex128 { return 5 * z },
		exact: func(x *big.Float) *big.Float {
			truncated, side := x.Int(nil)
			if side == big.Above {
				truncated.Sub(truncated, big.NewInt(1))
			}
			return new(big.Float).SetInt(truncated)
		},
	},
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
}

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
