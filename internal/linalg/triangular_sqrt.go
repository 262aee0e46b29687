package linalg

import "github.com/tilemat/tilemat/internal/elementary"

// triangularRoot replaces u, which is upper triangular, by its principal square root. It is the
// blocked Schur method (Deadman, Higham and Ralha, 2013): each block above the diagonal solves
//
//	Uᵢᵢ·Uᵢₖ + Uᵢₖ·Uₖₖ = Tᵢₖ − Σ Uᵢₗ·Uₗₖ, over i < l < k.
//
// Where two eigenvalues are 0, so must be the block of T that they span.
func (j *job) triangularRoot(u *blockedTriangle) {
	n := u.side
	j.solveBlocks(blockDiagonal(u.padded, 0, 0, n, n, u.count), u.diagonal, func(_ int, block []complex128) { rootOnHost(block, n) })
	for offset := 1; offset < u.count && j.OK(); offset++ {
		count, between := u.count-offset, (offset-1)*n
		blocks := blockDiagonal(u.padded, 0, offset, n, n, count)
		if between > 0 {
			left, below := u.padded.Sub(0, n, n, between), u.padded.Sub(n, offset*n, between, n)
			j.Gemm(blocks, -1, repeated(left, count, n, n), repeated(below, count, n, n), 1)
		}
		j.solveBlocks(blocks, j.readBlocks(blocks), func(i int, block []complex128) {
			sylvesterForm{}.solveOnHost(block, u.diagonal.block(i), u.diagonal.block(i+offset), n, n)
		})
	}
}

// rootOnHost is triangularRoot for one n×n block (Björck and Hammarling, 1983).
func rootOnHost(u []complex128, n int) {
	for k := range n {
		column := u[k*n:]
		column[k] = elementary.ComplexSqrt(column[k])
		for i := k - 1; i >= 0; i-- {
			column[i] = quotientOrZero(column[i], u[i*n+i]+column[k])
			addMultiple(column[:i], -column[i], u[i*n:])
		}
	}
}
