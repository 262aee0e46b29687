// Package half converts to and from IEEE 754 binary16, held as its bits.
package half

import "math"

const (
	signBit  = 0x8000
	infinity = 0x7c00
	quietNaN = 0x7e00
)

// ToFloat32 returns the value of h, exactly.
func ToFloat32(h uint16) float32 {
	sign, magnitude := uint32(h&signBit)<<16, uint32(h&^signBit)
	switch {
	case magnitude >= infinity:
		return math.Float32frombits(sign | 0x7f800000 | magnitude<<13)
	case magnitude < 0x400:
		return math.Float32frombits(sign | math.Float32bits(float32(magnitude)*0x1p-24))
	}
	return math.Float32frombits(sign | (magnitude<<13 + (127-15)<<23))
}

// ToFloat64 returns the value of h, exactly.
func ToFloat64(h uint16) float64 { return float64(ToFloat32(h)) }

// FromFloat32 rounds x to the nearest half, ties to even. From 65520 up, that is infinity.
func FromFloat32(x float32) uint16 { return FromFloat64(float64(x)) }

// FromFloat64 rounds x to the nearest half, ties to even, in one step: by way
// of float32 it would round twice.
func FromFloat64(x float64) uint16 {
	sign := uint16(math.Float64bits(x)>>48) & signBit
	x = math.Abs(x)
	switch {
	case math.IsNaN(x):
		return sign | quietNaN
	case x >= 65520:
		return sign | infinity
	case x < 0x1p-14:
		// The last place of 2²⁸ is that of a subnormal half, so the sum rounds for us.
		return sign | uint16(math.Float64bits(x+0x1p28))
	}
	const dropped = 52 - 10
	bits := math.Float64bits(x) - (1023-15)<<52
	bits += 1<<(dropped-1) - 1 + bits>>dropped&1
	return sign | uint16(bits>>dropped)
}
