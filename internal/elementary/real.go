// Package elementary computes the elementary functions in double precision, to
// within a few units in the last place over their whole range. Package math
// falls short of that near overflow, near the zeros of the circular functions,
// near the ends of asin and acos, and in pow.
package elementary

import "math"

// Exp returns eˣ.
func Exp(x float64) float64 { return expOfSum(x, 0) }

// Expm1 is math.Expm1, mended: that overflows early.
func Expm1(x float64) float64 {
	if x > 2*oneSided {
		return Exp(x)
	}
	return math.Expm1(x)
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*0x1p54) - 54*math.Ln2
	}
	return math.Log(x)
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 { return logToBase(x, 1, 0, math.Log2E) }

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	const high = 1233.0 / 4096
	return logToBase(x, high, math.Ln2/math.Ln10-high, math.Log10E)
}

// logToBase takes a base in which the logarithm of 2 is high + low, and that of e is
// scale. With x = m·2ⁿ and m near 1, n·high is exact and the rest small. So a power of
// the base gives a whole number.
func logToBase(x, high, low, scale float64) float64 {
	m, n := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, n = 2*m, n-1
	}
	return float64(n)*high + (float64(n)*low + math.Log(m)*scale)
}

// Hypot returns √(x² + y²). Unlike math.Hypot, it is exact for whole triples such as 5, 12 and 13.
func Hypot(x, y float64) float64 { return ComplexAbs(complex(x, y)) }

// Mod returns x − y·⌊x/y⌋ with the sign of y, rounded once.
func Mod(x, y float64) float64 {
	rest, size := math.Abs(x), math.Abs(y)
	switch quotient := math.Floor(rest / size); {
	case rest < size:
	case quotient < 1<<26 && rest < 0x1p1023:
		// So short a quotient has an exact product with each half of the divisor.
		// It may have been rounded up by 1.
		high := math.Float64frombits(math.Float64bits(size) &^ (1<<27 - 1))
		if rest = rest - quotient*high - quotient*(size-high); rest < 0 {
			rest += size
		}
	default:
		rest = math.Mod(rest, size)
	}
	if rest != 0 && (x < 0) != (y < 0) {
		rest = size - rest
	}
	return math.Copysign(rest, y)
}

// Asin returns the inverse sine of x.
func Asin(x float64) float64 { return math.Atan2(x, math.Sqrt((1-x)*(1+x))) }

// Acos returns the inverse cosine of x.
func Acos(x float64) float64 { return math.Atan2(math.Sqrt((1-x)*(1+x)), x) }

// Atan2 is math.Atan2, mended: that loses the sign of y where y/x underflows.
func Atan2(y, x float64) float64 { return math.Copysign(math.Atan2(math.Abs(y), x), y) }

// Beyond ±oneSided, e^−|x| is lost beside e^|x|.
const oneSided = 20

// timesHalfExp returns factor·eˣ/2, even where eˣ alone would overflow.
func timesHalfExp(factor, x float64) float64 {
	switch {
	case factor == 0:
		return factor
	case x < 700:
		return Exp(x) / 2 * factor
	case x < 1400:
		root := Exp(x / 2)
		return root / 2 * factor * root
	}
	root := Exp(x / 4)
	return root / 2 * factor * root * root * root
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	a := math.Abs(x)
	if a > oneSided {
		return timesHalfExp(math.Copysign(1, x), a)
	}
	m := math.Expm1(a)
	return math.Copysign((m+m/(m+1))/2, x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	a := math.Abs(x)
	if a > oneSided {
		return timesHalfExp(1, a)
	}
	e := Exp(a)
	return (e + 1/e) / 2
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	m := math.Expm1(2 * min(math.Abs(x), oneSided))
	return math.Copysign(m/(m+2), x)
}

// Sigmoid returns 1/(1 + e⁻ˣ).
func Sigmoid(x float64) float64 {
	e := Exp(-math.Abs(x))
	if x < 0 {
		return e / (1 + e)
	}
	return 1 / (1 + e)
}
