package lapack

import (
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// Geqrf computes the QR factorization of the m×n matrix A,
//
//	A = Q·R,
//
// where Q is m×m and unitary, and R is m×n and upper triangular. The diagonal of R
// may have any sign or phase.
//
// On entry a is scratch that holds A. Geqrf frees or reuses it, so the caller must not.
// Q is returned as k = min(m, n) reflectors, and r is the first k rows of R, with zeros
// below the diagonal. They are not packed together, as they are in LAPACK, because all
// the workgroups of a reflection read its column of a while its vector is written.
func (ws *Workspace) Geqrf(a *View) (q *Reflectors, r *View) {
	if ws.Blocked(a) {
		return ws.geqrfBlocked(a)
	}
	k := min(a.Rows, a.Cols)
	q = ws.newReflectors(a.Type, a.Rows, 0, k)
	diagonal := ws.Alloc(a.Type, k, 1)
	for lo := 0; lo < k && ws.OK(); lo += q.T.Rows {
		// Each reflection updates only its own block. Products then update the rest.
		hi := min(lo+q.T.Rows, k)
		v, _ := q.block(lo)
		ws.geqr2(&driver.QRPanel{A: a.Block(lo, lo, v.Rows, v.Cols), V: v.Operand, Beta: diagonal.Block(lo, 0, v.Cols, 1)})
		ws.larft(q, lo)
		ws.larfb(q, lo, a.SubCols(hi, a.Cols-hi), true)
	}
	q.hasT = true
	r = ws.Clone(a.SubRows(0, k).Upper(false))
	ws.Copy(r.Diagonal(), diagonal)
	ws.Free(a)
	return q, r
}

// geqr2 factors a panel. A tall one goes a column at a time, so that the caller can stop it.
func (ws *Workspace) geqr2(panel *driver.QRPanel) {
	const mostRows = 1 << 14
	if panel.A.Rows <= mostRows {
		ws.Run(panel)
		return
	}
	for j := range panel.A.Cols {
		ws.Run(panel.Reflection(j))
	}
}

// geqrfBlocked leaves the reflectors in a.
func (ws *Workspace) geqrfBlocked(a *View) (q *Reflectors, r *View) {
	// A narrower panel would not fill the widest product kernel.
	const unitBytes, widest = 256, 128
	k := min(a.Rows, a.Cols)
	width := min(blockedWidth(k, unitBytes/a.Type.Size()), widest)
	q = &Reflectors{V: a.SubCols(0, k), T: ws.Zeros(a.Type, min(width, k), k), hasT: true}
	r = ws.Alloc(a.Type, k, a.Cols)
	ws.runSteps(a, width, func(s cpu.Steps) driver.Op { return &cpu.QRSteps{Steps: s, R: r.Operand, T: q.T.Operand} })
	if a.Cols > k {
		ws.Copy(r.SubCols(k, a.Cols-k), a.SubCols(k, a.Cols-k))
	}
	return q, r
}
