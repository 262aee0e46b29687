package drivertest

import (
	"math"
	"math/big"
	"sync"
)

// This file is the reference for the real functions: their series in big floats,
// which share nothing with any back end.

const exactBits = 128

func bigOf(x float64) *big.Float { return new(big.Float).SetPrec(exactBits).SetFloat64(x) }

func bigAdd(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func bigSub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func bigMul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func bigQuo(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }
func bigSqrt(a *big.Float) *big.Float   { return new(big.Float).Sqrt(a) }

func bigScale(a *big.Float, n int) *big.Float { return new(big.Float).SetMantExp(a, n) }

var bigOne = bigOf(1)

// series sums term·ratio^k·c(1)···c(k), where c(k) is a quotient of integers.
func series(term, ratio *big.Float, c func(k int) (int, int)) *big.Float {
	term, sum := new(big.Float).Copy(term), new(big.Float).Copy(term)
	var factor big.Float
	for k := 1; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec()); k++ {
		over, under := c(k)
		term.Mul(term, ratio).Mul(term, factor.SetInt64(int64(over))).Quo(term, factor.SetInt64(int64(under)))
		sum.Add(sum, term)
	}
	return sum
}

// oddSeries is x + sign·x³/3 + x⁵/5 + ...: atanh, or atan for a sign of −1.
func oddSeries(x *big.Float, sign int) *big.Float {
	return series(x, bigMul(x, x), func(k int) (int, int) { return sign * (2*k - 1), 2*k + 1 })
}

var (
	bigLn2 = bigScale(oddSeries(bigQuo(bigOne, bigOf(3)), 1), 1)
	// Machin's formula, with bits enough to reduce the largest float64.
	bigHalfPi = sync.OnceValue(func() *big.Float {
		inverse := func(n float64) *big.Float { return oddSeries(bigQuo(bigOf(1).SetPrec(1300), bigOf(n)), -1) }
		return bigSub(bigScale(inverse(5), 3), bigScale(inverse(239), 1))
	})
)

func bigExp(x *big.Float) *big.Float {
	f, _ := x.Float64()
	if math.Abs(f) > 2000 {
		return bigScale(bigOne, int(math.Copysign(3000, f)))
	}
	n := math.Round(f / math.Ln2)
	return bigScale(series(bigOne, bigSub(x, bigMul(bigOf(n), bigLn2)), func(k int) (int, int) { return 1, k }), int(n))
}

func bigLog(x *big.Float) *big.Float {
	n := bigMul(x, bigOf(math.Sqrt2/2)).MantExp(nil)
	m := bigScale(x, -n)
	return bigAdd(bigMul(bigOf(float64(n)), bigLn2), bigScale(oddSeries(bigQuo(bigSub(m, bigOne), bigAdd(m, bigOne)), 1), 1))
}

// bigSin returns sin(x + quarters·π/2).
func bigSin(x *big.Float, quarters int64) *big.Float {
	n, _ := bigQuo(x, bigHalfPi()).Int(nil)
	r := bigSub(x, bigMul(new(big.Float).SetInt(n), bigHalfPi())).SetPrec(exactBits)
	quadrant := n.And(n.Add(n, big.NewInt(quarters)), big.NewInt(3)).Int64()
	first, odd := r, 1
	if quadrant%2 == 1 {
		first, odd = bigOne, 0
	}
	sum := series(first, bigMul(r, r), func(k int) (int, int) { return -1, (2*k + odd) * (2*k + odd - 1) })
	return bigMul(sum, bigOf(float64(1-quadrant&2)))
}

// bigAngle returns atan2(y, x) for x ≥ 0, after halving the angle four times.
func bigAngle(y, x *big.Float) *big.Float {
	for range 4 {
		x = bigAdd(x, bigSqrt(bigAdd(bigMul(x, x), bigMul(y, y))))
	}
	return bigScale(oddSeries(bigQuo(y, x), -1), 4)
}

// odd extends f from positive arguments. Near 0, where f's formula cancels,
// f(x) is x to far more than 53 bits.
func odd(f func(*big.Float) *big.Float) func(*big.Float) *big.Float {
	return func(x *big.Float) *big.Float {
		if x.MantExp(nil) < -40 {
			return x
		}
		return bigMul(f(new(big.Float).Abs(x)), bigOf(float64(x.Sign())))
	}
}

