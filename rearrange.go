package tilemat

import "github.com/tilemat/tilemat/internal/core"

// Reshape returns a copy of m's elements, in row-major order, as rows×cols. One
// of the two may be −1, to be worked out. Unlike NumPy's, it is never a view, so writing
// to it leaves m as it was: [Matrix.AsStrided] views a contiguous matrix in another shape.
func (m *Matrix[T]) Reshape(rows, cols int) *Matrix[T] { return typed[T](m.core().Reshape(rows, cols)) }

// HStack returns m and the others side by side.
func (m *Matrix[T]) HStack(others ...*Matrix[T]) *Matrix[T] {
	return typed[T](m.core().HStack(cores(others)...))
}

// VStack returns m and the others, each below the last.
func (m *Matrix[T]) VStack(others ...*Matrix[T]) *Matrix[T] {
	return typed[T](m.core().VStack(cores(others)...))
}

func cores[T Element](matrices []*Matrix[T]) []*core.Matrix {
	list := make([]*core.Matrix, len(matrices))
	for i, m := range matrices {
		list[i] = m.core()
	}
	return list
}
