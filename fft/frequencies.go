package fft

import (
	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/fft"
)

// Frequencies returns a column with the frequency of each output of [FFT], for n samples
// that lie spacing apart: 0, 1, 2, … and then the negative ones up to −1, all over n·spacing.
func Frequencies[R Real](p tilemat.Place, n int, spacing float64, _ ...Option) *tilemat.Matrix[R] {
	return (*tilemat.Matrix[R])(fft.Frequencies(untypedPlace(p), core.TypeOf[R](), n, spacing, false))
}

// RealFrequencies is [Frequencies] for [RFFT]: from 0 to ⌊n/2⌋, over n·spacing.
func RealFrequencies[R Real](p tilemat.Place, n int, spacing float64, _ ...Option) *tilemat.Matrix[R] {
	return (*tilemat.Matrix[R])(fft.Frequencies(untypedPlace(p), core.TypeOf[R](), n, spacing, true))
}

// Shift returns m with each line rotated so that its frequencies rise, and frequency 0 is
// element ⌊n/2⌋. With [tilemat.All] it rotates along both axes.
func Shift[T tilemat.Element](m *tilemat.Matrix[T], axis tilemat.Axis, _ ...Option) *tilemat.Matrix[T] {
	return (*tilemat.Matrix[T])(fft.Shift((*core.Matrix)(m), driver.Axis(axis), false))
}

// InverseShift undoes [Shift]. The two differ only where a length is odd.
func InverseShift[T tilemat.Element](m *tilemat.Matrix[T], axis tilemat.Axis, _ ...Option) *tilemat.Matrix[T] {
	return (*tilemat.Matrix[T])(fft.Shift((*core.Matrix)(m), driver.Axis(axis), true))
}

// untypedPlace returns p, or for nil a place where every operation fails.
func untypedPlace(p tilemat.Place) core.Place {
	if scope, ok := p.(*tilemat.Scope); ok {
		return (*core.Scope)(scope)
	}
	dev, _ := p.(*tilemat.Device)
	return (*core.Device)(dev)
}
