package fft

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Frequencies returns a column with the frequency of each output of a transform of n samples
// that lie spacing apart. With half, it is for a Real transform.
func Frequencies(p core.Place, t driver.DType, n int, spacing float64, half bool) *core.Matrix {
	name, count, positive := "fft.Frequencies", n, (n+1)/2
	if half {
		name, count, positive = "fft.RealFrequencies", min(n, n/2+1), n
	}
	j := job{Call: p.Begin(name), typ: t}
	if t != driver.Float32 && t != driver.Float64 {
		j.Failf(core.ErrType, "the type must be float32 or float64, not %v", t)
	}
	if size := math.Abs(spacing); n < 0 || !(size > 0 && size <= math.MaxFloat64) {
		j.Failf(core.ErrArgument, "%d samples cannot lie %v apart", n, spacing)
	}
	var column driver.Operand
	j.upload(&column, count, 1, func(k, _ int64) complex128 {
		if k >= int64(positive) {
			k -= int64(n)
		}
		return complex(float64(k)/float64(n)/spacing, 0)
	})
	return j.Result(column)
}

// Shift returns m, rotated along an axis so that frequency 0 moves to the middle, or back
// from there. The axis All stands for both.
func Shift(m *core.Matrix, axis driver.Axis, back bool) *core.Matrix {
	if axis == driver.All {
		m, axis = Shift(m, driver.PerColumn, back), driver.PerRow
		defer m.Free()
	}
	places := m.Cols() / 2
	if axis == driver.PerColumn {
		places = m.Rows() / 2
	}
	if back {
		return m.RollAs("fft.InverseShift", -places, axis)
	}
	return m.RollAs("fft.Shift", places, axis)
}
