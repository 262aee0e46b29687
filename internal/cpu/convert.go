package cpu

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// fillScalar sets each element of dst, of the Compute type t, to v.
func fillScalar(dst []byte, t driver.DType, v complex128) {
	switch t {
	case driver.Float32:
		fill(cast[uint32](dst), math.Float32bits(float32(real(v))))
	case driver.Float64:
		fill(cast[uint64](dst), math.Float64bits(real(v)))
	case driver.Complex64:
		fill(cast[uint64](dst), uint64(math.Float32bits(float32(real(v))))|uint64(math.Float32bits(float32(imag(v))))<<32)
	case driver.Complex128:
		fill(cast[complex128](dst), v)
	default:
		fill(cast[uint32](dst), uint32(saturate(real(v))))
	}
}

// scalarAt returns element i of src, of the Compute type t.
func scalarAt(src []byte, t driver.DType, i int) complex128 {
	switch t {
	case driver.Float32:
		return complex(float64(cast[float32](src)[i]), 0)
	case driver.Float64:
		return complex(cast[float64](src)[i], 0)
	case driver.Complex64:
		return complex128(cast[complex64](src)[i])
	case driver.Complex128:
		return cast[complex128](src)[i]
	}
	return complex(float64(cast[int32](src)[i]), 0)
}

// saturate truncates x to the nearest int32, and NaN to 0.
func saturate(x float64) int32 {
	switch {
	case x >= math.MaxInt32:
		return math.MaxInt32
	case x > math.MinInt32:
		return int32(x)
	case x <= math.MinInt32:
		return math.MinInt32
	}
	return 0
}

// realsPerElement returns how many real numbers make up a value of t.
func realsPerElement(t driver.DType) int {
	if t.IsComplex() {
		return 2
	}
	return 1
}

// convert implements driver.Convert between Compute types.
func convert(dst []byte, to driver.DType, src []byte, from driver.DType) {
	switch alike := realsPerElement(to) == realsPerElement(from); {
	case alike && from.Real() == driver.Float32 && to.Real() == driver.Float64:
		simd.Widen(cast[float64](dst), cast[float32](src))
	case alike && from.Real() == driver.Float64 && to.Real() == driver.Float32:
		simd.Narrow(cast[float32](dst), cast[float64](src))
	case from.Real() == driver.Float32:
		convertFrom(dst, to, cast[float32](src), realsPerElement(from))
	case from.Real() == driver.Float64:
		convertFrom(dst, to, cast[float64](src), realsPerElement(from))
	default:
		convertFrom(dst, to, cast[int32](src), 1)
	}
}

func convertFrom[From simd.Number](dst []byte, to driver.DType, src []From, step int) {
	switch to.Real() {
	case driver.Float32:
		convertParts(cast[float32](dst), realsPerElement(to), src, step)
	case driver.Float64:
		convertParts(cast[float64](dst), realsPerElement(to), src, step)
	default:
		for i, d := 0, cast[int32](dst); i < len(d); i++ {
			d[i] = saturate(float64(src[i*step]))
		}
	}
}

func convertParts[To simd.Float, From simd.Number](dst []To, dstParts int, src []From, srcParts int) {
	switch dstParts {
	case srcParts:
		for i, v := range src[:len(dst)] {
			dst[i] = To(v)
		}
	case 1:
		for i := range dst {
			dst[i] = To(src[2*i])
		}
	default:
		for i, v := range src {
			dst[2*i], dst[2*i+1] = To(v), 0
		}
	}
}
