package core

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/half"
)

// Bytes returns the memory of s, whose elements hold no pointers.
func Bytes[T any](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}

// Decode returns the element at the start of b.
func Decode(t driver.DType, b []byte) complex128 {
	var x float64
	switch t {
	case driver.Float32:
		x = float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	case driver.Float64:
		x = math.Float64frombits(binary.LittleEndian.Uint64(b))
	case driver.Int32:
		x = float64(int32(binary.LittleEndian.Uint32(b)))
	case driver.Float16:
		x = half.ToFloat64(binary.LittleEndian.Uint16(b))
	case driver.Complex64, driver.Complex128:
		return complex(real(Decode(t.Real(), b)), real(Decode(t.Real(), b[t.Size()/2:])))
	}
	return complex(x, 0)
}

// Encode stores v, rounded to t, at the start of b.
func Encode(t driver.DType, b []byte, v complex128) {
	switch x := real(v); t {
	case driver.Float32:
		binary.LittleEndian.PutUint32(b, math.Float32bits(float32(x)))
	case driver.Float64:
		binary.LittleEndian.PutUint64(b, math.Float64bits(x))
	case driver.Int32:
		binary.LittleEndian.PutUint32(b, uint32(int32(x)))
	case driver.Float16:
		binary.LittleEndian.PutUint16(b, half.FromFloat64(x))
	case driver.Complex64, driver.Complex128:
		Encode(t.Real(), b, v)
		Encode(t.Real(), b[t.Size()/2:], complex(imag(v), 0))
	}
}

// Scalar returns v as an element of type t. It rounds, but fails the call
// rather than drop an imaginary part, change an integer or overflow a half.
func (c *Call) Scalar(t driver.DType, v complex128) complex128 {
	switch x := real(v); {
	case imag(v) != 0 && !t.IsComplex():
		c.Failf(ErrType, "the scalar %v is complex, and the matrix is %v", v, t)
	case t == driver.Int32 && (x != math.Trunc(x) || x < math.MinInt32 || x > math.MaxInt32):
		c.Failf(ErrType, "the scalar %v is not an int32", x)
	case t == driver.Float16:
		rounded := half.ToFloat64(half.FromFloat64(x))
		if math.IsInf(rounded, 0) && !math.IsInf(x, 0) { // A sum over a count of 70000 would be 0.
			c.Failf(ErrType, "the scalar %v overflows float16: convert the matrix to float32", x)
		}
		return complex(rounded, 0)
	}
	return v
}

func (c *Call) require(types driver.TypeSet, t driver.DType) {
	if !types.Has(t) {
		c.Failf(driver.ErrUnsupported, "not defined for %v: convert the matrix first", t)
	}
}
