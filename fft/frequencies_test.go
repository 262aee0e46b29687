package fft_test

import (
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/fft"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestFrequencies(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		devicetest.Expect(t, fft.Frequencies[float32](dev, 4, 0.5), 0, 0, 0.5, -1, -0.5)
		devicetest.Expect(t, fft.Frequencies[float64](dev, 5, 1), 0, 0, 0.2, 0.4, -0.4, -0.2)
		devicetest.Expect(t, fft.Frequencies[float64](dev, 1, 3), 0, 0)
		devicetest.Expect(t, fft.RealFrequencies[float32](dev, 4, 0.5), 0, 0, 0.5, 1)
		devicetest.Expect(t, fft.RealFrequencies[float64](dev, 5, 1), 0, 0, 0.2, 0.4)
		devicetest.Expect(t, fft.RealFrequencies[float64](dev, 0, 1), 0)
	})
}

func TestShift(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, view := range devicetest.Views {
			m := devicetest.Lay(dev, view, 2, 5, []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
			devicetest.Expect(t, fft.Shift(m, perRow), 0, 3, 4, 0, 1, 2, 8, 9, 5, 6, 7)
			devicetest.Expect(t, fft.Shift(m, perColumn), 0, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4)
			devicetest.Expect(t, fft.Shift(m, tilemat.All), 0, 8, 9, 5, 6, 7, 3, 4, 0, 1, 2)
			devicetest.Expect(t, fft.InverseShift(m, tilemat.All), 0, 7, 8, 9, 5, 6, 2, 3, 4, 0, 1)
			devicetest.Expect(t, fft.InverseShift(m.T(), perColumn), 0, 2, 7, 3, 8, 4, 9, 0, 5, 1, 6)
			devicetest.Expect(t, fft.Shift(m.Batched(2), tilemat.All), 0, 3, 4, 0, 1, 2, 8, 9, 5, 6, 7)
		}
	})
}
