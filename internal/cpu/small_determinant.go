package cpu

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// determinant is mantissa·2^exponent, a product that neither overflows nor underflows.
type determinant struct {
	mantissa float64
	exponent int
}

// hasSafeExponent reports whether x is a normal number, well away from overflow and underflow.
func hasSafeExponent(x float64) bool { return math.Abs(x) > 0x1p-1000 && math.Abs(x) < 0x1p1000 }

func (d *determinant) multiply(x float64) {
	if product := d.mantissa * x; hasSafeExponent(product) {
		d.mantissa = product
		return
	}
	first, firstExponent := math.Frexp(d.mantissa)
	second, secondExponent := math.Frexp(x)
	d.mantissa, d.exponent = first*second, d.exponent+firstExponent+secondExponent
}

// storeDeterminant stores d, its sign, and the logarithm of its magnitude.
func (t *smallTask) storeDeterminant(d determinant) {
	values := [3]float64{0, 0, math.Inf(-1)}
	if d.mantissa != 0 {
		values = [3]float64{d.mantissa, math.Copysign(1, d.mantissa), math.Log(math.Abs(d.mantissa))}
		if d.exponent != 0 {
			// With the fraction near 1, the two terms of the logarithm cannot cancel far.
			fraction, exponent := math.Frexp(math.Abs(d.mantissa))
			values[0], values[2] = math.Ldexp(d.mantissa, d.exponent), math.Log(2*fraction)+float64(d.exponent+exponent-1)*math.Ln2
		}
	}
	for n, x := range values {
		o := &t.op.Results[n]
		if at := o.Offset + t.member*o.BatchStride; o.Type == driver.Float32 {
			Slice[float32](o.Buf)[at] = float32(x)
		} else {
			Slice[float64](o.Buf)[at] = x
		}
	}
}
