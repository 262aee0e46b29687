package npy

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// longDouble is a number in either of the formats that NumPy calls float128.
// Both have a sign and a 15-bit exponent in one word.
type longDouble struct {
	head        uint16
	significand uint64 // with its leading bit; the last bit is set if more follow
}

const (
	longBias      = 16383
	longNonFinite = 0x7fff
)

// extended reads the 80 bits of x86, after which come bytes of any value.
func extended(part []byte) longDouble {
	return longDouble{binary.LittleEndian.Uint16(part[8:]), binary.LittleEndian.Uint64(part)}
}

// quadruple reads IEEE binary128, the long double of Linux on arm64.
func quadruple(part []byte) longDouble {
	low, high := binary.LittleEndian.Uint64(part), binary.LittleEndian.Uint64(part[8:])
	x := longDouble{uint16(high >> 48), high<<16>>1 | low>>49 | min(low<<15, 1)}
	if x.exponent() != 0 {
		x.significand |= 1 << 63
	}
	return x
}

func (x longDouble) exponent() int { return int(x.head & longNonFinite) }

// plausible reports whether x is zero, not finite, or normal and near the range
// of float64.
func (x longDouble) plausible() bool {
	e := x.exponent()
	if e == 0 {
		return x.significand == 0
	}
	return x.significand>>63 == 1 && (e == longNonFinite || max(e-longBias, longBias-e) < 1200)
}

func (x longDouble) float(target driver.DType) (float64, table.Fit) {
	negative := x.head>>15 == 1
	switch {
	case x.exponent() != longNonFinite:
		return scale(x.significand, x.exponent()-longBias-63, negative, target)
	case x.significand<<1 != 0:
		return math.NaN(), table.Exact
	case negative:
		return math.Inf(-1), table.Exact
	}
	return math.Inf(1), table.Exact
}

// longDoubleDecoder finds the format from the values, as the header does not
// give it, and returns its decoder and name.
func longDoubleDecoder(data []byte, size int, target driver.DType) (decoder, string, error) {
	isExtended, isQuadruple, extendedZeros := true, size == 16, true
	for part := range slices.Chunk(data, size) {
		x := extended(part)
		isExtended, extendedZeros = isExtended && x.plausible(), extendedZeros && x.significand == 0
		isQuadruple = isQuadruple && quadruple(part).plausible()
	}
	read, name := extended, "x86's 80-bit format"
	switch {
	case isQuadruple && (!isExtended || extendedZeros): // a short quadruple has 80 zero bits at its end
		read, name = quadruple, "IEEE quadruple precision"
	case !isExtended:
		return nil, "", table.Errorf(table.ErrValue, "the long doubles are far outside the range of float64, "+
			"or in an unknown format: save the array as float64")
	}
	return func(part []byte) (float64, table.Fit) { return read(part).float(target) }, name, nil
}
