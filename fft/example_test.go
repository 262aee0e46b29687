package fft_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/fft"
)

func open() *tilemat.Device {
	dev, err := tilemat.Open("cpu")
	if err != nil {
		log.Fatal(err)
	}
	return dev
}

func read[T tilemat.Element](m *tilemat.Matrix[T]) [][]T {
	rows, err := m.ToRows(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	return rows
}

func ExampleFFT() {
	dev := open()
	defer dev.Close()

	x := tilemat.FromRows(dev, [][]complex64{{1, 2, 3, 5}})
	fmt.Println(read(fft.FFT(x, tilemat.PerRow)))
	// Output: [[(11+0i) (-2+3i) (-3+0i) (-2-3i)]]
}

// The loudest frequency in a tenth of a second of sound.
func ExampleRFFT() {
	dev := open()
	defer dev.Close()

	const rate, n = 44100, 4410
	samples := make([]float64, n)
	for i := range samples {
		turn := 2 * math.Pi * float64(i) / rate
		samples[i] = math.Sin(440*turn) + 0.5*math.Sin(660*turn)
	}
	spectrum := fft.RFFT[complex128](tilemat.FromSlice(dev, n, 1, samples), tilemat.PerColumn)
	loudest := tilemat.Real[float64](spectrum.Abs()).ArgMax(tilemat.All)
	hertz := fft.RealFrequencies[float64](dev, n, 1.0/rate).GatherRows(loudest)
	fmt.Printf("%.0f Hz\n", read(hertz)[0][0])
	// Output: 440 Hz
}

// A product of spectra is a convolution that wraps round at the edges.
func ExampleIRFFT2() {
	dev := open()
	defer dev.Close()

	image := tilemat.FromRows(dev, [][]float64{{1, 2, 3}, {4, 5, 6}})
	addLeft := tilemat.FromRows(dev, [][]float64{{1, 1, 0}, {0, 0, 0}})
	product := fft.RFFT2[complex128](image).MulElem(fft.RFFT2[complex128](addLeft))
	fmt.Printf("%.1f\n", read(fft.IRFFT2[float64](product, image.Cols())))
	// Output: [[4.0 3.0 5.0] [10.0 9.0 11.0]]
}

func ExampleShift() {
	dev := open()
	defer dev.Close()

	frequencies := fft.Frequencies[float32](dev, 5, 0.1).T()
	fmt.Println(read(frequencies), read(fft.Shift(frequencies, tilemat.PerRow)))
	// Output: [[0 2 4 -4 -2]] [[-4 -2 0 2 4]]
}
