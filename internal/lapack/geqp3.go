package lapack

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// Geqp3 computes the QR factorization, with column pivoting, of the m×n matrix A,
//
//	A·P = Q·R.
//
// Each step takes the column for which the norm of what is left, times the column's weight, is largest.
// So a caller can scale the columns alike, and still have the pivots of the matrix before that.
//
// On entry a holds A, with the real weights as one more row under it, and on exit it is destroyed. Q and R
// are returned as Geqrf returns them. Element k of the Int32 column pivots counts how far to the right of
// column k the column lay that step k exchanged with it.
//
// The device finds each pivot itself. It measures the norms anew at each step, where LAPACK
// downdates them and must then look whether they have lost their digits.
func (ws *Workspace) Geqp3(a *View) (q *Reflectors, r, pivots *View) {
	t, m, n := a.Type, a.Rows-1, a.Cols
	steps := min(m, n)
	q, pivots = ws.newReflectors(t, m, 0, steps), ws.Alloc(driver.Int32, steps, 1)
	// Each pivot column moves to chosen. The column that takes its place passes through the next one there.
	chosen, diagonal, norms := ws.Alloc(t, m+1, steps+1), ws.Alloc(t, steps, 1), ws.Alloc(t.Real(), 1, n)
	for k := 0; k < steps && ws.OK(); k++ {
		rest, pivot := a.SubCols(k, n-k), pivots.SubRows(k, 1)
		ws.findPivot(pivot, rest.SubRows(k, m-k), rest.SubRows(m, 1), norms.SubCols(0, n-k))

		pair := &driver.Map{Dst: chosen.SubCols(k, 2).Operand}
		e := &pair.Expr
		e.Take(rest.Operand, e.Apply(driver.Row), e.Apply(driver.Select, e.Apply(driver.Col), e.Int(0), e.Load(pivot.Broadcast(m+1, 2))))
		ws.Run(pair)
		ws.Run(&driver.Scatter{Dst: rest.T(), Src: chosen.SubCols(k+1, 1).T(), Index: pivot.Operand})

		ws.reflect(a.Sub(k, k+1, m-k, n-k-1), chosen.Sub(k, k, m-k, 1), q.V.columnFrom(k, k), diagonal.SubRows(k, 1))
	}
	r = ws.Alloc(t, steps, n)
	ws.Copy(r.SubCols(0, steps), chosen.Sub(0, 0, steps, steps).Upper(false))
	ws.Copy(r.SubCols(steps, n-steps), a.Sub(0, steps, steps, n-steps))
	ws.Copy(r.Diagonal(), diagonal)
	ws.Free(chosen, diagonal, norms)
	return q, r, pivots
}

// findPivot stores the position of the column of a whose weighted norm is largest. One that a
// reflection would pass over as negligible counts as 0, whatever its weight.
func (ws *Workspace) findPivot(pivot, a, weights, norms *View) {
	t := norms.Type
	measure := &driver.Reduce{Dst: norms.Operand, Rows: a.Rows, Cols: a.Cols, Axis: driver.PerColumn, Kind: driver.Norm}
	measure.Expr.Load(a.Operand)
	ws.Run(measure)

	best := &driver.Reduce{Dst: pivot.Operand, Rows: 1, Cols: a.Cols, Axis: driver.All, Kind: driver.ArgMax}
	e := &best.Expr
	norm := e.Load(norms.Operand)
	weighted := e.Apply(driver.Mul, norm, e.Convert(t, e.Load(weights.Operand)))
	e.Apply(driver.Select, e.Apply(driver.Less, norm, e.Scalar(t, complex(2*math.Sqrt(driver.Negligible(t)), 0))), e.Scalar(t, 0), weighted)
	ws.Run(best)
}
