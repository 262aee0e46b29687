package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// multiplyTiny computes a product of general real matrices straight from their
// memory, and reports whether it did: only if that is faster than packing them.
func multiplyTiny(c, a, b *driver.Operand, alpha, beta complex128) bool {
	const maxSide, maxBytes, maxDepth = 16, 1024, 32
	if c.Rows > maxSide || c.Cols > maxSide || c.Rows*c.Cols*c.Type.Size() > maxBytes || a.Cols > maxDepth {
		return false
	}
	if a.Cols == 0 || alpha == 0 || c.Storage != nil || a.Storage != nil || b.Storage != nil {
		return false
	}
	switch c.Type {
	case driver.Float32:
		return multiplyTinyAs(c, a, b, float32(real(alpha)), float32(real(beta)))
	case driver.Float64:
		return multiplyTinyAs(c, a, b, real(alpha), real(beta))
	}
	return false
}

func multiplyTinyAs[T simd.Float](c, a, b *driver.Operand, alpha, beta T) bool {
	cs, as, bs := Slice[T](c.Buf), Slice[T](a.Buf), Slice[T](b.Buf)
	if simd.MultiplyUnpacked(c, a, b, cs, as, bs, alpha, beta) {
		return true
	}
	if c.Rows*c.Cols*a.Cols > 512 {
		return false
	}
	// Two rows and two columns at a time; past an odd edge, the last is done twice.
	for i := 0; i < c.Rows; i += 2 {
		down := min(1, c.Rows-1-i)
		for j := 0; j < c.Cols; j += 2 {
			right := min(1, c.Cols-1-j)
			var s00, s01, s10, s11 T
			at, below := a.Offset+i*a.RowStride, down*a.RowStride
			bt, beside := b.Offset+j*b.ColStride, right*b.ColStride
			for range a.Cols {
				a0, a1, b0, b1 := as[at], as[at+below], bs[bt], bs[bt+beside]
				s00, s01, s10, s11 = s00+a0*b0, s01+a0*b1, s10+a1*b0, s11+a1*b1
				at, bt = at+a.ColStride, bt+b.RowStride
			}
			s00, s01, s10, s11 = alpha*s00, alpha*s01, alpha*s10, alpha*s11
			top := c.Offset + i*c.RowStride + j*c.ColStride
			bottom, next := top+down*c.RowStride, right*c.ColStride
			if beta != 0 {
				s00, s01, s10, s11 = s00+beta*cs[top], s01+beta*cs[top+next], s10+beta*cs[bottom], s11+beta*cs[bottom+next]
			}
			cs[top], cs[top+next], cs[bottom], cs[bottom+next] = s00, s01, s10, s11
		}
	}
	return true
}
