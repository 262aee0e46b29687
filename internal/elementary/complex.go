package elementary

import "math"

// The complex functions take principal values, and their special values are those
// of Annex G of the C standard. Branch cuts follow the signs of zeros, by the
// formulas of Kahan's "Branch Cuts for Complex Elementary Functions".

// Beyond large, a part's square may overflow, and 1 is lost beside it.
const large = 0x1p500

func swap(z complex128) complex128 { return complex(imag(z), real(z)) }

// ComplexSqrt returns the square root of z.
func ComplexSqrt(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case z == 0:
		return complex(0, y)
	case math.IsInf(y, 0):
		return complex(math.Inf(1), y)
	}
	w, exponent := normalized(z)
	root := math.Ldexp(math.Sqrt((math.Abs(real(w))+ComplexAbs(w))/2), exponent/2)
	if x >= 0 {
		return complex(root, y/(2*root))
	}
	return complex(math.Abs(y)/(2*root), math.Copysign(root, y))
}

// ComplexExp returns e to the power z.
func ComplexExp(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case y == 0:
		return complex(Exp(x), y)
	case math.IsInf(x, -1) && !finite(y):
		return complex(0, math.Copysign(0, y))
	case math.IsInf(x, 1) && !finite(y):
		return complex(x, math.NaN())
	case x > oneSided:
		return complex(timesHalfExp(2*Cos(y), x), timesHalfExp(2*Sin(y), x))
	}
	e := Exp(x)
	return complex(e*Cos(y), e*Sin(y))
}

// ComplexLog returns the natural logarithm of z.
func ComplexLog(z complex128) complex128 { return complex(logAbs(z), Atan2(imag(z), real(z))) }

// ComplexLog1p returns the natural logarithm of 1 + z.
func ComplexLog1p(z complex128) complex128 {
	x, y := real(z), imag(z)
	if largerPart(z) < 0.5 {
		// 1 + x would lose digits of x, so this takes |1 + z|² − 1 without it.
		return complex(math.Log1p(x*(2+x)+y*y)/2, Atan2(y, 1+x))
	}
	return ComplexLog(complex(1+x, y))
}

// ComplexExpm1 returns e^z − 1.
func ComplexExpm1(z complex128) complex128 {
	w := ComplexExp(z)
	if math.Abs(real(z)) < 1 {
		sine := Sin(imag(z) / 2)
		versine := 2 * sine * sine // 1 − cos y, without cancelling
		return complex(math.Expm1(real(z))*(1-versine)-versine, imag(w))
	}
	return complex(real(w)-1, imag(w))
}

// ComplexLog2 returns the principal binary logarithm of z.
func ComplexLog2(z complex128) complex128 { return scaledLog(z, math.Log2E) }

// ComplexLog10 returns the principal decimal logarithm of z.
func ComplexLog10(z complex128) complex128 { return scaledLog(z, math.Log10E) }

func scaledLog(z complex128, scale float64) complex128 {
	w := ComplexLog(z)
	return complex(real(w)*scale, imag(w)*scale)
}

func logAbs(z complex128) float64 {
	if s := largerPart(z); s > 0.5 && s < 2 {
		// Near the unit circle, |z|² − 1 cancels.
		xx, xxLow := twoProduct(real(z), real(z))
		yy, yyLow := twoProduct(imag(z), imag(z))
		sum, lost := twoSum(xx, yy)
		return math.Log1p(sum-1+(lost+xxLow+yyLow)) / 2
	}
	w, exponent := normalized(z)
	return Log(math.Hypot(real(w), imag(w))) + float64(exponent)*math.Ln2
}

// ComplexSinh returns the hyperbolic sine of z.
func ComplexSinh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case y == 0:
		return complex(Sinh(x), y)
	case !finite(y) && (x == 0 || math.IsInf(x, 0)):
		return complex(x, math.NaN())
	case math.Abs(x) > oneSided:
		return complex(timesHalfExp(math.Copysign(1, x)*Cos(y), math.Abs(x)), timesHalfExp(Sin(y), math.Abs(x)))
	}
	return complex(Sinh(x)*Cos(y), Cosh(x)*Sin(y))
}

// ComplexCosh returns the hyperbolic cosine of z.
func ComplexCosh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case y == 0:
		return complex(Cosh(x), math.Copysign(1, x)*y)
	case !finite(y) && x == 0:
		return complex(math.NaN(), x*math.Copysign(1, y))
	case !finite(y) && math.IsInf(x, 0):
		return complex(math.Inf(1), math.NaN())
	case math.Abs(x) > oneSided:
		return complex(timesHalfExp(Cos(y), math.Abs(x)), timesHalfExp(math.Copysign(1, x)*Sin(y), math.Abs(x)))
	}
	return complex(Cosh(x)*Cos(y), Sinh(x)*Sin(y))
}

