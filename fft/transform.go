package fft

import (
	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/fft"
)

// FFT returns the transform of each line of m.
func FFT[Z Complex](m *tilemat.Matrix[Z], axis tilemat.Axis, opts ...Option) *tilemat.Matrix[Z] {
	return transform[Z](m, 0, axis, 0, opts)
}

// IFFT is the inverse of [FFT].
func IFFT[Z Complex](m *tilemat.Matrix[Z], axis tilemat.Axis, opts ...Option) *tilemat.Matrix[Z] {
	return transform[Z](m, fft.Inverse, axis, 0, opts)
}

// RFFT returns the first ⌊n/2⌋+1 outputs of the transform of each line of n real
// elements. The others are their conjugates.
func RFFT[Z Complex, R Real](m *tilemat.Matrix[R], axis tilemat.Axis, opts ...Option) *tilemat.Matrix[Z] {
	return transform[Z](m, fft.Real, axis, 0, opts)
}

// IRFFT is the inverse of [RFFT], and gives lines of n elements. It first cuts each line of
// m to ⌊n/2⌋+1 elements, or pads it with zeros. It ignores the imaginary part of element 0,
// and if n is even, that of element n/2.
func IRFFT[R Real, Z Complex](m *tilemat.Matrix[Z], n int, axis tilemat.Axis, opts ...Option) *tilemat.Matrix[R] {
	return transform[R](m, fft.Real|fft.Inverse, axis, n, opts)
}

// FFT2 returns the transform of m along both axes.
func FFT2[Z Complex](m *tilemat.Matrix[Z], opts ...Option) *tilemat.Matrix[Z] {
	return transform[Z](m, fft.Plane, tilemat.PerRow, 0, opts)
}

// IFFT2 is the inverse of [FFT2].
func IFFT2[Z Complex](m *tilemat.Matrix[Z], opts ...Option) *tilemat.Matrix[Z] {
	return transform[Z](m, fft.Plane|fft.Inverse, tilemat.PerRow, 0, opts)
}

// RFFT2 returns the first ⌊cols/2⌋+1 columns of the transform of a real matrix along both axes.
func RFFT2[Z Complex, R Real](m *tilemat.Matrix[R], opts ...Option) *tilemat.Matrix[Z] {
	return transform[Z](m, fft.Plane|fft.Real, tilemat.PerRow, 0, opts)
}

// IRFFT2 is the inverse of [RFFT2]. The result has the rows of m, and cols columns.
func IRFFT2[R Real, Z Complex](m *tilemat.Matrix[Z], cols int, opts ...Option) *tilemat.Matrix[R] {
	return transform[R](m, fft.Plane|fft.Real|fft.Inverse, tilemat.PerRow, cols, opts)
}

func transform[To, From tilemat.Element](m *tilemat.Matrix[From], kind fft.Kind, axis tilemat.Axis, n int, opts []Option) *tilemat.Matrix[To] {
	r := fft.Request{Kind: kind, Axis: driver.Axis(axis), Length: n, Double: core.TypeOf[To]().Real() == driver.Float64}
	for _, o := range opts {
		r.Orthonormal = r.Orthonormal || o.orthonormal
	}
	return (*tilemat.Matrix[To])(fft.Transform((*core.Matrix)(m), r))
}
