package lapack

import (
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// Hetrd reduces the Hermitian n×n matrix A, n ≥ 1, to tridiagonal form,
//
//	A = Q·T·Qᴴ,
//
// where Q is unitary and T is Hermitian and tridiagonal.
//
// On entry a holds both triangles of A. On exit its diagonal holds that of T, and
// the rest is destroyed. Q is returned as reflectors, and the n−1 elements below the
// diagonal of T as a column, both in new scratch. Unlike in LAPACK, those elements
// may be complex or negative: see [RealTridiagonal].
func (ws *Workspace) Hetrd(a *View) (q *Reflectors, subdiagonal *View) {
	n := a.Rows
	q = ws.newReflectors(a.Type, n, 1, n-1)
	subdiagonal = ws.Alloc(a.Type, n-1, 1)
	if cpu.Native && ws.reducesInPanels(a) {
		reduced := ws.reduceInPanels(a, &cpu.BandPanel{Q: q.V.Operand, Band: subdiagonal.Operand, Symmetric: true})
		if reduced != a {
			ws.Copy(a.Diagonal(), reduced.Diagonal().SubRows(0, n))
			ws.Free(reduced)
		}
		return q, subdiagonal
	}
	// Each step leaves the product of the matrix and its reflector to the next, in the two columns of products by turns.
	products := ws.Alloc(a.Type, n-1, 2)
	lastV, lastY := q.V.SubRows(0, 0), products.SubRows(0, 0)
	for k := 0; k < n-1 && ws.OK(); k++ {
		v, y := q.V.columnFrom(k, k), products.columnFrom(k, k%2)
		ws.Run(&driver.TridiagonalStep{
			A: a.Block(k, k, n-k, n-k), LastV: lastV.Operand, LastY: lastY.Operand,
			V: v.Operand, Y: y.Operand, Beta: subdiagonal.Block(k, 0, 1, 1),
		})
		lastV, lastY = v, y
	}
	ws.Free(products)
	return q, subdiagonal
}

// RealTridiagonal takes the subdiagonal of Hetrd's T, and finds
//
//	T = D·S·Dᴴ,  D = diag(phases),
//
// where S is real and has T's diagonal. It returns the subdiagonal e of S, which is
// not negative, as Stedc needs it. It runs on the host.
func RealTridiagonal(subdiagonal []complex128) (e []float64, phases []complex128) {
	e, phases = make([]float64, len(subdiagonal)), make([]complex128, len(subdiagonal)+1)
	phases[0] = 1
	for k, z := range subdiagonal {
		e[k], phases[k+1] = cmplx.Abs(z), Phase(Phase(z)*phases[k])
	}
	return e, phases
}

// Phase returns z/|z|, and 1 where z is 0 or too near it to divide by.
func Phase(z complex128) complex128 {
	size := cmplx.Abs(z)
	if !(size > 0x1p-1000) {
		return 1
	}
	return complex(real(z)/size, imag(z)/size)
}
