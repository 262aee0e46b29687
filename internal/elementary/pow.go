package elementary

import "math"

// ln2High is short, so that its product with any exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// Pow is C's pow. It carries the logarithm in two words, as the exponential
// magnifies its error up to 700 times.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case math.Signbit(x):
		result := Pow(-x, y)
		if whole := y == math.Floor(y); whole && y/2 != math.Floor(y/2) {
			return -result
		} else if !whole && x != 0 && finite(x) {
			return math.NaN()
		}
		return result
	case x == 0 || !finite(x) || math.Abs(y) > 0x1p70:
		if (x > 1) == (y > 0) {
			return math.Inf(1)
		}
		return 0
	case y == 0.5:
		return math.Sqrt(x)
	}
	logHigh, logLow := longLog(x)
	high, low := twoProduct(y, logHigh)
	return expOfSum(high, low+y*logLow)
}

// twoSum returns a + b, and what its rounding lost.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	kept := sum - a
	return sum, (a - (sum - kept)) + (b - kept)
}

// twoProduct returns a·b, and what its rounding lost. It does without math.FMA,
// which wasm emulates slowly.
func twoProduct(a, b float64) (product, lost float64) {
	const upper = 1<<64 - 1<<27
	aHigh, bHigh := math.Float64frombits(math.Float64bits(a)&upper), math.Float64frombits(math.Float64bits(b)&upper)
	aLow, bLow := a-aHigh, b-bHigh
	product = float64(a * b) // The conversion forbids fusing it with a later sum.
	return product, aHigh*bHigh - product + aHigh*bLow + aLow*bHigh + aLow*bLow
}

// longLog returns the logarithm of a finite x > 0 as a sum, to about 64 bits. It
// writes x as 2ⁿ·m, and log m as 2·(s + s³/3 + s⁵/5 + …) for s = (m − 1)/(m + 1).
func longLog(x float64) (high, low float64) {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	divisor, divisorLow := twoSum(m, 1)
	s := (m - 1) / divisor
	back, backLow := twoProduct(s, divisor)
	sLow := (m - 1 - back - backLow - s*divisorLow) / divisor

	z, zLow := twoProduct(s, s)
	cube, cubeLow := twoProduct(z, s)
	const third = 0x1.5555555555555p-2
	term, termLow := twoProduct(cube, third)
	termLow += cube*(1.0/3-third) + (cubeLow+zLow*s)*third + z*sLow
	rest := cube * z * (1.0/5 + z*(1.0/7+z*(1.0/9+z*(1.0/11+z*(1.0/13+z*(1.0/15+z*(1.0/17+z*(1.0/19+z*(1.0/21+z*(1.0/23+z/25))))))))))

	n := float64(exponent)
	series, seriesLow := twoSum(s, term)
	high, low = twoSum(n*ln2High, 2*series)
	return twoSum(high, low+n*ln2Low+2*(seriesLow+sLow+termLow+rest))
}

// expOfSum returns e^(x + tail), for a tail far smaller than x, to within one unit.
func expOfSum(x, tail float64) float64 {
	switch {
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	case math.IsNaN(x):
		return x
	}
	n := math.Floor(x*math.Log2E + 0.5)
	r, rLow := twoSum(x-n*ln2High, tail-n*ln2Low)
	z := r * r
	even := 1.0/2 + z*(1.0/24+z*(1.0/720+z*(1.0/40320+z*(1.0/3628800+z*(1.0/479001600)))))
	odd := 1.0/6 + z*(1.0/120+z*(1.0/5040+z*(1.0/362880+z*(1.0/39916800+z*(1.0/6227020800)))))
	sum, lost := twoSum(1, r)
	sum += lost + rLow*sum + z*(even+r*odd)
	// Two factors reach the subnormals and infinity, which one exponent cannot.
	half := int(n) / 2
	return sum * powerOfTwo(half) * powerOfTwo(int(n)-half)
}

func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }
