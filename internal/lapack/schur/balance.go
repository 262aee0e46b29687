package schur

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// Balance is a similarity transformation that rounds nothing, and makes eigenvalues more accurate:
//
//	B = D⁻¹·Pᵀ·A·P·D,
//
// for a permutation P and a diagonal D of powers of 2.
type Balance struct {
	// Row i of B comes from row Order[i] of A.
	Order []int
	// Outside the block from Lo up to Hi, B is triangular.
	Lo, Hi int
	// Scales is the diagonal of D, and Scaled reports that it is not all ones.
	Scales []float64
	Scaled bool
	// counts and sums are scratch.
	counts []int
	sums   Matrix
}

// Permute applies to a the P that leaves the smallest block. A row that is 0 beside the diagonal goes
// last, and such a column first. Either has an eigenvalue, and no longer counts for the others.
func (b *Balance) Permute(a, scratch *Matrix) {
	n := a.Rows
	b.Order, b.counts = append(b.Order[:0], make([]int, n)...), append(b.counts[:0], make([]int, 2*n)...)
	b.Lo, b.Hi, b.Scaled = 0, n, false
	// These count the elements beside the diagonal that are 0, or lie in a line that has been placed.
	// The counts of such a line itself are negative.
	inRow, inColumn, parts := b.counts[:n], b.counts[n:], a.parts()
	for i := range n {
		row := a.Row(i)
		for j := range inColumn {
			if row[j*parts] == 0 && row[(j+1)*parts-1] == 0 && j != i {
				inRow[i]++
				inColumn[j]++
			}
		}
	}
	place := func(k, at int) {
		b.Order[at], inRow[k], inColumn[k] = k, -2*n, -2*n
		for i := range n {
			if a.At(i, k) != 0 {
				inRow[i]++
			}
			if a.At(k, i) != 0 {
				inColumn[i]++
			}
		}
	}
	// The rows are searched from the last, so that a triangular matrix keeps its order.
	for k := n - 1; k >= 0; k-- {
		if inRow[k] == n-1 {
			b.Hi--
			place(k, b.Hi)
			k = n
		}
	}
	for k := 0; k < n; k++ {
		if inColumn[k] == n-1 {
			place(k, b.Lo)
			b.Lo, k = b.Lo+1, -1
		}
	}
	for k, at := 0, b.Lo; k < n; k++ {
		if inRow[k] >= 0 {
			b.Order[at], at = k, at+1
		}
	}
	if b.Hi-b.Lo == n {
		return
	}
	scratch.Reset(n, n, a.Complex)
	for i, row := range b.Order {
		for j, column := range b.Order {
			scratch.Set(i, j, a.At(row, column))
		}
	}
	*a, *scratch = *scratch, *a
}

// Scale applies a D, after Permute, that brings the 1-norm of each row of a near that of its column.
//
// The norms include the diagonal, as James, Langou and Lowery advise. That keeps a nearly
// triangular matrix from being scaled so far that its eigenvectors are lost. It cannot
// rule that out, so the caller should check them.
func (b *Balance) Scale(a *Matrix, goOn func() bool) {
	// A step must gain enough to be worth another pass. The square of the limit is within the range of float64.
	const mostPasses, leastGain, limit = 100, 0.95, 0x1p480
	n, parts := a.Rows, a.parts()
	b.Scales = zeros(b.Scales, n)
	for i := range b.Scales {
		b.Scales[i] = 1
	}
	// factor returns the power of 2 by which line i is to be scaled.
	factor := func(i int, column, row float64) float64 {
		if column == 0 || row == 0 {
			return 1
		}
		f := math.Ldexp(1, int(math.Round((math.Log2(row)-math.Log2(column))/2)))
		f = max(1/limit/b.Scales[i], min(f, limit/b.Scales[i]))
		if column*f+row/f >= leastGain*(column+row) {
			return 1
		}
		return f
	}
	for pass, changed := 0, true; changed && pass < mostPasses && goOn(); pass++ {
		changed = false
		b.sums.Reset(2, n, a.Complex)
		rows, columns := b.sums.from(0, 0), b.sums.from(1, 0)
		all := simd.Rows{Data: a.data, Count: n, Length: n * parts, Stride: a.stride * parts}
		all.Norms(rows, columns)
		for i := b.Lo; i < b.Hi; i++ {
			// These sums go out of date as the pass goes on. They only spare most lines a closer look.
			if column := size(b.sums.At(1, i)); rows[i] <= 2*column && column <= 2*rows[i] {
				continue
			}
			var column, row float64
			for k := range n {
				column, row = column+size(a.At(k, i)), row+size(a.At(i, k))
			}
			if f := factor(i, column, row); f != 1 {
				diagonal := a.At(i, i)
				simd.Scale(1/f, a.Row(i))
				for k := range n {
					a.Set(k, i, times(a.At(k, i), f))
				}
				a.Set(i, i, diagonal)
				b.Scales[i] *= f
				b.Scaled, changed = true, true
			}
		}
	}
}

// Undo replaces v by P·D·v, which takes eigenvectors or Schur vectors of B to those of A.
func (b *Balance) Undo(v, scratch *Matrix) {
	if b.Scaled {
		for i, scale := range b.Scales {
			simd.Scale(scale, v.Row(i))
		}
	}
	if b.Hi-b.Lo == v.Rows {
		return
	}
	scratch.Reset(v.Rows, v.Cols, v.Complex)
	for i, row := range b.Order {
		copy(scratch.Row(row), v.Row(i))
	}
	*v, *scratch = *scratch, *v
}
