package fft_test

import (
	"math"
	"math/cmplx"
	"runtime"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/fft"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

const perRow, perColumn = tilemat.PerRow, tilemat.PerColumn

// sample returns the cases, but only the first few in a browser, whose software GPU is slow.
func sample[T any](few int, cases ...T) []T {
	if runtime.GOOS == "js" && !drivertest.Full() {
		return cases[:few]
	}
	return cases
}

// inBothPrecisions runs a test on each device, in a scope.
func inBothPrecisions(t *testing.T, single, double func(*testing.T, tilemat.Place)) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		scope := dev.NewScope()
		defer scope.Close()
		t.Run("single", func(t *testing.T) { single(t, scope) })
		t.Run("double", func(t *testing.T) { double(t, scope) })
	})
}

// checkLines runs the four transforms along one axis, on so many lines of n points.
func checkLines[R fft.Real, Z fft.Complex](t *testing.T, p tilemat.Place, view devicetest.View, axis tilemat.Axis, lines, n int) {
	t.Helper()
	z, x := randomGrid[Z](lines, n), randomGrid[R](lines, n)
	half := z.firstCols(n/2 + 1)
	mz, mx, mHalf := along[Z](p, view, axis, z), along[R](p, view, axis, x), along[Z](p, view, axis, half)
	expectRows(t, "FFT", asRows(fft.FFT(mz, axis), axis), z.transformRows(false), n)
	expectRows(t, "IFFT", asRows(fft.IFFT(mz, axis), axis), z.transformRows(true), n)
	expectRows(t, "RFFT", asRows(fft.RFFT[Z](mx, axis), axis), x.transformRows(false).firstCols(n/2+1), n)
	expectRows(t, "IRFFT", asRows(fft.IRFFT[R](mHalf, n, axis), axis), half.mirrored(n).transformRows(true), n)
}

// along returns a matrix whose lines along the axis are the rows of g.
func along[T tilemat.Element](p tilemat.Place, view devicetest.View, axis tilemat.Axis, g grid) *tilemat.Matrix[T] {
	if axis == perColumn {
		g = g.t()
	}
	return lay[T](p, view, g)
}

func asRows[T tilemat.Element](m *tilemat.Matrix[T], axis tilemat.Axis) *tilemat.Matrix[T] {
	if axis == perColumn {
		return m.T()
	}
	return m
}

func everyLength[R fft.Real, Z fft.Complex](t *testing.T, p tilemat.Place) {
	lengths := []int{1, 2, 22, 59, 105, 128}
	for n := 3; n <= 130; n++ {
		if !slices.Contains(lengths, n) {
			lengths = append(lengths, n)
		}
	}
	for _, n := range sample(6, lengths...) {
		checkLines[R, Z](t, p, devicetest.Plain, perRow, 2, n)
	}
}

func TestEveryShortLength(t *testing.T) {
	inBothPrecisions(t, everyLength[float32, complex64], everyLength[float64, complex128])
}

func everyView[R fft.Real, Z fft.Complex](t *testing.T, p tilemat.Place) {
	// One pass, several, a prime's own pass, and Bluestein's method.
	shapes := sample(1, [][2]int{{37, 12}, {1, 280}, {3, 66}, {9, 131}}...)
	if drivertest.Full() {
		shapes = append(shapes, [2]int{300, 8}, [2]int{67, 630}, [2]int{5, 2310}, [2]int{33, 257})
	}
	for _, view := range devicetest.Views {
		for _, axis := range []tilemat.Axis{perRow, perColumn} {
			for _, s := range shapes {
				checkLines[R, Z](t, p, view, axis, s[0], s[1])
			}
		}
	}
}

func TestEveryViewAndAxis(t *testing.T) {
	inBothPrecisions(t, everyView[float32, complex64], everyView[float64, complex128])
}

