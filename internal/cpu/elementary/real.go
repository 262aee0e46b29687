// Package elementary computes the elementary functions in double precision, to
// within a few units in the last place over their whole range. Package math
// falls short of that near overflow, near the zeros of the circular functions,
// near the ends of asin and acos, and in pow.
package elementary

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// Real returns the function of an opcode from Exp to Sigmoid.
func Real(op driver.Opcode) func(float64) float64 {
	return [...]func(float64) float64{
		exp, log, sin, cos, tan, asin, acos, math.Atan,
		sinh, cosh, tanh, math.Asinh, math.Acosh, math.Atanh, sigmoid,
	}[op-driver.Exp]
}

func exp(x float64) float64 { return expOfSum(x, 0) }

func log(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*0x1p54) - 54*math.Ln2
	}
	return math.Log(x)
}

func asin(x float64) float64 { return math.Atan2(x, math.Sqrt((1-x)*(1+x))) }
func acos(x float64) float64 { return math.Atan2(math.Sqrt((1-x)*(1+x)), x) }

// Beyond ±oneSided, e^−|x| is lost beside e^|x|.
const oneSided = 20

// timesHalfExp returns factor·eˣ/2, even where eˣ alone would overflow.
func timesHalfExp(factor, x float64) float64 {
	switch {
	case factor == 0:
		return factor
	case x < 700:
		return exp(x) / 2 * factor
	case x < 1400:
		root := exp(x / 2)
		return root / 2 * factor * root
	}
	root := exp(x / 4)
	return root / 2 * factor * root * root * root
}

func sinh(x float64) float64 {
	a := math.Abs(x)
	if a > oneSided {
		return timesHalfExp(math.Copysign(1, x), a)
	}
	m := math.Expm1(a)
	return math.Copysign((m+m/(m+1))/2, x)
}

func cosh(x float64) float64 {
	a := math.Abs(x)
	if a > oneSided {
		return timesHalfExp(1, a)
	}
	e := exp(a)
	return (e + 1/e) / 2
}

func tanh(x float64) float64 {
	m := math.Expm1(2 * min(math.Abs(x), oneSided))
	return math.Copysign(m/(m+2), x)
}

func sigmoid(x float64) float64 {
	e := exp(-math.Abs(x))
	if x < 0 {
		return e / (1 + e)
	}
	return 1 / (1 + e)
}
