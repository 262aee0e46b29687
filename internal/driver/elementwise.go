package driver

import (
	"math"

	"github.com/tilemat/tilemat/internal/elementary"
)

// This file is the table of element-wise operations. The back ends, the methods of
// Matrix and their JavaScript all follow from it. To add a function, give it an
// opcode and a row, and run `go generate ./...`.

//go:generate go run ./gen ../..

// Opcode is what an instruction does. The order of the opcodes means nothing.
//
// Real functions keep within 8 ulp, with IEEE results for special values; complex
// ones take principal values; Int32 wraps.
type Opcode uint8

// The opcodes. A, B, C, Slot and Type are the fields of their [Instr].
const (
	Load   Opcode = iota // Inputs[Slot] at (i, j)
	Scalar               // Scalars[Slot], rounded to Type
	Row                  // i
	Col                  // j
	// Take is Inputs[Slot] at row A and column B of the current member, or 0 if
	// that is out of range.
	Take
	// Random runs Threefry-2x32-20 on the counter (A, B) with the Int32 key
	// (Scalars[Slot], Scalars[Slot+1]), giving words x₀ and x₁. The result is x₀
	// for Int32, (x₀≫8)·2⁻²⁴ for Float32, and (x₀·2²¹ + (x₁≫11))·2⁻⁵³ for Float64.
	Random
	// Shuffle is the image of A under a keyed permutation of [0, B).
	// With the key of Random, and f(a, b) its word x₀, each round r from 0 to
	// ShuffleRounds−1 takes y = (f(r, 2³²−1) mod B + B − x) mod B, and replaces x
	// by y if f(r, max(x, y)) is odd: the swap-or-not shuffle.
	Shuffle
	Select // B if the Int32 A is not 0, else C

	// Convert rounds to nearest even. From complex to real it takes the real part.
	// To Int32 it truncates and saturates, and NaN gives 0.
	Convert
	// RoundHalf rounds to the nearest Float16, so that a later store as Float16 is exact.
	RoundHalf
	// Normalizer is the power of 2 that brings A to between 1 and 2 in magnitude, or as near as a
	// normal number whose reciprocal is normal can. It is 1 for 0, NaN and the infinities.
	Normalizer
	Complex // A + B·i
	Imag    // 0 for a real argument

	Add
	Sub
	Mul
	// Div of Int32 wraps at MinInt32/−1. Complex division scales, so that it
	// overflows only if the result does.
	Div
	Rem // has the sign of A; x%0 is 0
	Mod // has the sign of B
	Pow // follows C's pow
	Minimum
	Maximum
	Neg
	Abs
	Sign
	Conj

	// In comparisons, NaN is unequal to all and unordered.
	Equal
	NotEqual
	Less
	LessEqual
	IsNaN    // in either part
	IsFinite // in both parts

	Sqrt
	Exp
	Expm1
	Log
	Log1p
	Log2
	Log10
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Atan2
	Sinh
	Cosh
	Tanh
	Asinh
	Acosh
	Atanh
	Hypot
	Erf
	Erfc
	Sigmoid
	Floor
	Ceil
	Round
	Trunc

	// OpcodeCount is not an opcode: range over it to visit them all.
	OpcodeCount
)

// ShuffleRounds is the count of rounds in Shuffle.
const ShuffleRounds = 96

