package drivertest

import (
	"encoding/binary"
	"math"
	"math/cmplx"
	"testing"

	"github.com/x448/float16"

	"github.com/tilemat/tilemat/internal/driver"
)

// Shadow is the host's copy of a buffer, in a form that holds every type
// exactly. References read and write it through operands.
type Shadow struct {
	Type   driver.DType
	Values []complex128
}

// Stored reports whether o keeps element (i, j) in memory.
func Stored(o *driver.Operand, i, j int) bool {
	s := o.Storage
	return s == nil || s.Lo <= j-i && j-i <= s.Hi && (i != j || !s.Unit)
}

// At returns element (i, j) of a batch of o, as a primitive reads it.
func (s *Shadow) At(o *driver.Operand, batch, i, j int) complex128 {
	st := o.Storage
	switch {
	case Stored(o, i, j):
		return adjust(o, i, j, s.Values[o.Index(i, j)+batch*o.BatchStride])
	case i == j && st.Unit:
		return 1
	case st.Mirror == driver.Zeros || !Stored(o, j, i):
		return 0
	case st.Mirror == driver.Hermitian:
		return cmplx.Conj(s.At(o, batch, j, i))
	}
	return s.At(o, batch, j, i)
}

// Set writes a stored element as a primitive does, but without rounding it, and
// returns its position.
func (s *Shadow) Set(o *driver.Operand, batch, i, j int, v complex128) int {
	at := o.Index(i, j) + batch*o.BatchStride
	s.Values[at] = adjust(o, i, j, v)
	return at
}

// adjust is what happens to a value on its way into or out of memory.
func adjust(o *driver.Operand, i, j int, v complex128) complex128 {
	switch {
	case i == j && o.Storage != nil && o.Storage.Mirror == driver.Hermitian:
		return complex(real(v), 0)
	case o.Conj:
		return cmplx.Conj(v)
	}
	return v
}

// Upload returns a new buffer that holds the values. The caller frees it.
func (s *Shadow) Upload(tb testing.TB, dev driver.Device) driver.Buffer {
	tb.Helper()
	data := make([]byte, 0, len(s.Values)*s.Type.Size()+2)
	for _, v := range s.Values {
		data = appendReal(data, s.Type.Real(), real(v))
		if s.Type.IsComplex() {
			data = appendReal(data, s.Type.Real(), imag(v))
		}
	}
	data = append(data, make([]byte, len(data)%4)...)
	buf, err := dev.Alloc(len(data))
	if err != nil {
		tb.Fatal(err)
	}
	if err := dev.Write(buf, 0, data); err != nil {
		tb.Fatal(err)
	}
	return buf
}

// Download returns the first n elements of buf.
func Download(tb testing.TB, dev driver.Device, buf driver.Buffer, t driver.DType, n int) *Shadow {
	tb.Helper()
	data := make([]byte, n*t.Size())
	if err := dev.Read(tb.Context(), buf, 0, data); err != nil {
		tb.Fatal(err)
	}
	s := &Shadow{Type: t, Values: make([]complex128, n)}
	for i := range s.Values {
		element := data[i*t.Size():]
		var im float64
		if t.IsComplex() {
			im = decodeReal(element[t.Real().Size():], t.Real())
		}
		s.Values[i] = complex(decodeReal(element, t.Real()), im)
	}
	return s
}

func appendReal(data []byte, t driver.DType, v float64) []byte {
	switch t {
	case driver.Float16:
		return binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(float32(v)).Bits())
	case driver.Float32:
		return binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(v)))
	case driver.Int32:
		return binary.LittleEndian.AppendUint32(data, uint32(int64(v)))
	}
	return binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
}

func decodeReal(data []byte, t driver.DType) float64 {
	switch t {
	case driver.Float16:
		return float64(float16.Frombits(binary.LittleEndian.Uint16(data)).Float32())
	case driver.Float32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	case driver.Int32:
		return float64(int32(binary.LittleEndian.Uint32(data)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(data))
}
