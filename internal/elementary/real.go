// Package elementary computes the elementary functions in double precision, to
// within a few units in the last place over their whole range. Package math
// falls short of that near overflow, near the zeros of the circular functions,
// near the ends of asin and acos, and in pow.
package elementary

import "math"

// Exp returns eˣ.
func Exp(x float64) float64 { return expOfSum(x, 0) }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*0x1p54) - 54*math.Ln2
	}
	return math.Log(x)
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
