package tilemat

import "github.com/tilemat/tilemat/internal/core"

// ConvolveMode says which part of a convolution is kept.
type ConvolveMode uint8

// The modes, with the shapes that they give for an m×n image and a p×q kernel.
const (
	ConvolveFull  = ConvolveMode(core.ConvolveFull)  // (m+p−1)×(n+q−1): wherever the two overlap
	ConvolveSame  = ConvolveMode(core.ConvolveSame)  // m×n: the middle of the full result
	ConvolveValid = ConvolveMode(core.ConvolveValid) // (|m−p|+1)×(|n−q|+1): where one lies within the other
)

// ConvolveOption is a choice made in Convolve. There are none yet.
type ConvolveOption struct{ _ func() }

// Convolve returns the two-dimensional convolution of m, which counts as 0 outside its
// edges, with a kernel. As in mathematics, the kernel is turned by half a circle. The time
// grows as the result's size times the smaller matrix's, but the memory does not.
func (m *Matrix[T]) Convolve(kernel *Matrix[T], mode ConvolveMode, _ ...ConvolveOption) *Matrix[T] {
	return typed[T](m.core().Convolve(kernel.core(), core.ConvolveMode(mode)))
}
