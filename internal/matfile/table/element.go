package table

import (
	"encoding/binary"
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/half"
)

// Fit says what became of a value that was stored.
type Fit uint8

// The outcomes, from best to worst.
const (
	Exact Fit = iota
	Rounded
	Overflow
	NotFinite // NaN or Inf as an integer
	NotReal   // an imaginary part in a real type
)

// At returns the element at the given row-major index.
func (a Array) At(index int) complex128 {
	part, src := a.Type.Real(), a.Data[index*a.Type.Size():]
	if a.Type.IsComplex() {
		return complex(Load(src, part), Load(src[part.Size():], part))
	}
	return complex(Load(src, part), 0)
}

// Set stores the value nearest to v at the given row-major index.
func (a Array) Set(index int, v complex128) Fit {
	return storeComplex(a.Data[index*a.Type.Size():], a.Type, v)
}

// Load returns the value of the real type t at the start of src.
func Load(src []byte, t driver.DType) float64 {
	switch t {
	case driver.Float32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(src)))
	case driver.Int32:
		return float64(int32(binary.LittleEndian.Uint32(src)))
	case driver.Float16:
		return float64(half.ToFloat32(binary.LittleEndian.Uint16(src)))
	default:
		return math.Float64frombits(binary.LittleEndian.Uint64(src))
	}
}

func storeComplex(dst []byte, t driver.DType, v complex128) Fit {
	if t.IsComplex() {
		part := t.Real()
		return max(store(dst, part, real(v)), store(dst[part.Size():], part, imag(v)))
	}
	if imag(v) != 0 {
		return NotReal
	}
	return store(dst, t, real(v))
}

func store(dst []byte, t driver.DType, v float64) Fit {
	switch t {
	case driver.Float32:
		binary.LittleEndian.PutUint32(dst, math.Float32bits(float32(v)))
	case driver.Float16:
		binary.LittleEndian.PutUint16(dst, half.FromFloat64(v))
	case driver.Int32:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return NotFinite
		}
		nearest := math.RoundToEven(v)
		if nearest < math.MinInt32 || nearest > math.MaxInt32 {
			return Overflow
		}
		binary.LittleEndian.PutUint32(dst, uint32(int32(nearest)))
	default:
		binary.LittleEndian.PutUint64(dst, math.Float64bits(v))
		return Exact
	}
	switch stored := Load(dst, t); {
	case stored == v || math.IsNaN(v):
		return Exact
	case math.IsInf(stored, 0):
		return Overflow
	}
	return Rounded
}

// Accepts reports whether a stored value may meet with the given outcome.
func (o *Options) Accepts(fit Fit) bool { return fit == Exact || fit == Rounded && o.Round }

// AcceptsDecimal is Accepts for a value written in decimal, of which a
// floating-point type can only ever hold the nearest.
func (o *Options) AcceptsDecimal(fit Fit, t driver.DType) bool {
	return o.Accepts(fit) || fit == Rounded && t != driver.Int32
}

// Misfit returns the error for a value that type t does not take.
func (o *Options) Misfit(where string, value any, t driver.DType, fit Fit) error {
	if z, ok := value.(complex128); ok && imag(z) == 0 {
		value = real(z)
	}
	switch fit {
	case Overflow:
		return Errorf(ErrValue, "%s: %v overflows %v", where, value, t)
	case NotFinite:
		return Errorf(ErrValue, "%s: %v has no %v, which also stands for a missing value", where, t, value)
	case NotReal:
		return Errorf(ErrValue, "%s: %v has an imaginary part, which %v would lose", where, value, t)
	default:
		return Errorf(ErrValue, "%s: %v cannot hold %v exactly; %s rounds it", where, t, value, o.Hint("round", t))
	}
}

// As returns a with elements of type t, which must hold each of its values.
func (a Array) As(t driver.DType) (Array, error) {
	if t == a.Type {
		return a, nil
	}
	converted, err := a.Zeros(t)
	if err != nil {
		return converted, err
	}
	for i := range a.Len() {
		converted.Set(i, a.At(i))
	}
	return converted, nil
}