// The comment above a Public row becomes the documentation of its method, in which
// m is the receiver and b the argument.
var definitions = [OpcodeCount]Definition{
	Load:    {Name: "Load", Types: AllTypes, Result: GivenType, Exact: true, Cost: 1, Intrinsic: true},
	Scalar:  {Name: "Scalar", Types: AllTypes, Result: GivenType, Exact: true, Cost: 1, Intrinsic: true},
	Row:     {Name: "Row", Types: IntTypes, Result: IndexType, Exact: true, Cost: 1, Intrinsic: true},
	Col:     {Name: "Col", Types: IntTypes, Result: IndexType, Exact: true, Cost: 1, Intrinsic: true},
	Take:    {Name: "Take", Args: 2, Types: AllTypes, Result: GivenType, Exact: true, Cost: 1, Intrinsic: true},
	Random:  {Name: "Random", Args: 2, Types: OrderedTypes, Result: GivenType, Exact: true, Cost: 100, Intrinsic: true},
	Shuffle: {Name: "Shuffle", Args: 2, Types: IntTypes, Result: IndexType, Exact: true, Cost: 150 * ShuffleRounds, Intrinsic: true},
	Select:  {Name: "Select", Args: 3, Types: AllTypes, Result: ChosenType, Exact: true, Cost: 1, Intrinsic: true},

	Convert:    {Name: "Convert", Args: 1, Types: AllTypes, Result: GivenType, Cost: 1, Intrinsic: true},
	Complex:    {Name: "Complex", Args: 2, Types: RealTypes, Result: ComplexType, Exact: true, Cost: 1, Intrinsic: true},
	RoundHalf:  {Name: "RoundHalf", Args: 1, Types: RealTypes, Result: SingleType, Exact: true, Cost: 1, WGSL: "round_half", Loops: true},
	Normalizer: {Name: "Normalizer", Args: 1, Types: RealTypes, Result: SameType, Exact: true, Cost: 4, WGSL: "normalizer", Loops: true},
	Imag:       {Name: "Imag", Args: 1, Types: AllTypes, Result: RealType, Exact: true, Cost: 1, WGSL: "im", Loops: true},
	Rem:        {Name: "Rem", Args: 2, Types: IntTypes, Result: SameType, Cost: 1, WGSL: "rem", Loops: true},

	// Add returns m + b.
	Add: {
		Name: "Add", Public: true, Args: 2, Types: AllTypes, Result: SameType, Cost: 1,
		WGSL: "add", Loops: true,
	},

	// Sub returns m − b.
	Sub: {
		Name: "Sub", Public: true, Args: 2, Types: AllTypes, Result: SameType, Cost: 1,
		WGSL: "sub", Loops: true,
	},

	// MulElem returns the product of m and b, element by element.
	Mul: {
		Name: "MulElem", Public: true, Args: 2, Types: AllTypes, Result: SameType, Cost: 1,
		WGSL: "mul", Loops: true,
	},

	// DivElem returns m / b, element by element. For int32 it truncates, and x/0 is 0.
	Div: {
		Name: "DivElem", Public: true, Args: 2, Types: AllTypes, Result: SameType, Cost: 10,
		WGSL: "div", Loops: true, Complex2: elementary.ComplexDiv,
	},

	// Pow returns m raised to the power b, element by element. For int32, a negative
	// power is 0 unless the base is ±1.
	Pow: {
		Name: "Pow", Public: true, Args: 2, Types: AllTypes, Result: SameType, Cost: 100,
		WGSL: "pow", Loops: true, Real2: elementary.Pow, Complex2: elementary.ComplexPow,
	},

	// Minimum returns the lesser of m and b at each element, or NaN if either is.
	Minimum: {
		Name: "Minimum", Public: true, Args: 2, Types: OrderedTypes, Result: SameType, Exact: true, Cost: 1,
		WGSL: "min", Loops: true,
	},

	// Maximum returns the greater of m and b at each element, or NaN if either is.
	Maximum: {
		Name: "Maximum", Public: true, Args: 2, Types: OrderedTypes, Result: SameType, Exact: true, Cost: 1,
		WGSL: "max", Loops: true,
	},

	// Neg returns each element with its sign changed.
	Neg: {
		Name: "Neg", Public: true, Args: 1, Types: AllTypes, Result: SameType, Exact: true, Cost: 1,
		WGSL: "neg", Loops: true,
	},

	// Abs returns the magnitude of each element; a complex one keeps its type.
	Abs: {
		Name: "Abs", Public: true, Args: 1, Types: AllTypes, Result: RealType, Cost: 1,
		WGSL: "abs", Loops: true,
	},

	// Sign returns −1, 0, 1 or NaN for each element, or z/|z| for a complex one.
	Sign: {
		Name: "Sign", Public: true, Args: 1, Types: AllTypes, Result: SameType, Cost: 1,
		WGSL: "sign", Loops: true, Complex: elementary.ComplexSign,
	},

	// Conj returns the complex conjugate of each element.
	Conj: {
		Name: "Conj", Public: true, Args: 1, Types: AllTypes, Result: SameType, Exact: true, Cost: 1,
		WGSL: "conj", Loops: true,
	},

	// Equal returns the mask that is 1 where m = b. See ArrayEqual for one answer.
	Equal: {
		Name: "Equal", Public: true, Args: 2, Types: AllTypes, Result: TruthType, Exact: true, Cost: 1,
		WGSL: "eq", Loops: true,
	},

	// NotEqual returns the mask that is 1 where m ≠ b.
	NotEqual: {
		Name: "NotEqual", Public: true, Args: 2, Types: AllTypes, Result: TruthType, Exact: true, Cost: 1,
		WGSL: "ne", Loops: true,
	},

	// Less returns the mask that is 1 where m < b.
	Less: {
		Name: "Less", Public: true, Args: 2, Types: OrderedTypes, Result: TruthType, Exact: true, Cost: 1,
		WGSL: "lt", Loops: true,
	},

	// LessEqual returns the mask that is 1 where m ≤ b.
	LessEqual: {
		Name: "LessEqual", Public: true, Args: 2, Types: OrderedTypes, Result: TruthType, Exact: true, Cost: 1,
		WGSL: "le", Loops: true,
	},

	// IsNaN returns the mask that is 1 where m is NaN.
	IsNaN: {
		Name: "IsNaN", Public: true, Args: 1, Types: AllTypes, Result: TruthType, Exact: true, Cost: 1,
		WGSL: "is_nan", Loops: true,
	},

	// IsFinite returns the mask that is 1 where m is neither NaN nor infinite.
	IsFinite: {
		Name: "IsFinite", Public: true, Args: 1, Types: AllTypes, Result: TruthType, Exact: true, Cost: 1,
		WGSL: "is_finite", Loops: true,
	},

	// Sqrt returns the square root of each element.
	Sqrt: {
		Name: "Sqrt", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "sqrt", Loops: true, Complex: elementary.ComplexSqrt,
	},

	// Exp returns e raised to the power of each element.
	Exp: {
		Name: "Exp", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "exp", Real: elementary.Exp, Complex: elementary.ComplexExp,
	},

	// Log returns the natural logarithm of each element.
	Log: {
		Name: "Log", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "log", Real: elementary.Log, Complex: elementary.ComplexLog,
	},

	// Sin returns the sine of each element.
	Sin: {
		Name: "Sin", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "sin", Real: elementary.Sin, Complex: elementary.ComplexSin,
	},

	// Cos returns the cosine of each element.
	Cos: {
		Name: "Cos", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "cos", Real: elementary.Cos, Complex: elementary.ComplexCos,
	},

	// Tan returns the tangent of each element.
	Tan: {
		Name: "Tan", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "tan", Real: elementary.Tan, Complex: elementary.ComplexTan,
	},

	// Asin returns the inverse sine of each element.
	Asin: {
		Name: "Asin", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "asin", Real: elementary.Asin, Complex: elementary.ComplexAsin,
	},

	// Acos returns the inverse cosine of each element.
	Acos: {
		Name: "Acos", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "acos", Real: elementary.Acos, Complex: elementary.ComplexAcos,
	},

	// Atan returns the inverse tangent of each element.
	Atan: {
		Name: "Atan", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "atan", Real: math.Atan, Complex: elementary.ComplexAtan,
	},

	// Sinh returns the hyperbolic sine of each element.
	Sinh: {
		Name: "Sinh", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "sinh", Real: elementary.Sinh, Complex: elementary.ComplexSinh,
	},

	// Cosh returns the hyperbolic cosine of each element.
	Cosh: {
		Name: "Cosh", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "cosh", Real: elementary.Cosh, Complex: elementary.ComplexCosh,
	},

	// Tanh returns the hyperbolic tangent of each element.
	Tanh: {
		Name: "Tanh", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "tanh", Real: elementary.Tanh, Complex: elementary.ComplexTanh,
	},

	// Asinh returns the inverse hyperbolic sine of each element.
	Asinh: {
		Name: "Asinh", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "asinh", Real: math.Asinh, Complex: elementary.ComplexAsinh,
	},

	// Acosh returns the inverse hyperbolic cosine of each element.
	Acosh: {
		Name: "Acosh", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "acosh", Real: math.Acosh, Complex: elementary.ComplexAcosh,
	},

	// Atanh returns the inverse hyperbolic tangent of each element.
	Atanh: {
		Name: "Atanh", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "atanh", Real: math.Atanh, Complex: elementary.ComplexAtanh,
	},

	// Sigmoid returns 1/(1+e⁻ˣ) for each element x.
	Sigmoid: {
		Name: "Sigmoid", Public: true, Args: 1, Types: RealTypes, Result: SameType, Cost: 30,
		WGSL: "sigmoid", Real: elementary.Sigmoid,
	},

	// Floor returns the greatest whole number that is not above each element. It
	// keeps −0, NaN and the infinities.
	Floor: {
		Name: "Floor", Public: true, Args: 1, Types: OrderedTypes, Result: SameType, Exact: true, Cost: 10,
		WGSL: "floor", Real: math.Floor, KeepsIntegers: true,
	},

	// Log1p returns ln(1 + x) for each element x, and is accurate where x is near 0.
	Log1p: {
		Name: "Log1p", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "log1p", Real: math.Log1p, Complex: elementary.ComplexLog1p,
	},

	// Atan2 returns the inverse tangent of m / b, element by element, in the quadrant
	// of the point (b, m): from −π to π.
	Atan2: {
		Name: "Atan2", Public: true, Args: 2, Types: RealTypes, Result: SameType, Cost: 40,
		WGSL: "atan2", Real2: elementary.Atan2,
	},

	// Ceil returns the least whole number that is not below each element.
	Ceil: {
		Name: "Ceil", Public: true, Args: 1, Types: OrderedTypes, Result: SameType, Exact: true, Cost: 10,
		WGSL: "ceil", Real: math.Ceil, KeepsIntegers: true,
	},

	// Round returns the whole number nearest to each element, and the even one of two
	// that are equally near.
	Round: {
		Name: "Round", Public: true, Args: 1, Types: OrderedTypes, Result: SameType, Exact: true, Cost: 20,
		WGSL: "round_even", Real: math.RoundToEven, KeepsIntegers: true,
	},

	// Trunc returns each element without its fraction.
	Trunc: {
		Name: "Trunc", Public: true, Args: 1, Types: OrderedTypes, Result: SameType, Exact: true, Cost: 10,
		WGSL: "trunc", Real: math.Trunc, KeepsIntegers: true,
	},

	// Mod returns m − b·⌊m/b⌋, element by element, which has the sign of b. It is exact
	// for a quotient of any size, but for one rounding where m and b differ in sign.
	// Where b is 0 it gives NaN, or 0 for int32.
	Mod: {
		Name: "Mod", Public: true, Args: 2, Types: OrderedTypes, Result: SameType, Cost: 100,
		WGSL: "mod", Loops: true, Real2: elementary.Mod,
	},

	// Expm1 returns eˣ − 1 for each element x, and is accurate where x is near 0.
	Expm1: {
		Name: "Expm1", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 30,
		WGSL: "expm1", Real: elementary.Expm1, Complex: elementary.ComplexExpm1,
	},

	// Log2 returns the logarithm of each element to base 2.
	Log2: {
		Name: "Log2", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 40,
		WGSL: "log2", Real: elementary.Log2, Complex: elementary.ComplexLog2,
	},

	// Log10 returns the logarithm of each element to base 10.
	Log10: {
		Name: "Log10", Public: true, Args: 1, Types: FloatTypes, Result: SameType, Cost: 40,
		WGSL: "log10", Real: elementary.Log10, Complex: elementary.ComplexLog10,
	},

	// Hypot returns √(m² + b²), element by element, without overflow or underflow on the way.
	Hypot: {
		Name: "Hypot", Public: true, Args: 2, Types: RealTypes, Result: SameType, Cost: 40,
		WGSL: "hypot", Real2: elementary.Hypot,
	},

	// Erf returns the error function of each element.
	Erf: {
		Name: "Erf", Public: true, Args: 1, Types: RealTypes, Result: SameType, Cost: 100,
		WGSL: "erf", Real: math.Erf,
	},

	// Erfc returns 1 − erf(x) for each element x, and is accurate where that is tiny.
	Erfc: {
		Name: "Erfc", Public: true, Args: 1, Types: RealTypes, Result: SameType, Cost: 100,
		WGSL: "erfc", Real: math.Erfc,
	},
}
