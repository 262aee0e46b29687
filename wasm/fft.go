//go:build js && wasm

package main

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/fft"
)

// fftNames starts with the transforms, in the order of fft.Kind. Two pairs follow.
var fftNames = [...]string{
	"fft.fft", "fft.ifft", "fft.rfft", "fft.irfft", "fft.fft2", "fft.ifft2", "fft.rfft2", "fft.irfft2",
	"fft.shift", "fft.inverseShift", "fft.frequencies", "fft.realFrequencies",
}

const firstShift, firstFrequencies = 8, 10

func init() {
	for n, name := range &fftNames {
		define(name, func(c *call) (any, error) {
			if n >= firstFrequencies {
				return fft.Frequencies(c.device(), c.dtype(0), c.int(1), c.float(2), n > firstFrequencies), nil
			}
			m, axis := c.matrix(0), driver.Axis(c.int(1))
			if n >= firstShift {
				return fft.Shift(m, axis, n > firstShift), nil
			}
			double := m.Type().Real() == driver.Float64
			return fft.Transform(m, fft.Request{Kind: fft.Kind(n), Axis: axis, Length: c.int(2), Double: double, Orthonormal: c.bool(3)}), nil
		})
	}
}
