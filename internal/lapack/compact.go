package lapack

import "github.com/tilemat/tilemat/internal/driver"

// LAPACK keeps a real QR in compact form: R on and above the diagonal, and below it the
// vectors uᵢ of the reflectors I − τᵢ·uᵢ·uᵢᵀ, each of which starts with a 1 that is not
// stored. So uᵢ is our vᵢ over its first element, and τᵢ is the square of that element.

// CompactQR returns the results of Geqrf in compact form, in new scratch, and the column of τ.
//
// One difference remains. LAPACK leaves a column alone if it is 0 under the diagonal, with
// a τ of 0. Geqrf reflects it, which gives a τ of 2, and that row of R the other sign.
func (ws *Workspace) CompactQR(q *Reflectors, r *View) (compact, tau *View) {
	t, k, heads := r.Type, r.Rows, q.V.Diagonal()
	tau = ws.Alloc(t, k, 1)
	square := &driver.Map{Dst: tau.Operand}
	head := square.Expr.Load(heads.Operand)
	square.Expr.Apply(driver.Mul, head, head)
	ws.Run(square)

	// A vector that starts with 0 is all 0, and is divided by 1.
	divisors := ws.Alloc(t, k, 1)
	m := &driver.Map{Dst: divisors.Operand}
	head = m.Expr.Load(heads.Operand)
	m.Expr.Apply(driver.Select, m.Expr.Apply(driver.Equal, head, m.Expr.Scalar(t, 0)), m.Expr.Scalar(t, 1), head)
	ws.Run(m)

	compact = ws.Alloc(t, q.V.Rows, r.Cols)
	m = &driver.Map{Dst: compact.SubCols(0, k).Operand}
	m.Expr.Apply(driver.Div, m.Expr.Load(q.V.Operand), m.Expr.Load(divisors.T().Broadcast(q.V.Rows, k)))
	ws.Run(m)
	ws.Copy(compact.SubRows(0, k).Upper(false), r)
	ws.Free(divisors)
	return compact, tau
}

// CompactReflectors returns the Q that lies in compact form below the diagonal of a, which is
// no wider than it is tall. roots has the square root of each τ.
func (ws *Workspace) CompactReflectors(a *View, roots []complex128) *Reflectors {
	q := ws.newReflectors(a.Type, a.Rows, 0, a.Cols)
	ws.Copy(q.V, a.Lower(true))
	ws.ScaleRows(q.V.Adjoint(), roots)
	return q
}