// expSum returns (eˣ + sign·e⁻ˣ)/2.
func expSum(x *big.Float, sign float64) *big.Float {
	e := bigExp(x)
	return bigScale(bigAdd(e, bigQuo(bigOf(sign), e)), -1)
}

// logRoot returns ln(x + √(x² + c)).
func logRoot(x *big.Float, c float64) *big.Float {
	return bigLog(bigAdd(x, bigSqrt(bigAdd(bigMul(x, x), bigOf(c)))))
}

func bigAsin(x *big.Float) *big.Float { return bigAngle(x, bigSqrt(bigSub(bigOne, bigMul(x, x)))) }

func bigAcos(x *big.Float) *big.Float  { return bigSub(bigHalfPi(), odd(bigAsin)(x)) }
func bigAtan(x *big.Float) *big.Float  { return bigAngle(x, bigOne) }
func bigTan(x *big.Float) *big.Float   { return bigQuo(bigSin(x, 0), bigSin(x, 1)) }
func bigSinh(x *big.Float) *big.Float  { return expSum(x, -1) }
func bigCosh(x *big.Float) *big.Float  { return expSum(x, 1) }
func bigTanh(x *big.Float) *big.Float  { return bigQuo(bigSinh(x), bigCosh(x)) }
func bigAsinh(x *big.Float) *big.Float { return logRoot(x, 1) }
func bigAcosh(x *big.Float) *big.Float { return logRoot(x, -1) }

func bigAtanh(x *big.Float) *big.Float {
	return bigScale(bigLog(bigQuo(bigAdd(bigOne, x), bigSub(bigOne, x))), -1)
}

func bigSigmoid(x *big.Float) *big.Float { return bigQuo(bigOne, bigAdd(bigOne, bigExp(bigNeg(x)))) }

func bigExpm1(x *big.Float) *big.Float {
	if x.MantExp(nil) <= 0 {
		return series(x, x, func(k int) (int, int) { return 1, k + 1 })
	}
	return bigSub(bigExp(x), bigOne)
}

// bigMod divides as fractions, and so exactly.
func bigMod(x, y *big.Float) *big.Float {
	a, _ := x.Rat(nil)
	b, _ := y.Rat(nil)
	quotient := new(big.Rat).Quo(a, b)
	quotient.SetInt(new(big.Int).Div(quotient.Num(), quotient.Denom()))
	rest := new(big.Float).SetRat(a.Sub(a, b.Mul(b, quotient)))
	return bigMul(rest.Abs(rest), bigOf(float64(y.Sign())))
}

// gaussian returns exp(−x²)/√π.
func gaussian(x *big.Float) *big.Float {
	return bigQuo(bigExp(bigNeg(bigMul(x, x))), bigSqrt(bigShort(bigScale(bigHalfPi(), 1))))
}

// bigErf sums a series whose terms all have one sign.
func bigErf(x *big.Float) *big.Float {
	if x.MantExp(nil) > 2 {
		return bigSub(bigOne, bigErfc(x))
	}
	return bigMul(bigScale(gaussian(x), 1), series(x, bigMul(x, x), func(k int) (int, int) { return 2, 2*k + 1 }))
}

// bigErfc takes Laplace's continued fraction from 4 on.
func bigErfc(x *big.Float) *big.Float {
	switch {
	case x.MantExp(nil) <= 2:
		return bigSub(bigOne, bigErf(x))
	case x.Sign() < 0:
		return bigSub(bigOf(2), bigErfc(bigNeg(x)))
	case x.MantExp(nil) > 5:
		return bigOf(0)
	}
	fraction := x
	for k := 60.0; k > 0; k-- {
		fraction = bigAdd(x, bigQuo(bigOf(k/2), fraction))
	}
	return bigQuo(gaussian(x), fraction)
}

// ExactPow is Exact for xʸ.
func ExactPow(x, y float64) float64 {
	rough := math.Pow(x, y)
	if math.IsNaN(rough) || x == 0 || math.IsInf(x, 0) || math.IsInf(y, 0) || math.IsNaN(x) || math.IsNaN(y) {
		return rough
	}
	size, _ := bigExp(bigMul(bigOf(y), bigLog(bigOf(math.Abs(x))))).Float64()
	return math.Copysign(size, rough)
}
