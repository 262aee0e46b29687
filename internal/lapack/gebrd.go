package lapack

import (
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/cpu"
)

// Gebrd reduces the m×n matrix A, m ≥ n ≥ 1, to bidiagonal form,
//
//	A = Q·B·Pᴴ,
//
// where Q is m×m and P is n×n, both unitary, and B is m×n and upper bidiagonal.
//
// On entry a holds A, and on exit it is destroyed. Q and P are returned as
// reflectors, and B as a column of 2n−1 elements, all in new scratch: band[2k] is
// B[k, k], and band[2k+1] is the conjugate of B[k, k+1]. Unlike in LAPACK, these may
// be complex or negative: see [RealBidiagonal].
func (ws *Workspace) Gebrd(a *View) (q, p *Reflectors, band *View) {
	m, n, t := a.Rows, a.Cols, a.Type
	q, p = ws.newReflectors(t, m, 0, n), ws.newReflectors(t, n, 1, n-1)
	q.measureLengths, p.measureLengths = true, true
	band = ws.Alloc(t, 2*n-1, 1)
	if cpu.Native && ws.reducesInPanels(a) {
		if reduced := ws.reduceInPanels(a, &cpu.BandPanel{Q: q.V.Operand, P: p.V.Operand, Band: band.Operand}); reduced != a {
			ws.Free(reduced)
		}
		return q, p, band
	}
	// A reflection from the right is one from the left of the adjoint.
	adjoint := a.Adjoint()
	for k := 0; k < n && ws.OK(); k++ {
		ws.reflect(a.Sub(k, k+1, m-k, n-k-1), a.columnFrom(k, k), q.V.columnFrom(k, k), band.SubRows(2*k, 1))
		if k < n-1 {
			ws.reflect(adjoint.Sub(k+1, k+1, n-k-1, m-k-1), adjoint.columnFrom(k+1, k), p.V.columnFrom(k, k), band.SubRows(2*k+1, 1))
		}
	}
	return q, p, band
}

// RealBidiagonal takes the band of Gebrd's B, and finds, for its first n rows,
//
//	B = diag(left)·S·diag(right)ᴴ,
//
// where left and right are phases and S is real. It returns the diagonal d and the
// superdiagonal e of S, which are not negative. It runs on the host.
func RealBidiagonal(band []complex128) (d, e []float64, left, right []complex128) {
	n := (len(band) + 1) / 2
	d, e = make([]float64, n), make([]float64, n-1)
	left, right = make([]complex128, n), make([]complex128, n)
	right[0] = 1
	for i, z := range band {
		if k := i / 2; i%2 == 0 {
			d[k], left[k] = cmplx.Abs(z), Phase(Phase(z)*right[k])
		} else {
			e[k], right[k+1] = cmplx.Abs(z), Phase(Phase(z)*left[k])
		}
	}
	return d, e, left, right
}
