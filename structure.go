package tilemat

// Diag returns the square matrix that has the row or column m on its diagonal, and zeros
// elsewhere. [Matrix.Diagonal] goes the other way.
func (m *Matrix[T]) Diag(_ ...MatrixOption) *Matrix[T] { return typed[T](m.core().Diag()) }

// Tril returns a copy of m with zeros above diagonal k. The main diagonal is 0, and those above it are positive.
func (m *Matrix[T]) Tril(k int) *Matrix[T] { return typed[T](m.core().Tril(k)) }

// Triu returns a copy of m with zeros below diagonal k. The main diagonal is 0, and those above it are positive.
func (m *Matrix[T]) Triu(k int) *Matrix[T] { return typed[T](m.core().Triu(k)) }

// Outer returns the matrix whose element (i, j) is mᵢ·bⱼ, with no conjugation. Each of m
// and b is a row or a column.
func (m *Matrix[T]) Outer(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().Outer(b.core())) }

// Kron returns the Kronecker product, whose block (i, j) is b times element (i, j) of m.
func (m *Matrix[T]) Kron(b *Matrix[T]) *Matrix[T] { return typed[T](m.core().Kron(b.core())) }
