package tilemat

// T returns the transpose, as a view.
func (m *Matrix[T]) T() *Matrix[T] { return typed[T](m.core().T()) }

// H returns the conjugate transpose, as a view.
func (m *Matrix[T]) H() *Matrix[T] { return typed[T](m.core().H()) }

// Row returns row i, as a 1×n view.
func (m *Matrix[T]) Row(i int) *Matrix[T] { return typed[T](m.core().Row(i)) }

// Col returns column j, as an m×1 view.
func (m *Matrix[T]) Col(j int) *Matrix[T] { return typed[T](m.core().Col(j)) }

// RowRange returns a view of the rows from start up to, but not including, end.
func (m *Matrix[T]) RowRange(start, end int) *Matrix[T] {
	return typed[T](m.core().RowRange(start, end))
}

// ColRange returns a view of the columns from start up to, but not including, end.
func (m *Matrix[T]) ColRange(start, end int) *Matrix[T] {
	return typed[T](m.core().ColRange(start, end))
}

// Block returns the rows×cols view whose first element is (i, j).
func (m *Matrix[T]) Block(i, j, rows, cols int) *Matrix[T] {
	return typed[T](m.core().Block(i, j, rows, cols))
}

// Diagonal returns a view of the main diagonal, as a column.
func (m *Matrix[T]) Diagonal() *Matrix[T] { return typed[T](m.core().Diagonal()) }

// Step returns a view of every rowStep-th row and colStep-th column. A negative
// step starts from the end, so Step(-1, 1) turns m upside down.
func (m *Matrix[T]) Step(rowStep, colStep int) *Matrix[T] {
	return typed[T](m.core().Step(rowStep, colStep))
}

// BroadcastTo returns a read-only rows×cols view that repeats a single row, column or element.
func (m *Matrix[T]) BroadcastTo(rows, cols int) *Matrix[T] {
	return typed[T](m.core().BroadcastTo(rows, cols))
}

// AsStrided returns the rows×cols view whose element (i, j) is element number
// offset + i·rowStride + j·colStride of m, which must be a vector or contiguous
// in row-major order. It expresses any raw layout, and stays within m.
func (m *Matrix[T]) AsStrided(offset, rows, cols, rowStride, colStride int) *Matrix[T] {
	return typed[T](m.core().AsStrided(offset, rows, cols, rowStride, colStride))
}