// longLines compares a sample of outputs with the definition. Going there and back covers the others.
func longLines[R fft.Real, Z fft.Complex](t *testing.T, p tilemat.Place) {
	lengths := sample(1, 6006, 1024, 4099, 1<<14)
	if drivertest.Full() {
		lengths = append(lengths, 1000, 1680, 2048, 2187, 3000, 4096, 10007, 44100, 47*47*43, 65537, 2*65537, 1_000_000, 1_000_003, 1<<20)
	}
	for _, n := range lengths {
		z, x := randomGrid[Z](1, n), randomGrid[R](1, n)
		spectrum, half := fft.FFT(lay[Z](p, devicetest.Plain, z), perRow), fft.RFFT[Z](lay[R](p, devicetest.Plain, x), perRow)
		expectSample(t, spectrum, z[0])
		expectSample(t, half, x[0])
		expectRows(t, "IFFT of FFT", fft.IFFT(spectrum, perRow), z, n)
		expectRows(t, "IRFFT of RFFT", fft.IRFFT[R](half, n, perRow), x, n)
	}
}

func expectSample[Z fft.Complex](t *testing.T, spectrum *tilemat.Matrix[Z], x []complex128) {
	t.Helper()
	all := devicetest.Values(t, spectrum)
	var got, want []complex128
	for k := len(all) - 1; k >= 0; k -= len(all)/61 + 1 {
		got, want = append(got, all[k]), append(want, output(x, k, false))
	}
	if e := relativeError(got, want); !(e <= tolerance[Z](len(x))) {
		t.Fatalf("the %v of %d points is off by %.3g, over %.3g", spectrum, len(x), e, tolerance[Z](len(x)))
	}
}

func TestLongLines(t *testing.T) {
	inBothPrecisions(t, longLines[float32, complex64], longLines[float64, complex128])
}

// On a GPU with much workgroup memory, these lengths take a kernel of their own.
func TestTheLongestSinglePasses(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, n := range sample(1, 4096, 2187, 3000, 3584) {
			z := randomGrid[complex64](9, n)
			spectrum := fft.FFT(lay[complex64](dev, devicetest.Plain, z), perRow)
			expectSample(t, spectrum.Row(8), z[8])
			expectRows(t, "IFFT of FFT", fft.IFFT(spectrum, perRow), z, n)
		}
	})
}

func planes[R fft.Real, Z fft.Complex](t *testing.T, p tilemat.Place) {
	shapes := sample(3, [][2]int{{1, 6}, {6, 1}, {15, 9}, {131, 22}, {40, 64}, {12, 300}}...)
	if drivertest.Full() {
		shapes = append(shapes, [2]int{520, 512})
	}
	for i, s := range shapes {
		rows, cols, view := s[0], s[1], devicetest.Views[i%len(devicetest.Views)]
		z, x, n := randomGrid[Z](rows, cols), randomGrid[R](rows, cols), rows*cols
		half := z.firstCols(cols/2 + 1)
		expectRows(t, "FFT2", fft.FFT2(lay[Z](p, view, z)), z.transformRows(false).transformColumns(false), n)
		expectRows(t, "IFFT2", fft.IFFT2(lay[Z](p, view, z)), z.transformRows(true).transformColumns(true), n)
		expectRows(t, "RFFT2", fft.RFFT2[Z](lay[R](p, view, x)), x.transformRows(false).firstCols(cols/2+1).transformColumns(false), n)
		expectRows(t, "IRFFT2", fft.IRFFT2[R](lay[Z](p, view, half), cols), half.transformColumns(true).mirrored(cols).transformRows(true), n)
	}
}

func TestPlanes(t *testing.T) {
	inBothPrecisions(t, planes[float32, complex64], planes[float64, complex128])
}

func TestBatchesAndLinks(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, s := range sample(2, [][3]int{{1, 4, 6}, {70, 2, 4}, {3, 10, 131}, {2, 1, 2100}}...) {
			count, rows, cols := s[0], s[1], s[2]
			z := randomGrid[complex64](count*rows, cols)
			var want grid
			for member := range slices.Chunk(z, rows) {
				want = append(want, member.transformRows(false).transformColumns(false)...)
			}
			batch := lay[complex64](dev, devicetest.Block, z).Batched(count)
			got := fft.FFT2(batch)
			if !got.IsBatch() || got.Count() != count {
				t.Fatalf("a batch of %d gave a %v", count, got)
			}
			expectRows(t, "FFT2 of a batch", got, want, rows*cols)
			expectRows(t, "IFFT2 of a link", fft.IFFT2(got.Link().Neg().Neg()), z, rows*cols)
		}
	})
}

