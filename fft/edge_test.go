package fft_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/fft"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func expectEmpty[T tilemat.Element](t *testing.T, m *tilemat.Matrix[T], count, rows, cols int) {
	t.Helper()
	if values := devicetest.Values(t, m); len(values) > 0 || m.Count() != count || m.Rows() != rows || m.Cols() != cols {
		t.Errorf("got a %v, want %d of %d×%d", m, count, rows, cols)
	}
}

func TestEmptyInput(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		z, x := tilemat.FromSlice[complex64](dev, 0, 6, nil), tilemat.FromSlice[float32](dev, 0, 6, nil)
		expectEmpty(t, fft.FFT(z, perRow), 1, 0, 6)
		expectEmpty(t, fft.IFFT(z, perColumn), 1, 0, 6)
		expectEmpty(t, fft.FFT2(z), 1, 0, 6)
		expectEmpty(t, fft.RFFT[complex64](x, perRow), 1, 0, 4)
		expectEmpty(t, fft.RFFT[complex64](x, perColumn), 1, 0, 6)
		expectEmpty(t, fft.RFFT2[complex64](x.T()), 1, 6, 0)
		expectEmpty(t, fft.IRFFT[float32](z, 0, perColumn), 1, 0, 6)
		expectEmpty(t, fft.IRFFT2[float32](z, 11), 1, 0, 11)
		expectEmpty(t, fft.Shift(z, tilemat.All), 1, 0, 6)
		none := tilemat.FromSlice(dev, 2, 4, make([]float32, 8)).Batched(1).Members(0, 0)
		expectEmpty(t, fft.RFFT2[complex64](none), 0, 2, 3)
		expectEmpty(t, fft.RFFT[complex64](none.Link().Neg(), perColumn), 0, 2, 4)
		expectEmpty(t, fft.Shift(none, perRow), 0, 2, 4)
	})
}

func TestBadArguments(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		z, x := tilemat.FromSlice(dev, 2, 3, make([]complex64, 6)), tilemat.FromSlice(dev, 2, 3, make([]float32, 6))
		freed := z.T()
		freed.Free()
		for _, c := range []struct {
			err, want error
			mentions  string
		}{
			{fft.FFT(z, tilemat.All).Err(), tilemat.ErrArgument, "FFT2"},
			{fft.IFFT(z, 9).Err(), tilemat.ErrArgument, "fft.IFFT: the axis"},
			{fft.Shift(z, 9).Err(), tilemat.ErrArgument, "axis"},
			{fft.IRFFT[float32](z, -1, perRow).Err(), tilemat.ErrArgument, "-1 values"},
			{fft.IRFFT2[float32](z, 0).Err(), tilemat.ErrArgument, "0 values"},
			{fft.IRFFT[float32](z.ColRange(0, 0), 4, perRow).Err(), tilemat.ErrArgument, "0 frequencies"},
			{fft.IRFFT[float32](z, math.MaxInt, perRow).Err(), tilemat.ErrTooLarge, "too large"},
			{fft.RFFT[complex128](x, perRow).Err(), tilemat.ErrType, "float32"},
			{fft.IRFFT2[float64](z, 4).Err(), tilemat.ErrType, "complex64"},
			{fft.FFT2(freed).Err(), tilemat.ErrFreed, "fft.FFT2"},
			{fft.FFT2[complex64](nil).Err(), tilemat.ErrArgument, "nil"},
			{fft.Shift[int32](nil, perRow).Err(), tilemat.ErrArgument, "nil"},
			{fft.FFT2(z.MatMul(z)).Err(), tilemat.ErrShape, "MatMul"},
			{fft.Frequencies[float32](dev, -1, 1).Err(), tilemat.ErrArgument, "-1 samples"},
			{fft.Frequencies[float32](dev, 4, 0).Err(), tilemat.ErrArgument, "0 apart"},
			{fft.RealFrequencies[float32](dev, 4, math.NaN()).Err(), tilemat.ErrArgument, "NaN"},
			{fft.Frequencies[float32](dev, math.MaxInt, 1).Err(), tilemat.ErrTooLarge, "too large"},
			{fft.Frequencies[float32](nil, 4, 1).Err(), tilemat.ErrArgument, "nil"},
		} {
			if !errors.Is(c.err, c.want) || !strings.Contains(c.err.Error(), c.mentions) {
				t.Errorf("got the error %q, want %q with %q", c.err, c.want, c.mentions)
			}
		}
	})
}
