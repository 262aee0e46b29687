package lapack

import "github.com/tilemat/tilemat/internal/driver"

// Trtri returns the inverse of the lower triangle of the square l, in new scratch, with
// zeros above the diagonal. If unit is set, the diagonal of l reads as 1; otherwise it
// must hold no 0.
func (ws *Workspace) Trtri(l *View, unit bool) *View {
	n := l.Rows
	x := ws.Zeros(l.Type, n, n)
	ws.Fill(x.Diagonal(), 1)
	// Each band of columns starts at the diagonal, so four take half the work of one.
	const bands, leaf = 4, driver.MaxTriangle
	width := (n + bands*leaf - 1) / (bands * leaf) * leaf
	for j := 0; j < n; j += width {
		ws.Trsm(l.Sub(j, j, n-j, n-j).Lower(unit), x.Sub(j, j, n-j, min(width, n-j)))
	}
	return x
}
