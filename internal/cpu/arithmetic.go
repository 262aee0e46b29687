package cpu

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/elementary"
	"github.com/tilemat/tilemat/internal/half"
)

// apply computes an opcode of one or two arguments of type t. The destination
// may be the very memory of an argument.
func apply(op driver.Opcode, t driver.DType, dst, a, b []byte) {
	if t.IsComplex() && (op == driver.Add || op == driver.Sub || op == driver.Neg) {
		t = t.Real()
	}
	if !t.IsComplex() && t != driver.Int32 && isFunction(op) {
		applyFunction(op, t, dst, a, b)
		return
	}
	if done := simd.Apply(op, t, dst, a, b); done == len(a) {
		return
	} else if done > 0 {
		dst, a, b = dst[done:], a[done:], b[min(done, len(b)):]
	}
	switch t {
	case driver.Float32:
		applyFloat(op, dst, cast[float32](a), cast[float32](b))
	case driver.Float64:
		applyFloat(op, dst, cast[float64](a), cast[float64](b))
	case driver.Complex64:
		applyComplex(op, dst, cast[pair[float32]](a), cast[pair[float32]](b))
	case driver.Complex128:
		applyComplex(op, dst, cast[pair[float64]](a), cast[pair[float64]](b))
	default:
		applyInt(op, dst, cast[int32](a), cast[int32](b))
	}
}

// applyNumber computes the opcodes that read the same for floats and integers.
func applyNumber[T simd.Number](op driver.Opcode, dst []byte, a, b []T) {
	d, mask := cast[T](dst), cast[int32](dst)
	switch op {
	case driver.Neg:
		for i, x := range a {
			d[i] = -x
		}
	case driver.Sign:
		for i, x := range a {
			if x > 0 {
				x = 1
			} else if x < 0 {
				x = -1
			}
			d[i] = x
		}
	case driver.Conj:
		copy(d, a)
	case driver.Imag:
		clear(dst)
	case driver.IsNaN:
		for i, x := range a {
			mask[i] = boolToInt(isNaN(x))
		}
	case driver.IsFinite:
		for i, x := range a {
			mask[i] = boolToInt(x*0 == 0)
		}
	case driver.Add:
		for i, x := range a {
			d[i] = x + b[i]
		}
	case driver.Sub:
		for i, x := range a {
			d[i] = x - b[i]
		}
	case driver.Mul:
		for i, x := range a {
			d[i] = x * b[i]
		}
	case driver.Minimum:
		for i, x := range a {
			d[i] = min(x, b[i])
		}
	case driver.Maximum:
		for i, x := range a {
			d[i] = max(x, b[i])
		}
	default:
		compare(op, mask, a, b)
	}
}

func compare[T simd.Number](op driver.Opcode, mask []int32, a, b []T) {
	switch op {
	case driver.Equal, driver.NotEqual:
		wanted := op == driver.Equal
		for i, x := range a {
			mask[i] = boolToInt((x == b[i]) == wanted)
		}
	case driver.Less:
		for i, x := range a {
			mask[i] = boolToInt(x < b[i])
		}
	case driver.LessEqual:
		for i, x := range a {
			mask[i] = boolToInt(x <= b[i])
		}
	}
}

func isNaN[T simd.Number](x T) bool { return math.IsNaN(float64(x)) }

func boolToInt(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

func applyFloat[T simd.Float](op driver.Opcode, dst []byte, a, b []T) {
	d := cast[T](dst)
	switch op {
	case driver.Abs:
		for i, x := range a {
			d[i] = T(math.Abs(float64(x)))
		}
	case driver.Sqrt:
		for i, x := range a {
			d[i] = T(math.Sqrt(float64(x)))
		}
	case driver.Div:
		for i, x := range a {
			d[i] = x / b[i]
		}
	case driver.RoundHalf:
		for i, singles := 0, cast[float32](dst); i < len(a); i++ {
			singles[i] = half.ToFloat32(half.FromFloat64(float64(a[i])))
		}
	case driver.Normalizer:
		bias := 127
		if _, double := any(a).([]float64); double {
			bias = 1023
		}
		for i, x := range a {
			d[i] = T(normalizer(float64(x), bias))
		}
	case driver.Complex:
		for i, x := range a {
			d[2*i], d[2*i+1] = x, b[i]
		}
	default:
		applyNumber(op, dst, a, b)
	}
}

// normalizer is driver.Normalizer for a type whose exponents have that bias.
func normalizer(x float64, bias int) float64 {
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return 1
	}
	return math.Ldexp(1, -max(1-bias, min(math.Ilogb(x), bias-1)))
}

func applyInt(op driver.Opcode, dst []byte, a, b []int32) {
	d := cast[int32](dst)
	switch op {
	case driver.Abs:
		for i, x := range a {
			d[i] = max(x, -x)
		}
	case driver.Div, driver.Rem, driver.Mod:
		for i, x := range a {
			switch y := b[i]; {
			case y == 0:
				d[i] = 0
			case op == driver.Div:
				d[i] = x / y
			default:
				if x %= y; op == driver.Mod && x != 0 && x^y < 0 {
					x += y
				}
				d[i] = x
			}
		}
	case driver.Pow:
		for i, x := range a {
			d[i] = powInt(x, b[i])
		}
	default:
		applyNumber(op, dst, a, b)
	}
}

func powInt(x, n int32) int32 {
	if n < 0 {
		if x != 1 && x != -1 {
			return 0
		}
		n &= 1
	}
	result := int32(1)
	for ; n > 0; n, x = n>>1, x*x {
		if n&1 == 1 {
			result *= x
		}
	}
	return result
}

// pair is a complex number whose parts generic code can reach.
type pair[T simd.Float] struct{ re, im T }

func (p pair[T]) wide() complex128 { return complex(float64(p.re), float64(p.im)) }

func narrow[T simd.Float](z complex128) pair[T] { return pair[T]{T(real(z)), T(imag(z))} }

func applyComplex[T simd.Float](op driver.Opcode, dst []byte, a, b []pair[T]) {
	d, reals, mask := cast[pair[T]](dst), cast[T](dst), cast[int32](dst)
	switch op {
	case driver.Abs:
		for i, z := range a {
			reals[i] = T(elementary.ComplexAbs(z.wide()))
		}
	case driver.Conj:
		for i, z := range a {
			d[i] = pair[T]{z.re, -z.im}
		}
	case driver.Imag:
		for i, z := range a {
			reals[i] = z.im
		}
	case driver.IsNaN:
		for i, z := range a {
			mask[i] = boolToInt(isNaN(z.re) || isNaN(z.im))
		}
	case driver.IsFinite:
		for i, z := range a {
			mask[i] = boolToInt(z.re*0 == 0 && z.im*0 == 0)
		}
	case driver.Equal, driver.NotEqual:
		wanted := op == driver.Equal
		for i, z := range a {
			mask[i] = boolToInt((z == b[i]) == wanted)
		}
	case driver.Mul:
		for i, z := range a {
			d[i] = narrow[T](z.wide() * b[i].wide())
		}
	default:
		applyComplexFunction(op.Definition(), d, a, b)
	}
}
