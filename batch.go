package tilemat

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// IsBatch reports whether m is a batch: several matrices of one shape, its members.
// A batch of one member, or of none, is still a batch.
func (m *Matrix[T]) IsBatch() bool { return m.core().IsBatch() }

// Count returns the count of members, which is 1 unless m is a batch.
func (m *Matrix[T]) Count() int { return m.core().Count() }

// Batched views a matrix of count·r rows as a batch of count members of r rows.
// Operations on a batch work on each member.
func (m *Matrix[T]) Batched(count int) *Matrix[T] { return typed[T](m.core().Batched(count)) }

// RowsAsMembers views each row, in row-major order, as a rows×cols member of a batch.
// It is the inverse of AsRows.
func (m *Matrix[T]) RowsAsMembers(rows, cols int) *Matrix[T] {
	return typed[T](m.core().RowsAsMembers(rows, cols))
}

// Member returns member i of a batch, as a view that is a plain matrix.
func (m *Matrix[T]) Member(i int) *Matrix[T] { return typed[T](m.core().Member(i)) }

// Members returns a view of the members from start up to, but not including, end, as a batch.
func (m *Matrix[T]) Members(start, end int) *Matrix[T] {
	return typed[T](m.core().Members(start, end))
}

// Stacked returns the members as one plain matrix, each below the last. It is a view
// if all its rows lie evenly apart, as in any new result. Otherwise it is read-only,
// and each use of it copies the members as they then are.
func (m *Matrix[T]) Stacked() *Matrix[T] { return typed[T](m.core().Stacked()) }

// AsRows returns the plain matrix whose row i is member i in row-major order, so that
// reducing its columns reduces across the members. It is a view if a member's elements
// lie evenly apart, as in any new result. Otherwise it is read-only, and each use of it
// copies the members as they then are.
func (m *Matrix[T]) AsRows() *Matrix[T] { return typed[T](m.core().AsRows()) }

// Stack returns a batch of copies of the matrices, which have one shape. A batch among
// them gives all its members.
func Stack[T Element](matrices ...*Matrix[T]) *Matrix[T] {
	if len(matrices) == 0 {
		return typed[T](core.Failed(nil, core.TypeOf[T](), driver.Errorf(ErrArgument, "Stack: there are no matrices")))
	}
	return typed[T](matrices[0].core().Stack(cores(matrices[1:])...))
}
