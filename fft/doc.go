// Package fft has the discrete Fourier transforms of tilemat's matrices, for any length.
//
// The signs and the scaling are NumPy's. Of a line x of n elements, the transform and its
// inverse are
//
//	X[k] = Σ x[j]·exp(−2πi·jk/n)        x[j] = Σ X[k]·exp(2πi·jk/n) / n
//
// With [tilemat.PerRow] each row is a line, and with [tilemat.PerColumn] each column. The
// functions take any view, link or batch. Like a matrix's methods, they queue their work
// and return a new matrix, with which any error travels.
//
// A function that goes between real and complex matrices takes the type of its result
// first, as [tilemat.Complex] does. float32 goes with complex64, and float64 with complex128:
//
//	spectrum := fft.RFFT[complex64](signal, tilemat.PerRow)
//	again := fft.IRFFT[float32](spectrum, signal.Cols(), tilemat.PerRow)
package fft
