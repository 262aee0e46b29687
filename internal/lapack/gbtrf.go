package lapack

import "github.com/tilemat/tilemat/internal/driver"

// bandBlock is the count of columns that a step of Gbtrf eliminates.
const bandBlock = driver.MaxLUPanel

// BandLU is the result of [Workspace.Gbtrf]. Each block of columns has exchanges of rows of
// its own, which are not applied to the blocks before it.
type BandLU struct {
	// Panels has the blocks side by side, each from its diagonal down, with L and U packed as Getrf
	// packs them. Beside has, side by side too, the rest of each block's rows of U.
	Panels, Beside *View
	// Diagonal is that of U. Pivots are those of Getrf, counted from the first row of their block.
	Diagonal, Pivots *View
	lower, upper     int
}

// blocks returns the count of blocks.
func (f *BandLU) blocks() int { return (f.Panels.Cols + bandBlock - 1) / bandBlock }

// block returns the first column of a block, and its parts.
func (f *BandLU) block(i int) (lo int, panel, beside *View) {
	lo = i * bandBlock
	rest, reach := f.Panels.Cols-lo, f.lower+f.upper
	width := min(bandBlock, rest)
	return lo, f.Panels.Sub(0, lo, min(width+f.lower, rest), width), f.Beside.Sub(0, i*reach, width, min(reach, rest-width))
}

// Gbtrf computes the LU factorization, with partial pivoting, of the n×n matrix A, n ≥ 1, that
// has lower diagonals under its main one and upper over it. Element (i, k) of A is element
// (upper + i − k, k) of band, which is only read. A singular A leaves a 0 on the diagonal of U.
//
// A dense window slides down the diagonal, and holds all that a block's elimination touches.
func (ws *Workspace) Gbtrf(band *View, lower, upper int) *BandLU {
	t, n, reach := band.Type, band.Cols, lower+upper
	f := &BandLU{Panels: ws.Zeros(t, bandBlock+lower, n), Diagonal: ws.Alloc(t, n, 1), Pivots: ws.Alloc(driver.Int32, n, 1), lower: lower, upper: upper}
	f.Beside = ws.Zeros(t, bandBlock, f.blocks()*reach)
	current := ws.Zeros(t, min(bandBlock+lower, n), min(bandBlock+reach, n))
	previous := ws.Clone(current)
	for i := 0; i < f.blocks() && ws.OK(); i++ {
		lo, panel, beside := f.block(i)
		width := panel.Cols
		window := current.Sub(0, 0, panel.Rows, width+beside.Cols)
		m := &driver.Map{Dst: window.Operand}
		e := &m.Expr
		col := e.Apply(driver.Col)
		e.Take(band.Operand, e.Apply(driver.Add, e.Int(upper), e.Apply(driver.Sub, e.Apply(driver.Row), col)), e.Apply(driver.Add, e.Int(lo), col))
		ws.Run(m)
		if i > 0 { // The corner that the windows share has been updated.
			rows, cols := min(lower, window.Rows), min(reach, window.Cols)
			ws.Copy(window.Sub(0, 0, rows, cols), previous.Sub(bandBlock, bandBlock, rows, cols))
		}
		ws.GetrfBeside(window, width, f.Pivots.SubRows(lo, width))
		right := window.Sub(0, width, width, beside.Cols)
		ws.Trsm(window.Sub(0, 0, width, width).Lower(true), right)
		ws.Gemm(window.Sub(width, width, window.Rows-width, right.Cols), -1, window.Sub(width, 0, window.Rows-width, width), right, 1)
		ws.Copy(panel, window.SubCols(0, width))
		ws.Copy(beside, right)
		ws.Copy(f.Diagonal.SubRows(lo, width), panel.Diagonal())
		current, previous = previous, current
	}
	ws.Free(current, previous)
	return f
}

// RowOrders returns the [RowOrder] of each block, one after another, given the values of Pivots.
func (f *BandLU) RowOrders(pivots []float64) (orders []int) {
	for lo := 0; lo < len(pivots); lo += bandBlock {
		order, _ := RowOrder(f.Panels.Rows, pivots[lo:min(lo+bandBlock, len(pivots))])
		orders = append(orders, order...)
	}
	return orders
}

// Gbtrs replaces b by A⁻¹·b, or if adjoint is set by A⁻ᴴ·b. orders is the column of f's RowOrders.
func (ws *Workspace) Gbtrs(f *BandLU, orders, b *View, adjoint bool) {
	spare := ws.Alloc(b.Type, f.Panels.Rows, b.Cols)
	lowerStep := func(i int) {
		lo, panel, _ := f.block(i)
		width, rows, order := panel.Cols, b.SubRows(lo, panel.Rows), orders.SubRows(i*f.Panels.Rows, panel.Rows)
		l, under, x := panel.SubRows(0, width).Lower(true), panel.rowsFrom(width), spare.SubRows(0, panel.Rows)
		if adjoint {
			ws.Copy(x, rows)
			ws.Gemm(x.SubRows(0, width), -1, under.Adjoint(), x.rowsFrom(width), 1)
			ws.Trsm(l.Adjoint(), x.SubRows(0, width))
			ws.Run(&driver.Scatter{Dst: rows.Operand, Src: x.Operand, Index: order.Operand})
			return
		}
		m := &driver.Map{Dst: x.Operand}
		m.Expr.Take(rows.Operand, m.Expr.Load(order.Broadcast(x.Rows, x.Cols)), m.Expr.Apply(driver.Col))
		ws.Run(m)
		ws.Trsm(l, x.SubRows(0, width))
		ws.Gemm(x.rowsFrom(width), -1, under, x.SubRows(0, width), 1)
		ws.Copy(rows, x)
	}
	upperStep := func(i int) {
		lo, panel, beside := f.block(i)
		u, x, later := panel.SubRows(0, panel.Cols).Upper(false), b.SubRows(lo, panel.Cols), b.SubRows(lo+panel.Cols, beside.Cols)
		if adjoint {
			ws.Trsm(u.Adjoint(), x)
			ws.Gemm(later, -1, beside.Adjoint(), x, 1)
			return
		}
		ws.Gemm(x, -1, beside, later, 1)
		ws.Trsm(u, x)
	}
	down, up := lowerStep, upperStep
	if adjoint {
		down, up = upperStep, lowerStep
	}
	for i := 0; i < f.blocks() && ws.OK(); i++ {
		down(i)
	}
	for i := f.blocks() - 1; i >= 0 && ws.OK(); i-- {
		up(i)
	}
	ws.Free(spare)
}
