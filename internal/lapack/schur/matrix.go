package schur

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/hostmem"
)

// Matrix is a real or complex matrix on the host, by rows. Zeros follow each row and the
// last one, so that loops need no special case for a part of a vector or of a reflector.
type Matrix struct {
	Rows, Cols int
	Complex    bool
	// stride counts elements. A complex one takes two numbers of data.
	stride int
	data   []float64
}

const (
	alignment = simd.ChainAlignment
	padding   = simd.RowPadding
)

func alignDown(n int) int { return n &^ (alignment - 1) }
func alignUp(n int) int   { return alignDown(n + alignment - 1) }

// Reset makes m a matrix of zeros, in its own memory if that is large enough.
func (m *Matrix) Reset(rows, cols int, isComplex bool) {
	// An odd count of cache lines spreads a column over all the sets of the cache.
	m.Rows, m.Cols, m.Complex, m.stride = rows, cols, isComplex, alignUp(cols+padding)|alignment
	m.data = zeros(m.data, (rows+padding)*m.stride*m.parts())
}

// zeros returns n zeros, in the memory of old if they fit.
func zeros(old []float64, n int) []float64 {
	if n > cap(old) {
		hostmem.Require(8 * int64(n))
		return make([]float64, n)
	}
	clear(old[:n])
	return old[:n]
}

// parts is the count of numbers in an element.
func (m *Matrix) parts() int {
	if m.Complex {
		return 2
	}
	return 1
}

// from returns the numbers from element (i, j) on.
func (m *Matrix) from(i, j int) []float64 { return m.data[(i*m.stride+j)*m.parts():] }

func (m *Matrix) complexFrom(i, j int) []complex128 { return simd.Cast[complex128](m.from(i, j)) }

// Row returns the numbers of row i.
//
//go:noinline
func (m *Matrix) Row(i int) []float64 { return m.from(i, 0)[:m.Cols*m.parts()] }

// At returns element (i, j). It is not inlined, to keep the wasm download small.
//
//go:noinline
func (m *Matrix) At(i, j int) complex128 {
	at := i*m.stride + j
	if m.Complex {
		return complex(m.data[2*at], m.data[2*at+1])
	}
	return complex(m.data[at], 0)
}

// Set stores element (i, j). A real matrix takes the real part.
//
//go:noinline
func (m *Matrix) Set(i, j int, z complex128) {
	if at := i*m.stride + j; m.Complex {
		m.data[2*at], m.data[2*at+1] = real(z), imag(z)
	} else {
		m.data[at] = real(z)
	}
}

// copyBlock stores at (i, j) the rows×cols block of src that starts at (srcRow, srcCol).
func (m *Matrix) copyBlock(i, j int, src *Matrix, srcRow, srcCol, rows, cols int) {
	for r := range rows {
		copy(m.from(i+r, j), src.from(srcRow+r, srcCol)[:cols*m.parts()])
	}
}

// MoveSquare makes dst the leading square of m, which is no taller than wide, and leaves zeros there.
func (m *Matrix) MoveSquare(dst *Matrix) {
	dst.Reset(m.Rows, m.Rows, m.Complex)
	for i := range m.Rows {
		clear(m.Row(i)[:copy(dst.Row(i), m.Row(i))])
	}
}

// Largest returns the largest magnitude of a real or imaginary part, or NaN if there is one.
func (m *Matrix) Largest() float64 {
	// The bits of magnitudes are in their order, with NaN last.
	var top uint64
	for _, bits := range simd.Cast[uint64](m.data) {
		top = max(top, bits<<1)
	}
	return math.Float64frombits(top >> 1)
}

// Shift multiplies m by 2^exponent, which need not be in range itself.
func (m *Matrix) Shift(exponent int) {
	const most = 1000
	for exponent != 0 {
		step := max(-most, min(exponent, most))
		simd.Scale(math.Ldexp(1, step), m.data)
		exponent -= step
	}
}

// Normalize brings the largest element of m near 1, and returns the Shift that undoes that.
func (m *Matrix) Normalize() (exponent int) {
	_, exponent = math.Frexp(m.Largest())
	m.Shift(-exponent)
	return exponent
}

// Adjoint replaces the square matrix m by its conjugate transpose.
func (m *Matrix) Adjoint() {
	for i := range m.Rows {
		for j := range i + 1 {
			lower, upper := m.At(i, j), m.At(j, i)
			m.Set(i, j, conj(upper))
			m.Set(j, i, conj(lower))
		}
	}
}

func conj(z complex128) complex128 { return complex(real(z), -imag(z)) }

// size is within a factor of √2 of |z|, and much cheaper.
func size(z complex128) float64 { return math.Abs(real(z)) + math.Abs(imag(z)) }

func squared(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

func times(z complex128, x float64) complex128 { return complex(real(z)*x, imag(z)*x) }

// over returns a/b, for a b whose reciprocal is in range. The language's own division is a slow call.
func over(a, b complex128) complex128 {
	if imag(b) == 0 {
		return complex(real(a)/real(b), imag(a)/real(b))
	}
	scale := 1 / size(b)
	b = times(b, scale)
	return times(a*conj(b), scale/squared(b))
}
