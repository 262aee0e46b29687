package drivertest

import (
	"math"
	"math/big"
)

// This file is the reference for the complex functions of finite arguments. It
// takes textbook formulas in big floats, with bits enough to outlast their
// cancellation, so that each part of a result is accurate however small it is.

type bigComplex struct{ re, im *big.Float }

// bigComplexOf returns z with bits enough to keep the squares of 1 and of both parts in one sum.
func bigComplexOf(z complex128) bigComplex {
	_, ex := math.Frexp(real(z))
	_, ey := math.Frexp(imag(z))
	bits := uint(2*exactBits + 2*(max(ex, ey, 0)-min(ex, ey, 0)))
	return bigComplex{bigOf(real(z)).SetPrec(bits), bigOf(imag(z)).SetPrec(bits)}
}

func (z bigComplex) rounded() complex128 {
	re, _ := z.re.Float64()
	im, _ := z.im.Float64()
	return complex(re, im)
}

func (z bigComplex) conj() bigComplex { return bigComplex{z.re, bigNeg(z.im)} }

func (z bigComplex) times(w bigComplex) bigComplex {
	return bigComplex{bigSub(bigMul(z.re, w.re), bigMul(z.im, w.im)), bigAdd(bigMul(z.re, w.im), bigMul(z.im, w.re))}
}

func (z bigComplex) over(r *big.Float) bigComplex {
	return bigComplex{bigQuo(z.re, r), bigQuo(z.im, r)}
}

// squaredDistance returns |z − x|².
func (z bigComplex) squaredDistance(x float64) *big.Float {
	gap := bigSub(z.re, bigOf(x))
	return bigAdd(bigMul(gap, gap), bigMul(z.im, z.im))
}

func (z bigComplex) abs() *big.Float { return bigSqrt(z.squaredDistance(0)) }

func bigNeg(a *big.Float) *big.Float   { return new(big.Float).Neg(a) }
func bigShort(a *big.Float) *big.Float { return new(big.Float).SetPrec(exactBits).Set(a) }

// bigRoot is the square root of a difference that rounding may have left just below 0.
func bigRoot(a *big.Float) *big.Float { return bigSqrt(new(big.Float).Abs(a)) }

// bigLongLog is bigLog for an x of many bits, which may all be needed to tell it from 1.
func bigLongLog(x *big.Float) *big.Float {
	if excess := bigShort(bigSub(x, bigOne)); excess.Sign() == 0 || excess.MantExp(nil) < -2 {
		return bigScale(oddSeries(bigQuo(excess, bigAdd(excess, bigOf(2))), 1), 1)
	}
	return bigLog(bigShort(x))
}

// bigAtan2 takes any point but the origin.
func bigAtan2(y, x *big.Float) *big.Float {
	angle := bigAngle(bigShort(new(big.Float).Abs(y)), bigShort(new(big.Float).Abs(x)))
	if x.Sign() < 0 {
		angle = bigShort(bigSub(bigScale(bigHalfPi(), 1), angle))
	}
	if y.Signbit() {
		return bigNeg(angle)
	}
	return angle
}

// circular returns cos y and sin y.
func (z bigComplex) circular() (cos, sin *big.Float) {
	return bigSin(bigShort(z.im), 1), bigSin(bigShort(z.im), 0)
}

// hyperbolic returns cosh x and sinh x, for x ≥ 0.
func (z bigComplex) hyperbolic() (cosh, sinh *big.Float) {
	x := bigShort(z.re)
	return bigCosh(x), odd(bigSinh)(x)
}

func (z bigComplex) exp() bigComplex {
	cos, sin := z.circular()
	size := bigExp(bigShort(z.re))
	return bigComplex{bigMul(size, cos), bigMul(size, sin)}
}

func (z bigComplex) log() bigComplex {
	return bigComplex{bigScale(bigLongLog(z.squaredDistance(0)), -1), bigAtan2(z.im, z.re)}
}

// The functions from here on take y ≥ 0, and those that are odd or even x ≥ 0 too.

func (z bigComplex) sqrt() bigComplex {
	size := z.abs()
	return bigComplex{bigRoot(bigScale(bigAdd(size, z.re), -1)), bigRoot(bigScale(bigSub(size, z.re), -1))}
}

func (z bigComplex) sinh() bigComplex {
	cos, sin := z.circular()
	cosh, sinh := z.hyperbolic()
	return bigComplex{bigMul(sinh, cos), bigMul(cosh, sin)}
}

func (z bigComplex) cosh() bigComplex {
	cos, sin := z.circular()
	cosh, sinh := z.hyperbolic()
	return bigComplex{bigMul(cosh, cos), bigMul(sinh, sin)}
}

func (z bigComplex) tanh() bigComplex {
	cos, sin := z.circular()
	cosh, sinh := z.hyperbolic()
	return bigComplex{bigMul(sinh, cosh), bigMul(sin, cos)}.over(bigAdd(bigMul(sinh, sinh), bigMul(cos, cos)))
}

// ellipse takes the ellipse through z with foci ±1, whose longer half-axis is a.
// It returns √(a² − x²) and acosh a.
func (z bigComplex) ellipse() (side, height *big.Float) {
	a := bigScale(bigAdd(bigSqrt(z.squaredDistance(1)), bigSqrt(z.squaredDistance(-1))), -1)
	if z.im.Sign() == 0 { // Then a is the greater of 1 and |x|, with no rounding.
		x, _ := z.re.Float64()
		a.SetFloat64(max(1, math.Abs(x)))
	}
	square := bigMul(a, a)
	return bigRoot(bigSub(square, bigMul(z.re, z.re))), bigLongLog(bigAdd(a, bigRoot(bigSub(square, bigOne))))
}

func (z bigComplex) asin() bigComplex {
	side, height := z.ellipse()
	return bigComplex{bigAtan2(z.re, side), height}
}

func (z bigComplex) acosh() bigComplex {
	side, height := z.ellipse()
	return bigComplex{height, bigAtan2(side, z.re)}
}

func (z bigComplex) atanh() bigComplex {
	re := bigLongLog(bigQuo(z.squaredDistance(-1), z.squaredDistance(1)))
	im := bigAtan2(bigScale(z.im, 1), bigSub(bigOne, z.squaredDistance(0)))
	return bigComplex{bigScale(re, -2), bigScale(im, -1)}
}

// exactQuotient returns z/w for a w that is not 0.
func exactQuotient(z, w complex128) complex128 {
	divisor := bigComplexOf(w)
	return bigComplexOf(z).times(divisor.conj()).over(divisor.squaredDistance(0)).rounded()
}

// exactPower returns the principal value of z to the power w, for a z that is not 0.
func exactPower(z, w complex128) complex128 {
	return bigComplexOf(z).log().times(bigComplexOf(w)).exp().rounded()
}
