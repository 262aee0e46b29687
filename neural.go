package tilemat

import "github.com/tilemat/tilemat/internal/core"

// Relu returns the greater of each element and 0.
func (m *Matrix[T]) Relu() *Matrix[T] { return typed[T](m.core().Relu()) }

// SigmoidGrad takes the error m back through a Sigmoid whose output was y: m·y·(1−y).
func (m *Matrix[T]) SigmoidGrad(y *Matrix[T]) *Matrix[T] {
	return typed[T](m.core().SigmoidGrad(y.core()))
}

// TanhGrad takes the error m back through a Tanh whose output was y: m·(1−y²).
func (m *Matrix[T]) TanhGrad(y *Matrix[T]) *Matrix[T] { return typed[T](m.core().TanhGrad(y.core())) }

// ReluGrad takes the error m back through a Relu whose output was y: m where y > 0, and else 0.
func (m *Matrix[T]) ReluGrad(y *Matrix[T]) *Matrix[T] { return typed[T](m.core().ReluGrad(y.core())) }

// Softmax returns the softmax of each row. It is stable for large elements and
// gives 0 for −Inf. A row with NaN or +Inf, or only −Inf, gives NaN.
func (m *Matrix[T]) Softmax() *Matrix[T] { return typed[T](m.core().Softmax()) }

// LogSoftmax returns the logarithm of the softmax of each row, without underflow on the way.
func (m *Matrix[T]) LogSoftmax() *Matrix[T] { return typed[T](m.core().LogSoftmax()) }

// OneHot returns, for each of a row or column of indices, a row of n elements
// that is 1 at the index and 0 elsewhere. Indices are checked as in [Matrix.GatherRows].
func OneHot[T Element](indices *Matrix[int32], n int, _ ...MatrixOption) *Matrix[T] {
	return typed[T](indices.core().OneHot(core.TypeOf[T](), n))
}

// ExpandFrames returns the matrix whose row i is rows i−context to i+context of
// m side by side, clamped at both ends.
func (m *Matrix[T]) ExpandFrames(context int) *Matrix[T] {
	return typed[T](m.core().ExpandFrames(context))
}

// RearrangeFrames interleaves step frames that lie side by side: column j of
// the result is column ⌊j/step⌋ + (j mod step)·(cols/step) of m. The step must divide cols.
func (m *Matrix[T]) RearrangeFrames(step int) *Matrix[T] {
	return typed[T](m.core().RearrangeFrames(step))
}
