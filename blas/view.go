package blas

import (
	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/blas"
)

// Vector returns the column of n elements of data that lie inc apart, from offset
// on. A negative inc takes the same elements backwards. The data is a vector, or
// a contiguous matrix read row after row; the result shares its storage.
func Vector[T tilemat.Element](data *tilemat.Matrix[T], n, offset, inc int, opts ...Option) *tilemat.Matrix[T] {
	return typed[T](blas.VectorView(untyped(data), n, offset, inc))
}

// General returns the rows×cols matrix whose rows, or columns if the layout is
// ColMajor, lie ld apart in data from offset on. The data is as for [Vector].
func General[T tilemat.Element](layout Layout, data *tilemat.Matrix[T], rows, cols, offset, ld int, opts ...Option) *tilemat.Matrix[T] {
	return typed[T](blas.GeneralView(int(layout), untyped(data), rows, cols, offset, ld))
}

// Op returns a view of a, of its transpose or of its conjugate transpose.
func Op[T tilemat.Element](trans Transpose, a *tilemat.Matrix[T]) *tilemat.Matrix[T] {
	return typed[T](blas.TransposedView(int(trans), untyped(a)))
}
