package tilemat

import (
	"strconv"

	"github.com/tilemat/tilemat/internal/half"
)

// Element is the set of element types.
type Element interface {
	float32 | float64 | complex64 | complex128 | int32 | Float16
}

// Float16 is an IEEE 754 half-precision number. Matrices store it in 16 bits,
// and compute and accumulate in float32. The zero value is 0.
type Float16 struct{ bits uint16 }

// NewFloat16 returns the half-precision number nearest to x.
func NewFloat16(x float64) Float16 { return Float16{half.FromFloat64(x)} }

// Float16FromBits returns the number that has the given encoding.
func Float16FromBits(bits uint16) Float16 { return Float16{bits} }

// Bits returns the encoding of h.
func (h Float16) Bits() uint16 { return h.bits }

// Float32 returns h, exactly.
func (h Float16) Float32() float32 { return half.ToFloat32(h.bits) }

// Float64 returns h, exactly.
func (h Float16) Float64() float64 { return half.ToFloat64(h.bits) }

// String returns h with the fewest digits that identify it.
func (h Float16) String() string {
	x := h.Float64()
	for digits := 1; digits <= 5; digits++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		if NewFloat16(short) == h {
			x = short
			break
		}
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
