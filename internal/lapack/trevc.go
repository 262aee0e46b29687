package lapack

import (
	"github.com/tilemat/tilemat/internal/lapack/schur"
)

// Trevc returns Z·X in new scratch, where X has the right eigenvectors of the Schur form T, whose
// eigenvalues are given. They are not normalized. For a pair of complex values of a real T, the two
// columns are the real and the imaginary part of the first one's vector.
//
// X is found from the bottom, about so many rows at a time. The device multiplies the rows that are
// known by T, and the host then solves with the block on the diagonal, which costs one wait.
func (c *Courier) Trevc(p *schur.Precision, t, z *View, values []complex128, rows int) *View {
	n := t.Rows
	x := c.Zeros(t.Type, n, n)
	var block, solved schur.Matrix
	for end := n; end > 0 && c.OK(); {
		first := max(end-rows, 0)
		if !t.Type.IsComplex() && imag(values[first]) < 0 { // A pair stays together.
			first--
		}
		count, known := end-first, x.Sub(end, end, n-end, n-end)
		// The block takes the place of the columns in which the product is 0.
		both := &View{c.Call.Scratch(t.Type, count, n-first)}
		c.Copy(both.SubCols(0, count), t.Sub(first, first, count, count))
		c.Gemm(both.SubCols(count, n-end), 1, t.Sub(first, end, count, n-end), known.Upper(false), 0)
		c.Fetch(&solved, both)
		c.Free(both)
		solved.MoveSquare(&block)
		if !c.Call.Dry() {
			if factors := p.BackSubstitute(&solved, &block, values[first:]); factors != nil && end < n {
				c.ScaleRows(&View{known.T()}, factors[count:])
			}
		}
		c.Send(x.Sub(first, first, count, n-first), &solved)
		c.Scheduler.Yield()
		end = first
	}
	defer c.Free(x)
	return c.Product(z, x.Upper(false))
}
