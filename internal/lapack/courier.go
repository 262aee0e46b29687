package lapack

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
	"github.com/tilemat/tilemat/internal/lapack/schur"
)

// Courier is a Workspace for the routines that take turns with the host. Unlike the others, they wait for the device.
type Courier struct {
	*Workspace
	// Read waits for a view, and fills dst with it by rows.
	Read func(a *View, dst []byte)
	// staged has the elements that are on their way.
	staged []byte
}

// Stage returns room for so many elements on their way to or from the device. It lasts until the next transfer.
func (c *Courier) Stage(t driver.DType, elements int) []byte {
	size := elements * t.Size()
	if size > len(c.staged) {
		hostmem.Require(int64(size))
		c.staged = simd.Cast[byte](make([]uint64, (size+7)/8))
	}
	return c.staged[:size]
}

// Fetch waits for a, and makes m a copy of it.
func (c *Courier) Fetch(m *schur.Matrix, a *View) {
	data := c.Stage(a.Type, a.Rows*a.Cols)
	c.Read(a, data)
	Decode(m, a, data)
}

// Send stores m in dst.
func (c *Courier) Send(dst *View, m *schur.Matrix) {
	data := c.Stage(dst.Type, m.Rows*m.Cols)
	Encode(data, dst.Type, m)
	c.Call.Write(dst.Operand, data)
}

// Decode makes m the matrix that data holds by rows, of the type and shape of like.
func Decode(m *schur.Matrix, like *View, data []byte) {
	m.Reset(like.Rows, like.Cols, like.Type.IsComplex())
	rowBytes := m.Cols * like.Type.Size()
	for i := range m.Rows {
		if row := data[i*rowBytes:][:rowBytes]; like.Type.Real() == driver.Float32 {
			simd.Widen(m.Row(i), simd.Cast[float32](row))
		} else {
			copy(m.Row(i), simd.Cast[float64](row))
		}
	}
}

// Encode stores m by rows, as elements of type t.
func Encode(dst []byte, t driver.DType, m *schur.Matrix) {
	for i := range m.Rows {
		EncodeNumbers(dst[i*m.Cols*t.Size():], t, m.Row(i))
	}
}

// EncodeNumbers stores the parts of elements in the precision of t.
func EncodeNumbers(dst []byte, t driver.DType, numbers []float64) {
	if t.Real() == driver.Float32 {
		simd.Narrow(simd.Cast[float32](dst)[:len(numbers)], numbers)
	} else {
		copy(simd.Cast[float64](dst), numbers)
	}
}
