package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// PackedSpectrum is a primitive that needs Native. It halves the work of transforming real
// rows of 2h elements. Read as h complex ones, such a row has a transform Z, from which
// elements 0 to h of its own transform follow:
//
//	X[k] = ((Z[k] + conj Z[h−k]) − i·wᵏ·(Z[k] − conj Z[h−k])) / 2,    w = exp(−πi/h).
//
// The primitive takes Z in Src and stores X in Dst, or with Inverse the other way round,
// ignoring the imaginary parts of X[0] and X[h]. Both operands have a ColStride of 1, are
// not conjugated, and may start at the same element.
type PackedSpectrum struct {
	Dst, Src driver.Operand
	// Roots starts its buffer with wᵏ, for k from 0 to h/2.
	Roots   driver.Operand
	Inverse bool
}

// Name implements driver.Op.
func (*PackedSpectrum) Name() string { return "packed spectrum" }

// Cost implements driver.Op.
func (*PackedSpectrum) Cost() float64 { return 0 }

// Bytes implements driver.Op.
func (op *PackedSpectrum) Bytes() int64 {
	return int64(op.Dst.Members()*op.Dst.Rows) * int64(op.Dst.Cols+op.Src.Cols) * int64(op.Dst.Type.Size())
}

func packedSpectrum[T simd.Float](d *Device, op *PackedSpectrum) {
	const taskPairs = 4096
	h, rows := min(op.Dst.Cols, op.Src.Cols), op.Dst.Members()*op.Dst.Rows
	// A task takes several short rows, or a part of a long one.
	pairs := h/2 + 1
	parts, taskRows := ceilDiv(pairs, taskPairs), ceilDiv(taskPairs, pairs)
	dst, src, roots := Slice[pair[T]](op.Dst.Buf), Slice[pair[T]](op.Src.Buf), Slice[pair[T]](op.Roots.Buf)
	d.Parallel(ceilDiv(rows, taskRows)*parts, 8*float64(rows)*float64(h), func(task int) {
		firstRow, first := task/parts*taskRows, task%parts*taskPairs
		for row := firstRow; row < min(rows, firstRow+taskRows); row++ {
			member, i := row/op.Dst.Rows, row%op.Dst.Rows
			to, from := dst[op.Dst.Index(i, 0)+member*op.Dst.BatchStride:], src[op.Src.Index(i, 0)+member*op.Src.BatchStride:]
			if z := from[0]; first == 0 && op.Inverse {
				to[0] = pair[T]{z.re/2 + from[h].re/2, z.re/2 - from[h].re/2}
			} else if first == 0 {
				to[0], to[h] = pair[T]{z.re + z.im, 0}, pair[T]{z.re - z.im, 0}
			}
			mixMirrored(to[:h], from[:h], roots[:min(pairs, first+taskPairs)], max(first, 1), op.Inverse)
		}
	})
}

// mixMirrored computes elements k and h−k, for each k from first to the end of roots.
func mixMirrored[T simd.Float](to, from, roots []pair[T], first int, inverse bool) {
	// The inverse has the conjugate of −i·wᵏ.
	sign := T(-1)
	if inverse {
		sign = 1
	}
	for k := first; k < len(roots); k++ {
		// Halving comes first, so that no sum overflows where the result fits.
		a, b := from[k], from[len(from)-k]
		a, b = pair[T]{a.re / 2, a.im / 2}, pair[T]{b.re / 2, b.im / 2}
		re, im := roots[k].im, roots[k].re*sign
		even, odd := pair[T]{a.re + b.re, a.im - b.im}, pair[T]{a.re - b.re, a.im + b.im}
		odd = pair[T]{odd.re*re - odd.im*im, odd.re*im + odd.im*re}
		to[k], to[len(from)-k] = pair[T]{even.re + odd.re, even.im + odd.im}, pair[T]{even.re - odd.re, odd.im - even.im}
	}
}
