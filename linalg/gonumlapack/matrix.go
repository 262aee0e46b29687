package gonumlapack

import (
	"math"

	"gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// matrix is a row-major argument, in the caller's memory.
type matrix struct {
	rows, cols int
	data       []float64
	stride     int
	// uplo is the triangle that may be touched, or blas.All. If unit is set, the
	// diagonal is not part of it, and reads as 1.
	uplo blas.Uplo
	unit bool
}

func general(rows, cols int, data []float64, stride int) matrix {
	return matrix{rows: rows, cols: cols, data: data, stride: stride, uplo: blas.All}
}

func column(data []float64) matrix { return general(len(data), 1, data, 1) }

func triangular(uplo blas.Uplo, diag blas.Diag, n int, data []float64, stride int) matrix {
	return matrix{rows: n, cols: n, data: data, stride: stride, uplo: uplo, unit: diag == blas.Unit}
}

// valid reports that m is not empty, and lies within its slice.
func (m matrix) valid() bool {
	// Dividing cannot overflow, as multiplying by a huge stride would.
	return m.rows > 0 && m.cols > 0 && m.stride >= m.cols && len(m.data) >= m.cols && (len(m.data)-m.cols)/m.stride >= m.rows-1
}

func validTriangle(uplo blas.Uplo, diag blas.Diag) bool {
	return (uplo == blas.Upper || uplo == blas.Lower) && (diag == blas.Unit || diag == blas.NonUnit)
}

func validTranspose(trans blas.Transpose) bool {
	return trans == blas.NoTrans || trans == blas.Trans || trans == blas.ConjTrans
}

// validWork reports that a call is no workspace query, and has the least workspace that gonum asks.
func validWork(work []float64, lwork, least int) bool { return lwork >= least && len(work) >= lwork }

// size is the count of elements that a transfer moves.
func (m matrix) size() float64 { return float64(m.rows) * float64(m.cols) }

// row returns the elements of row i that may be touched, and the column of the first.
func (m matrix) row(i int) (elements []float64, first int) {
	end, beside := m.cols, 0
	if m.unit {
		beside = 1
	}
	switch m.uplo {
	case blas.Upper:
		first = min(i+beside, end)
	case blas.Lower:
		end = min(i+1-beside, end)
	}
	return m.data[i*m.stride:][first:end], first
}

// singular reports that a triangle has a 0 on its diagonal.
func (m matrix) singular() bool {
	for i := range min(m.rows, m.cols) {
		if !m.unit && m.data[i*m.stride+i] == 0 {
			return true
		}
	}
	return false
}

// finite reports that m holds no NaN and no infinity.
func (m matrix) finite() bool {
	for i := range m.rows {
		if row, _ := m.row(i); !(largest(row) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

// whole returns all of the rectangle as an operand of the CPU back end.
func (m matrix) whole() driver.Operand {
	o := driver.Dense(cpu.Wrap(m.data), driver.Float64, m.rows, m.cols)
	if m.rows > 1 { // the stride of one row may be any number
		o.RowStride = m.stride
	}
	return o
}

// part returns the elements of v, which has m's shape, that may be touched in m.
func (m matrix) part(v *view) *view {
	switch m.uplo {
	case blas.Upper:
		return v.Upper(m.unit)
	case blas.Lower:
		return v.Lower(m.unit)
	}
	return v
}

// transposeIf returns v or its transpose.
func transposeIf(transpose bool, v *view) *view {
	if transpose {
		return v.Adjoint()
	}
	return v
}
