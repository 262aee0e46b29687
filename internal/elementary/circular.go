package elementary

import (
	"math"
	"math/bits"
)

// Sin returns the sine of x.
func Sin(x float64) float64 {
	r, quarters := reduce(math.Abs(x))
	return math.Copysign(1, x) * sinOfReduced(r, quarters)
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	r, quarters := reduce(math.Abs(x))
	return sinOfReduced(r, quarters+1)
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	r, quarters := reduce(math.Abs(x))
	return math.Copysign(1, x) * sinOfReduced(r, quarters) / sinOfReduced(r, quarters+1)
}

func sinOfReduced(r float64, quarters int) float64 {
	sign := float64(1 - quarters&2)
	if quarters&1 == 1 {
		return sign * math.Cos(r)
	}
	return sign * math.Sin(r)
}

// reduce writes x ≥ 0 as r + quarters·π/2, with |r| at most about π/4, and r
// accurate however small it is. Only the last two bits of quarters are kept.
func reduce(x float64) (r float64, quarters int) {
	// The first two parts of π/2 are short, so their products with n are exact.
	const first, second = 0x1.921fb544p0, 0x1.0b4611a6p-34
	switch {
	case x <= math.Pi/4:
		return x, 0
	case x < 0x1p20:
		quarters = int(x*(2/math.Pi) + 0.5)
		n := float64(quarters)
		if r = x - n*first - n*second - n*(math.Pi/2-first-second); math.Abs(r) > 0x1p-30 {
			return r, quarters
		}
	case !finite(x):
		return math.NaN(), 0
	}
	return reduceInIntegers(x)
}

// twoOverPi holds the bits of 2/π, after a word of zeros.
var twoOverPi = [...]uint64{
	0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
	0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
	0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
	0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
	0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
}

// reduceInIntegers is Payne and Hanek's method: it multiplies x by just those
// bits of 2/π that bear on the fraction of a turn.
func reduceInIntegers(x float64) (r float64, quarters int) {
	mantissa := math.Float64bits(x)&(1<<52-1) | 1<<52
	exponent := int(math.Float64bits(x)>>52) - 1075
	word, shift := (exponent+62)/64, uint(exponent+62)%64
	window := func(n int) uint64 { return twoOverPi[word+n]<<shift | twoOverPi[word+n+1]>>(64-shift) }

	lowest, _ := bits.Mul64(mantissa, window(2))
	high, low := bits.Mul64(mantissa, window(1))
	low, carry := bits.Add64(low, lowest, 0)
	high += mantissa*window(0) + carry

	// The top two bits count quarters, and the rest are a signed fraction of one.
	quarters, unit := int((high+1<<61)>>62), math.Pi/2
	high, low = high<<2|low>>62, low<<2
	if high>>63 == 1 {
		high, low, unit = ^high, ^low, -unit
	}
	return (float64(high) + float64(low)*0x1p-64) * 0x1p-64 * unit, quarters
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
