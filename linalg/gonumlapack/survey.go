package gonumlapack

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// magnitudes is what one pass over a matrix finds, leaving out a unit diagonal. A NaN reaches
// the sums and the maximum of its row and column.
type magnitudes struct {
	rowSums, columnSums []float64
	// negatedMaxima has the largest magnitude in each column, with a minus sign.
	negatedMaxima []float64
}

// bandsOf cuts the rows of m into runs for threads to share. The cuts decide the order of
// sums, so they do not depend on the count of threads.
func bandsOf(m matrix) (count, height int) {
	const leastHeight, leastElements, mostBands = 32, 1 << 14, 32
	height = max(leastHeight, leastElements/m.cols, (m.rows+mostBands-1)/mostBands)
	return (m.rows + height - 1) / height, height
}

func (im *Implementation) survey(m matrix) *magnitudes {
	count, height := bandsOf(m)
	rowSums, bands := make([]float64, m.rows), make([][]float64, count)
	im.router.CPU.Parallel(count, m.size(), func(band int) {
		bands[band] = make([]float64, 2*m.cols)
		sums, maxima := bands[band][:m.cols], bands[band][m.cols:]
		for i := band * height; i < min((band+1)*height, m.rows); i++ {
			row, first := m.row(i)
			rowSums[i] = addMagnitudes(row, sums[first:], maxima[first:])
		}
	})
	s := &magnitudes{rowSums: rowSums, columnSums: bands[0][:m.cols], negatedMaxima: bands[0][m.cols:]}
	unused := make([]float64, m.cols)
	for _, band := range bands[1:] {
		simd.Axpy(1, band[:m.cols], s.columnSums)
		addMagnitudes(band[m.cols:], unused, s.negatedMaxima)
	}
	return s
}

// addMagnitudes is simd.Magnitudes, which WebAssembly lacks. It returns only the sum.
func addMagnitudes(x, sums, negatedMaxima []float64) (sum float64) {
	if cpu.Native {
		sum, _ = simd.Magnitudes(x, sums, negatedMaxima)
		return sum
	}
	for i, value := range x {
		value = math.Abs(value)
		sum, sums[i], negatedMaxima[i] = sum+value, sums[i]+value, min(negatedMaxima[i], -value)
	}
	return sum
}

// safeLimit bounds the magnitudes whose products, and the rounding errors of those, stay well in range.
const safeLimit = 0x1p256

// safe is false for NaN.
func safe(x float64) bool {
	x = math.Abs(x)
	return x == 0 || 1/safeLimit <= x && x <= safeLimit
}

func extreme(x float64) bool { return !safe(x) }

// largest returns the largest magnitude among the values, or NaN if there is one.
func largest(values []float64) (most float64) {
	for _, x := range values {
		most = max(most, math.Abs(x))
	}
	return most
}

// sumSquares is like survey, and may overflow or underflow.
func (im *Implementation) sumSquares(m matrix) (total float64) {
	count, height := bandsOf(m)
	sums := make([]float64, count)
	im.router.CPU.Parallel(count, m.size(), func(band int) {
		var sum float64
		for i := band * height; i < min((band+1)*height, m.rows); i++ {
			row, _ := m.row(i)
			sum += simd.Dot(row, row)
		}
		sums[band] = sum
	})
	for _, sum := range sums {
		total += sum
	}
	return total
}
