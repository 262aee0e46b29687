package linalg

import (
	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/driver"
)

// view is an operand that travels by pointer and is never changed. Passing
// operands by value would add much code to the wasm download.
type view struct{ driver.Operand }

//go:noinline
func (a *view) block(i, j, rows, cols int) *view { return &view{a.Block(i, j, rows, cols)} }

func (a *view) rows(first, count int) *view    { return a.block(first, 0, count, a.Cols) }
func (a *view) columns(first, count int) *view { return a.block(0, first, a.Rows, count) }

// below returns the rows from first on.
func (a *view) below(first int) *view { return a.rows(first, a.Rows-first) }

// tail returns column j from row i down.
func (a *view) tail(i, j int) *view { return a.block(i, j, a.Rows-i, 1) }

//go:noinline
func (a *view) adjoint() *view { return &view{a.H()} }

// diagonal returns the diagonal as a column.
func (a *view) diagonal() *view {
	d := a.block(0, 0, min(a.Rows, a.Cols), 1)
	d.RowStride += d.ColStride
	return d
}

//go:noinline
func (a *view) lower(unit bool) *view { return &view{blas.Triangle(a.Operand, true, unit)} }

//go:noinline
func (a *view) upper(unit bool) *view { return &view{blas.Triangle(a.Operand, false, unit)} }
