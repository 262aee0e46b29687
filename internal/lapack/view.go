package lapack

import (
	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/driver"
)

// View is a matrix on the device: an operand that travels by pointer and is never
// changed. Passing operands by value, or inlining the methods that copy one, would
// add much code to the wasm download.
type View struct{ driver.Operand }

// Sub returns the rows×cols block whose first element is (i, j).
//
//go:noinline
func (a *View) Sub(i, j, rows, cols int) *View { return &View{a.Block(i, j, rows, cols)} }

// SubRows returns count rows, from first on.
func (a *View) SubRows(first, count int) *View { return a.Sub(first, 0, count, a.Cols) }

// SubCols returns count columns, from first on.
func (a *View) SubCols(first, count int) *View { return a.Sub(0, first, a.Rows, count) }

// rowsFrom returns all the rows from first on.
func (a *View) rowsFrom(first int) *View { return a.SubRows(first, a.Rows-first) }

// columnFrom returns column j from row i down.
func (a *View) columnFrom(i, j int) *View { return a.Sub(i, j, a.Rows-i, 1) }

// Adjoint returns the conjugate transpose.
//
//go:noinline
func (a *View) Adjoint() *View { return &View{a.H()} }

// Diagonal returns the diagonal as a column.
func (a *View) Diagonal() *View {
	d := a.Sub(0, 0, min(a.Rows, a.Cols), 1)
	d.RowStride += d.ColStride
	return d
}

// Lower returns the lower triangle, with 0 above it. If unit is set, its diagonal reads as 1.
//
//go:noinline
func (a *View) Lower(unit bool) *View { return &View{blas.Triangle(a.Operand, true, unit)} }

// Upper returns the upper triangle, with 0 below it. If unit is set, its diagonal reads as 1.
//
//go:noinline
func (a *View) Upper(unit bool) *View { return &View{blas.Triangle(a.Operand, false, unit)} }
