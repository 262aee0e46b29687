package benchmark

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/fft"
	"github.com/tilemat/tilemat/internal/driver"
)

// Fourier returns a case on one complex m×n matrix: "rowFFT", the transform of each row, or "fft2".
func Fourier(t driver.DType, op string, m, n int) Case {
	label := map[string]string{"rowFFT": "FFT of each row", "fft2": "2-D FFT"}[op]
	return Case{Op: op, Type: t.String(), Inputs: uniforms([2]int{m, 2 * n}, [2]int{1, 2}), M: m, N: n, Label: fmt.Sprintf("%s, %d×%d", label, m, n)}
}

// dft returns the function that gives one output of a transform of length n, by its definition.
func dft(n int) func(frequency int, x func(k int) complex128) complex128 {
	var roots []complex128
	return func(frequency int, x func(k int) complex128) (total complex128) {
		for k := len(roots); k < n; k++ {
			roots = append(roots, cmplx.Rect(1, -2*math.Pi*float64(k)/float64(n)))
		}
		// Summing by blocks keeps the reference's own error under the tolerance.
		const block = 1024
		for start, turn := 0, 0; start < n; start += block {
			var part complex128
			for k := start; k < min(start+block, n); k, turn = k+1, (turn+frequency)%n {
				part += x(k) * roots[turn]
			}
			total += part
		}
		return total
	}
}

func fourierReferences(c Case) map[string]reference {
	a, down, across := c.Inputs[0].At, dft(c.M), dft(c.N)
	ofRow := func(i, frequency int) complex128 {
		return across(frequency, func(k int) complex128 { return complex(a(i, 2*k), a(i, 2*k+1)) })
	}
	// An output of n terms, each of a magnitude near 1, is about √n.
	part := func(z complex128, j, n int) expected {
		return expected{[]float64{real(z), imag(z)}[j%2], 8 * c.DType().Epsilon() * math.Log2(float64(2*n)) * math.Sqrt(float64(n))}
	}
	return map[string]reference{
		"rowFFT": {c.M, 2 * c.N, func(i, j int) expected { return part(ofRow(i, j/2), j, c.N) }},
		"fft2": {c.M, 2 * c.N, func(i, j int) expected {
			return part(down(i, func(k int) complex128 { return ofRow(k, j/2) }), j, c.M*c.N)
		}},
	}
}

func fourierStep[T complex64 | complex128](t *trial[T], c Case) func() error {
	a := t.inputs[0]
	return map[string]func() error{
		"rowFFT": func() error { return t.keep(fft.FFT(a, tilemat.PerRow)) },
		"fft2":   func() error { return t.keep(fft.FFT2(a)) },
	}[c.Op]
}