func TestOrthonormal(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		const rows, cols = 6, 131
		x := randomGrid[float32](rows, cols)
		plain := x.transformRows(false).transformColumns(false)
		got := fft.RFFT2[complex64](lay[float32](dev, devicetest.Plain, x), fft.Orthonormal(), fft.Option{})
		want := newGrid(rows, cols/2+1, func(i, j int) complex128 { return plain[i][j] / cmplx.Sqrt(rows*cols) })
		expectRows(t, "RFFT2", got, want, rows*cols)
		expectRows(t, "IRFFT2", fft.IRFFT2[float32](got, cols, fft.Orthonormal()), x, rows*cols)
	})
}

func TestIRFFTCutsOrPadsTheSpectrum(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		half := randomGrid[complex64](3, 21)
		m := lay[complex64](dev, devicetest.Block, half)
		for _, n := range []int{1, 2, 9, 38, 40, 41, 42, 59, 100, 420} {
			expectRows(t, "IRFFT", fft.IRFFT[float32](m, n, perRow), half.mirrored(n).transformRows(true), n)
			expectRows(t, "IRFFT2", fft.IRFFT2[float32](m, n), half.transformColumns(true).mirrored(n).transformRows(true), 3*n)
		}
	})
}

func TestAnOddLengthComesBack(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		half := fft.RFFT[complex128](tilemat.FromRows(dev, [][]float64{{-9, 1, 3}}), perRow)
		devicetest.Expect(t, half, 11*tolerance[float64](3), -5, complex(-11, math.Sqrt(3)))
		devicetest.Expect(t, fft.IRFFT[float64](half, 3, perRow), 9*tolerance[float64](3), -9, 1, 3)
	})
}

func TestIRFFTIgnoresTheImaginaryPartsOfTheEnds(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, n := range []int{8192, 2 * 131} {
			half := make([]complex128, n/2+1)
			half[0], half[n/2] = complex(float64(n), 100*float64(n)), complex(0, math.NaN())
			got := fft.IRFFT[float64](tilemat.FromSlice(dev, 1, len(half), half), n, perRow)
			devicetest.Expect(t, got, tolerance[float64](n), slices.Repeat([]complex128{1}, n)...)
		}
	})
}

func TestRFFTOverflowsOnlyWhereItsResultDoes(t *testing.T) {
	const huge = 0x1.8p127
	impulse := tilemat.FromRows(devicetest.Device(t, "cpu"), [][]float32{{huge, 0, 0, 0}})
	devicetest.Expect(t, fft.RFFT[complex64](impulse, tilemat.PerRow), 0, huge, huge, huge)
}

func TestNaNAndInfStayInTheirLines(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, n := range []int{12, 22, 131} {
			for _, axis := range []tilemat.Axis{perRow, perColumn} {
				x := randomGrid[float32](11, n)
				x[2][5], x[7][0] = complex(math.NaN(), 0), complex(math.Inf(-1), 0)
				want := x.transformRows(false).firstCols(n/2 + 1)
				got := asRows(fft.RFFT[complex64](along[float32](dev, devicetest.Plain, axis, x), axis), axis).Copy()
				for i := range x {
					if i != 2 && i != 7 {
						expectRows(t, "RFFT", got.Row(i), want[i:i+1], n)
					} else if slices.ContainsFunc(devicetest.Values(t, got.Row(i)), isFinite) {
						t.Errorf("line %d of %d points has a finite output", i, n)
					}
				}
			}
		}
	})
}

func isFinite(z complex128) bool { return !cmplx.IsNaN(z) && !cmplx.IsInf(z) }