// ComplexTanh returns the hyperbolic tangent of z.
func ComplexTanh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case y == 0:
		return complex(Tanh(x), y)
	case math.IsInf(x, 0) && !finite(y):
		return complex(math.Copysign(1, x), math.Copysign(0, y))
	case !finite(y) && x == 0:
		return complex(x, math.NaN())
	case finite(y) && math.Abs(x) > oneSided:
		return complex(math.Copysign(1, x), 4*Sin(y)*Cos(y)*Exp(-2*math.Abs(x)))
	}
	s, c := Sinh(x), Cos(y)
	divisor := s*s + c*c
	return complex(s*Cosh(x)/divisor, Sin(y)*c/divisor)
}

// ComplexSin returns the sine of z.
func ComplexSin(z complex128) complex128 { return swap(ComplexSinh(swap(z))) }

// ComplexCos returns the cosine of z.
func ComplexCos(z complex128) complex128 { return ComplexCosh(complex(-imag(z), real(z))) }

// ComplexTan returns the tangent of z.
func ComplexTan(z complex128) complex128 { return swap(ComplexTanh(swap(z))) }

// ComplexAsinh returns the inverse hyperbolic sine of z.
func ComplexAsinh(z complex128) complex128 { return swap(ComplexAsin(swap(z))) }

// ComplexAtan returns the inverse tangent of z.
func ComplexAtan(z complex128) complex128 { return swap(ComplexAtanh(swap(z))) }

// arcParts returns what asin and acos share: √(1 − z), √(1 + z), and the
// imaginary part of asin z.
func arcParts(z complex128) (minus, plus complex128, height float64) {
	x, y := real(z), imag(z)
	minus, plus = ComplexSqrt(complex(1-x, -y)), ComplexSqrt(complex(1+x, y))
	if largerPart(z) > large || isInf(z) {
		return minus, plus, math.Copysign(logAbs(z)+math.Ln2, y)
	}
	return minus, plus, math.Asinh(real(minus)*imag(plus) - imag(minus)*real(plus))
}

// ComplexAsin returns the inverse sine of z.
func ComplexAsin(z complex128) complex128 {
	minus, plus, height := arcParts(z)
	switch {
	case real(z) == 0:
		return complex(real(z), height)
	case largerPart(z) > large:
		return complex(Atan2(real(z), math.Abs(imag(z))), height)
	}
	return complex(Atan2(real(z), real(minus)*real(plus)-imag(minus)*imag(plus)), height)
}

// ComplexAcos returns the inverse cosine of z.
func ComplexAcos(z complex128) complex128 {
	minus, plus, height := arcParts(z)
	switch {
	case real(z) == 0:
		return complex(math.Pi/2, -height)
	case largerPart(z) > large || isInf(z):
		return complex(Atan2(math.Abs(imag(z)), real(z)), -height)
	}
	return complex(2*Atan2(real(minus), real(plus)), -height)
}

// ComplexAcosh returns the inverse hyperbolic cosine of z.
func ComplexAcosh(z complex128) complex128 {
	w := ComplexAcos(z)
	return complex(math.Abs(imag(w)), math.Copysign(real(w), imag(z)))
}

// ComplexAtanh returns the inverse hyperbolic tangent of z.
func ComplexAtanh(z complex128) complex128 {
	x, y := math.Abs(real(z)), imag(z)
	var re, im float64
	switch {
	case math.IsNaN(y) && (x == 0 || math.IsInf(x, 0)):
		re, im = 0, y
	case isInf(z):
		re, im = 0, math.Copysign(math.Pi/2, y)
	case largerPart(z) > large:
		re, im = real(ComplexDiv(1, complex(x, y))), math.Copysign(math.Pi/2, y)
	case x == 1 && math.Abs(y) < 1/large:
		re, im = (math.Ln2-Log(math.Abs(y)))/2, Atan2(2*y, 0)/2
		if y == 0 {
			im = y
		}
	default:
		re, im = math.Log1p(4*x/((1-x)*(1-x)+y*y))/4, Atan2(2*y, (1-x)*(1+x)-y*y)/2
	}
	return complex(math.Copysign(re, real(z)), im)
}
