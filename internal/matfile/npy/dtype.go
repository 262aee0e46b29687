package npy

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// codes are NumPy's names for the element types, without the byte order.
var codes = [...]string{
	driver.Float32: "f4", driver.Float64: "f8", driver.Complex64: "c8",
	driver.Complex128: "c16", driver.Int32: "i4", driver.Float16: "f2",
}

// otherCodes are the numeric dtypes that no matrix has.
var otherCodes = []string{"b1", "i1", "i2", "i8", "u1", "u2", "u4", "u8", "f12", "f16", "c24", "c32"}

type dtype struct {
	kind      byte // b, i, u, f or c
	size      int
	bigEndian bool
	native    bool         // whether matrices have this type
	nearest   driver.DType // the type that it is read as by default
}

func parseDType(descr string) (dtype, error) {
	code := strings.TrimLeft(descr, "<>|=")
	if code == "?" {
		code = "b1"
	}
	d := dtype{bigEndian: strings.HasPrefix(descr, ">"), nearest: driver.Float64}
	switch own := slices.Index(codes[:], code); {
	case own >= 0:
		d.native, d.nearest = true, driver.DType(own)
	case strings.HasPrefix(code, "O"):
		return d, table.Errorf(table.ErrFormat, "the array has the object dtype, whose pickled content is never read: "+
			"save a numeric array with rows of one length")
	case !slices.Contains(otherCodes, code):
		return d, table.Errorf(table.ErrFormat, "the dtype %s is neither numeric nor bool", text.Quote([]byte(descr)))
	case code[0] == 'c':
		d.nearest = driver.Complex128
	}
	d.kind = code[0]
	d.size, _ = strconv.Atoi(code[1:]) // every known code ends in its size
	return d, nil
}

// partSize returns the size of a real number, or of half a complex one.
func (d dtype) partSize() int {
	if d.kind == 'c' {
		return d.size / 2
	}
	return d.size
}

// A decoder reads one little-endian real number.
type decoder func(part []byte) (float64, table.Fit)

// decoder returns the decoder of any dtype but a long double, for values on
// their way to the type target.
func (d dtype) decoder(target driver.DType) decoder {
	if d.native {
		return func(part []byte) (float64, table.Fit) { return table.Load(part, d.nearest.Real()), table.Exact }
	}
	return func(part []byte) (float64, table.Fit) {
		magnitude, negative := d.integer(part)
		return scale(magnitude, 0, negative, target)
	}
}

func (d dtype) integer(part []byte) (magnitude uint64, negative bool) {
	var wide [8]byte
	copy(wide[:], part[:d.size])
	n, spare := binary.LittleEndian.Uint64(wide[:]), 64-8*d.size
	if signed := int64(n<<spare) >> spare; d.kind == 'i' && signed < 0 {
		return uint64(-signed), true
	}
	if d.kind == 'b' {
		return min(n, 1), false
	}
	return n, false
}

// scale returns ±magnitude·2^exponent as a float64 on its way to target.
func scale(magnitude uint64, exponent int, negative bool, target driver.DType) (float64, table.Fit) {
	fit := table.Exact
	if excess := bits.Len64(magnitude) - 53; excess > bits.TrailingZeros64(magnitude) {
		fit = table.Rounded
		if target.Real() != driver.Float64 {
			// Rounding to odd keeps the second rounding from going the wrong way.
			magnitude = (magnitude>>excess | 1) << excess
		}
	}
	v := float64(magnitude)
	if exponent != 0 {
		v = math.Ldexp(v, exponent)
		if math.IsInf(v, 0) {
			fit = table.Overflow
		} else if math.Ldexp(v, -exponent) != float64(magnitude) {
			fit = table.Rounded
		}
	}
	if negative {
		v = -v
	}
	return v, fit
}
