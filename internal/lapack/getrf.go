package lapack

import (
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// Getrf computes the LU factorization of the m×n matrix A with partial pivoting,
//
//	P·A = L·U,
//
// where, with k = min(m, n), P is a permutation, L is m×k and lower triangular with
// a unit diagonal, and U is k×n and upper triangular.
//
// On entry a holds A. On exit it holds U on and above its diagonal, and L below it.
// pivots is a column of k Int32. On exit its element i is the row, counted from 0,
// that step i exchanged with row i; [RowOrder] turns these into P.
//
// A singular A is factored too, and leaves a 0 on the diagonal of U.
func (ws *Workspace) Getrf(a, pivots *View) {
	k := min(a.Rows, a.Cols)
	if ws.Blocked(a) {
		ws.runSteps(a, blockedWidth(k, 48), func(s cpu.Steps) driver.Op { return &cpu.LUSteps{Steps: s, Pivots: pivots.Operand} })
		return
	}
	ws.GetrfBeside(a, a.Cols, pivots)
}

// GetrfBeside is Getrf for so many leading columns of a. The others get only the exchanges of rows.
func (ws *Workspace) GetrfBeside(a *View, cols int, pivots *View) {
	k := min(a.Rows, cols)
	// The panel's primitive exchanges whole rows, so an update needs no exchanges.
	factorPanel := func(lo, hi int) {
		ws.Run(&driver.LUPanel{A: a.Operand, Start: lo, Pivots: pivots.SubRows(lo, hi-lo).Operand})
	}
	// U₁₂ = L₁₁⁻¹·A₁₂, and then A₂₂ −= L₂₁·U₁₂.
	update := func(lo, mid, hi int) {
		u12 := a.Sub(lo, mid, mid-lo, hi-mid)
		ws.Trsm(a.Sub(lo, lo, mid-lo, mid-lo).Lower(true), u12)
		ws.Gemm(a.Sub(mid, mid, a.Rows-mid, hi-mid), -1, a.Sub(mid, lo, a.Rows-mid, mid-lo), u12, 1)
	}
	ws.factorRecursively(0, k, driver.MaxLUPanel, factorPanel, update)
	if cols > k {
		update(0, k, cols)
	}
}

// RowOrder returns the permutation P of Getrf for a matrix of m rows, given the
// values of its pivots: row i of P·A is row order[i] of A. It also reports whether
// P is odd, so that its determinant is −1.
func RowOrder(m int, pivots []float64) (order []int, odd bool) {
	order = make([]int, m)
	for i := range order {
		order[i] = i
	}
	for i, pivot := range pivots {
		if row := int(pivot); row != i {
			order[i], order[row] = order[row], order[i]
			odd = !odd
		}
	}
	return order, odd
}

// Getrs solves
//
//	L·U·X = B,  or if adjoint is set,  (L·U)ᴴ·X = B,
//
// with the factors that Getrf left in the square lu. U must have no 0 on its
// diagonal. On entry b holds B, and on exit X.
//
// Unlike LAPACK's routine it leaves P to the caller, because a device permutes rows
// far faster into a new matrix than in place. To solve A·X = B, pass P·B. To solve
// Aᴴ·X = B, multiply the result by Pᵀ.
func (ws *Workspace) Getrs(lu, b *View, adjoint bool) {
	first, second := lu.Lower(true), lu.Upper(false)
	if adjoint {
		first, second = second.Adjoint(), first.Adjoint()
	}
	ws.Trsm(first, b)
	ws.Trsm(second, b)
}

// Getri returns (L·U)⁻¹ in new scratch, for the factors that Getrs takes. It solves for
// the identity, but passes over the zeros that stay in L⁻¹, which are a third of the work.
func (ws *Workspace) Getri(lu *View) *View {
	x := ws.Zeros(lu.Type, lu.Rows, lu.Rows)
	ws.Fill(x.Diagonal(), 1)
	ws.invertLower(lu, x)
	ws.Trsm(lu.Upper(false), x)
	return x
}

// invertLower replaces the identity in x by the inverse of the L in lu.
func (ws *Workspace) invertLower(lu, x *View) {
	const leaf = driver.MaxTriangle
	n := lu.Rows
	if n <= leaf {
		ws.Trsm(lu.Lower(true), x)
		return
	}
	cut := (n + 2*leaf - 1) / (2 * leaf) * leaf
	x11, x21, l22 := x.Sub(0, 0, cut, cut), x.Sub(cut, 0, n-cut, cut), lu.Sub(cut, cut, n-cut, n-cut)
	ws.invertLower(lu.Sub(0, 0, cut, cut), x11)
	// In bands of columns, each of which starts at the diagonal of x11.
	band := max(leaf, cut/4)
	for j := 0; j < cut; j += band {
		width := min(band, cut-j)
		ws.Gemm(x21.SubCols(j, width), -1, lu.Sub(cut, j, n-cut, cut-j), x11.Sub(j, j, cut-j, width), 0)
	}
	ws.Trsm(l22.Lower(true), x21)
	ws.invertLower(l22, x.Sub(cut, cut, n-cut, n-cut))
}
