package linalg

import (
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// exponents are powers of 2, one for each row or column, or one for all. Scaling
// by them rounds nothing, and keeps the work far from overflow and underflow.
type exponents []int

// maxExponent returns the largest e for which 2^e and 2^−e are normal numbers of t.
func maxExponent(t driver.DType) int {
	if t.Real() == driver.Float64 {
		return 1022
	}
	return 126
}

// exponentsOf returns, for each magnitude, the exponent that brings it near 1.
// Any would do for 0, which takes the least of the others, so that it neither
// counts as large nor widens their span.
func exponentsOf(t driver.DType, magnitudes ...float64) exponents {
	limit := maxExponent(t)
	least, _ := nonzeroRange(magnitudes)
	e := make(exponents, len(magnitudes))
	for i, x := range magnitudes {
		if x == 0 {
			x = least
		}
		_, exponent := math.Frexp(x)
		e[i] = max(-limit, min(exponent, limit+2))
	}
	return e
}

// nonzeroRange bounds the magnitudes other than 0. If there are none, it returns zeros.
func nonzeroRange(magnitudes []float64) (least, most float64) {
	for _, x := range magnitudes {
		// In wasm, min and max are slow calls.
		if x > 0 && (x < least || least == 0) {
			least = x
		}
		if x > most {
			most = x
		}
	}
	return least, most
}

// spanOf returns the binary logarithm of the largest magnitude over the least,
// rounded down. A 0 beside others counts as smaller than any number.
func spanOf(magnitudes []float64) int {
	least, most := nonzeroRange(magnitudes)
	if most == 0 {
		return 0
	}
	if slices.Contains(magnitudes, 0) || !finite(most/least) {
		return 2 * maxExponent(driver.Float64)
	}
	return math.Ilogb(most / least)
}

// plus returns e with shift added to each.
func (e exponents) plus(shift int) exponents {
	result := make(exponents, len(e))
	for i := range e {
		result[i] = e[i] + shift
	}
	return result
}

func (e exponents) negated() exponents {
	result := make(exponents, len(e))
	for i := range e {
		result[i] = -e[i]
	}
	return result
}

func (e exponents) zero() bool {
	for _, exponent := range e {
		if exponent != 0 {
			return false
		}
	}
	return true
}

// relative returns e less its largest.
func (e exponents) relative() exponents { return e.plus(-e.largest()) }

func (e exponents) largest() int {
	top := 0
	for i, exponent := range e {
		if i == 0 || exponent > top {
			top = exponent
		}
	}
	return top
}

// span returns the largest less the least.
func (e exponents) span() int { return e.largest() + e.negated().largest() }
