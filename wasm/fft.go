//go:build js && wasm

package main

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/fft"
)

func init() {
	// In the order of fft.Kind.
	for kind, name := range []string{"fft.fft", "fft.ifft", "fft.rfft", "fft.irfft", "fft.fft2", "fft.ifft2", "fft.rfft2", "fft.irfft2"} {
		define(name, func(c *call) (any, error) {
			m := c.matrix(0)
			return fft.Transform(m, fft.Request{
				Kind: fft.Kind(kind), Axis: driver.Axis(c.int(1)), Length: c.int(2), Orthonormal: c.bool(3),
				Double: m.Type().Real() == driver.Float64,
			}), nil
		})
	}
	shift := func(c *call) (any, error) { return fft.Shift(c.matrix(0), driver.Axis(c.int(1)), c.bool(2)), nil }
	define("fft.shift", shift)
	define("fft.inverseShift", shift)
	frequencies := func(c *call) (any, error) {
		return fft.Frequencies(c.device(), c.dtype(0), c.int(1), c.float(2), c.bool(3)), nil
	}
	define("fft.frequencies", frequencies)
	define("fft.realFrequencies", frequencies)
}
