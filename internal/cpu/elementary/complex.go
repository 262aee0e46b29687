package elementary

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// Complex returns the function of Sign, or of an opcode from Sqrt to Atanh.
// Special values are those of Annex G of the C standard.
// Branch cuts follow the signs of zeros, by the formulas of Kahan's "Branch
// Cuts for Complex Elementary Functions".
func Complex(op driver.Opcode) func(complex128) complex128 {
	if op == driver.Sign {
		return complexSign
	}
	return [...]func(complex128) complex128{
		complexSqrt, complexExp, complexLog, complexSin, complexCos, complexTan, complexAsin, complexAcos, complexAtan,
		complexSinh, complexCosh, complexTanh, complexAsinh, complexAcosh, complexAtanh,
	}[op-driver.Sqrt]
}

// Beyond large, a part's square may overflow, and 1 is lost beside it.
const large = 0x1p500

func swap(z complex128) complex128 { return complex(imag(z), real(z)) }

// angle is math.Atan2, which loses the sign of y where y/x underflows.
func angle(y, x float64) float64 { return math.Copysign(math.Atan2(math.Abs(y), x), y) }

func complexSqrt(z complex128) complex128 {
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

func complexExp(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case y == 0:
		return complex(exp(x), y)
	case math.IsInf(x, -1) && !finite(y):
		return complex(0, math.Copysign(0, y))
	case math.IsInf(x, 1) && !finite(y):
		return complex(x, math.NaN())
	case x > oneSided:
		return complex(timesHalfExp(2*cos(y), x), timesHalfExp(2*sin(y), x))
	}
	e := exp(x)
	return complex(e*cos(y), e*sin(y))
}

func complexLog(z complex128) complex128 { return complex(logAbs(z), angle(imag(z), real(z))) }

func logAbs(z complex128) float64 {
	if s := size(z); s > 0.5 && s < 2 {
		// Near the unit circle, |z|² − 1 cancels.
		xx, xxLow := twoProduct(real(z), real(z))
		yy, yyLow := twoProduct(imag(z), imag(z))
		sum, lost := twoSum(xx, yy)
		return math.Log1p(sum-1+(lost+xxLow+yyLow)) / 2
	}
	w, exponent := normalized(z)
	return log(math.Hypot(real(w), imag(w))) + float64(exponent)*math.Ln2
}

func complexSinh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case y == 0:
		return complex(sinh(x), y)
	case !finite(y) && (x == 0 || math.IsInf(x, 0)):
		return complex(x, math.NaN())
	case math.Abs(x) > oneSided:
		return complex(timesHalfExp(math.Copysign(1, x)*cos(y), math.Abs(x)), timesHalfExp(sin(y), math.Abs(x)))
	}
	return complex(sinh(x)*cos(y), cosh(x)*sin(y))
}

func complexCosh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case y == 0:
		return complex(cosh(x), math.Copysign(1, x)*y)
	case !finite(y) && x == 0:
		return complex(math.NaN(), x*math.Copysign(1, y))
	case !finite(y) && math.IsInf(x, 0):
		return complex(math.Inf(1), math.NaN())
	case math.Abs(x) > oneSided:
		return complex(timesHalfExp(cos(y), math.Abs(x)), timesHalfExp(math.Copysign(1, x)*sin(y), math.Abs(x)))
	}
	return complex(cosh(x)*cos(y), sinh(x)*sin(y))
}

func complexTanh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case y == 0:
		return complex(tanh(x), y)
	case math.IsInf(x, 0) && !finite(y):
		return complex(math.Copysign(1, x), math.Copysign(0, y))
	case !finite(y) && x == 0:
		return complex(x, math.NaN())
	case finite(y) && math.Abs(x) > oneSided:
		return complex(math.Copysign(1, x), 4*sin(y)*cos(y)*exp(-2*math.Abs(x)))
	}
	s, c := sinh(x), cos(y)
	divisor := s*s + c*c
	return complex(s*cosh(x)/divisor, sin(y)*c/divisor)
}

func complexSin(z complex128) complex128   { return swap(complexSinh(swap(z))) }
func complexCos(z complex128) complex128   { return complexCosh(complex(-imag(z), real(z))) }
func complexTan(z complex128) complex128   { return swap(complexTanh(swap(z))) }
func complexAsinh(z complex128) complex128 { return swap(complexAsin(swap(z))) }
func complexAtan(z complex128) complex128  { return swap(complexAtanh(swap(z))) }

// arcParts returns what asin and acos share: √(1 − z), √(1 + z), and the
// imaginary part of asin z.
func arcParts(z complex128) (minus, plus complex128, height float64) {
	x, y := real(z), imag(z)
	minus, plus = complexSqrt(complex(1-x, -y)), complexSqrt(complex(1+x, y))
	if size(z) > large || isInf(z) {
		return minus, plus, math.Copysign(logAbs(z)+math.Ln2, y)
	}
	return minus, plus, math.Asinh(real(minus)*imag(plus) - imag(minus)*real(plus))
}

func complexAsin(z complex128) complex128 {
	minus, plus, height := arcParts(z)
	switch {
	case real(z) == 0:
		return complex(real(z), height)
	case size(z) > large:
		return complex(angle(real(z), math.Abs(imag(z))), height)
	}
	return complex(angle(real(z), real(minus)*real(plus)-imag(minus)*imag(plus)), height)
}

func complexAcos(z complex128) complex128 {
	minus, plus, height := arcParts(z)
	switch {
	case real(z) == 0:
		return complex(math.Pi/2, -height)
	case size(z) > large || isInf(z):
		return complex(angle(math.Abs(imag(z)), real(z)), -height)
	}
	return complex(2*angle(real(minus), real(plus)), -height)
}

func complexAcosh(z complex128) complex128 {
	w := complexAcos(z)
	return complex(math.Abs(imag(w)), math.Copysign(real(w), imag(z)))
}

func complexAtanh(z complex128) complex128 {
	x, y := math.Abs(real(z)), imag(z)
	var re, im float64
	switch {
	case math.IsNaN(y) && (x == 0 || math.IsInf(x, 0)):
		re, im = 0, y
	case isInf(z):
		re, im = 0, math.Copysign(math.Pi/2, y)
	case size(z) > large:
		re, im = real(ComplexDiv(1, complex(x, y))), math.Copysign(math.Pi/2, y)
	case x == 1 && math.Abs(y) < 1/large:
		re, im = (math.Ln2-log(math.Abs(y)))/2, angle(2*y, 0)/2
		if y == 0 {
			im = y
		}
	default:
		re, im = math.Log1p(4*x/((1-x)*(1-x)+y*y))/4, angle(2*y, (1-x)*(1+x)-y*y)/2
	}
	return complex(math.Copysign(re, real(z)), im)
}
