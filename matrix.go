package tilemat

import "github.com/tilemat/tilemat/internal/core"

// Matrix is a handle on a dense matrix on a device, or on the error that took
// its place. Make one with a constructor such as [FromRows] or [Zeros].
type Matrix[T Element] core.Matrix

func (m *Matrix[T]) core() *core.Matrix { return (*core.Matrix)(m) }

func typed[T Element](m *core.Matrix) *Matrix[T] { return (*Matrix[T])(m) }

// Shape returns the counts of rows and columns, which are 0 if m carries an error.
func (m *Matrix[T]) Shape() (rows, cols int) { return m.core().Shape() }

// Rows returns the count of rows.
func (m *Matrix[T]) Rows() int { return m.core().Rows() }

// Cols returns the count of columns.
func (m *Matrix[T]) Cols() int { return m.core().Cols() }

// Strides returns the distances in storage, counted in elements, from a row to
// the next and from a column to the next.
func (m *Matrix[T]) Strides() (row, col int) { return m.core().Strides() }

// Device returns the device that m is on.
func (m *Matrix[T]) Device() *Device { return (*Device)(m.core().Device()) }

// Err returns the error that m carries, or that any use of it would give. It
// does not wait, so what only the device finds out shows in reads and in Wait.
func (m *Matrix[T]) Err() error { return m.core().Err() }

// Free drops this handle, and using it is then an error. The storage lives
// until its last view, link and queued use end. A second Free does nothing.
func (m *Matrix[T]) Free() { m.core().Free() }

// String gives the shape, type and device, and never waits. Text gives the values.
func (m *Matrix[T]) String() string { return m.core().String() }

// Link returns a live handle on m. Element-wise operations and views that take
// it compute nothing and are linked in turn. Each use of a link runs the chain,
// fused into one kernel, on the values that its sources have then.
//
// A result that takes a link is one too. So w = w.Sub(g.Link()) makes w a link for good:
// in a loop its chain grows, and keeps every g alive. Write w.Assign(w.Link().Sub(g)),
// or end the chain with [Matrix.Copy].
func (m *Matrix[T]) Link() *Matrix[T] { return typed[T](m.core().Link()) }

// IsLinked reports whether m is a link.
func (m *Matrix[T]) IsLinked() bool { return m.core().IsLinked() }

// Copy returns the present values of m in new, row-major storage. It is not linked.
func (m *Matrix[T]) Copy() *Matrix[T] { return typed[T](m.core().Copy()) }
