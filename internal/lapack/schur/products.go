package schur

import (
	"sync"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
)

// The vectors of this file are rows of a Matrix of m's kind, and so are followed by zeros.

// addRows adds to y so many rows of m, from element (i, j) to their ends, each times its element of x.
func (m *Matrix) addRows(y []float64, i, j, count int, x []float64) {
	if !m.Complex {
		rows := simd.Rows{Data: m.from(i, j), Count: count, Length: m.Cols - j, Stride: m.stride}
		rows.Combine(y, 1, x, 1)
		return
	}
	for r, factor := range simd.Cast[complex128](x)[:count] {
		addMultiple(simd.Cast[complex128](y), factor, m.complexFrom(i+r, j)[:m.Cols-j])
	}
}

// addOuter adds alpha·x·yᵀ to the rows×cols block of m at (i, j).
func (m *Matrix) addOuter(i, j, rows, cols int, alpha float64, x, y []float64) {
	if !m.Complex {
		block := simd.Rows{Data: m.from(i, j), Count: rows, Length: cols, Stride: m.stride}
		block.AddOuter(alpha, x, 1, y)
		return
	}
	for r, factor := range simd.Cast[complex128](x)[:rows] {
		addMultiple(m.complexFrom(i+r, j), times(factor, alpha), simd.Cast[complex128](y)[:cols])
	}
}

func addMultiple(y []complex128, factor complex128, x []complex128) {
	y = y[:len(x)]
	for j := range x {
		y[j] += factor * x[j]
	}
}

// dotRows sets y to the first rows of m, in cols columns from j on, times x.
func (m *Matrix) dotRows(y []float64, rows, j, cols int, x []float64) {
	if !m.Complex {
		simd.DotLines(y[:rows], m.from(0, j), m.stride, x[:alignUp(cols)])
		return
	}
	for i := range rows {
		var sum complex128
		row := m.complexFrom(i, j)
		for l, factor := range simd.Cast[complex128](x)[:cols] {
			sum += row[l] * factor
		}
		y[2*i], y[2*i+1] = real(sum), imag(sum)
	}
}

// multiplier computes the host's matrix products. They are too short to share among threads.
var multiplier = sync.OnceValue(func() *cpu.Device { return cpu.Open(driver.Options{Threads: 1}) })

// block returns a part of m for the multiplier.
//
//go:noinline
func (m *Matrix) block(i, j, rows, cols int) *driver.Operand {
	t := driver.Float64
	if m.Complex {
		t = driver.Complex128
	}
	o := driver.Dense(cpu.Wrap(m.from(i, j)), t, rows, cols)
	o.RowStride = m.stride
	return &o
}

func (m *Matrix) whole() *driver.Operand { return m.block(0, 0, m.Rows, m.Cols) }

// Multiply sets m to a·b.
func (m *Matrix) Multiply(a, b *Matrix) { m.multiply(a.whole(), b.whole()) }

func (m *Matrix) multiply(a, b *driver.Operand) {
	m.Reset(a.Rows, b.Cols, a.Type.IsComplex())
	if err := multiplier().Run(&driver.Gemm{C: *m.whole(), A: *a, B: *b, Alpha: 1}, nil); err != nil {
		hostmem.Raise(err) // A product can only lack memory.
	}
}
