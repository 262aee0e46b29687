package schur

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// Window is a square matrix H that undergoes unitary similarity transformations: a whole
// problem, or a block on the diagonal of a larger one.
type Window struct {
	// H is U·A·Uᴴ, where A is what it was at the start. So U is the adjoint of the Schur
	// vectors. It is kept that way round because rows are the quicker lines to combine.
	H, U Matrix
	// valuesOnly leaves U empty, and all of H but the blocks on its diagonal out of date.
	valuesOnly bool
	// Left of column first, U is still the identity. Each row of it ends within reach of the diagonal.
	first, reach int
	// chain has the reflectors that are being applied.
	chain simd.Chain
	// scratch is for Reduce.
	scratch Matrix
}

// Start takes what H holds as the matrix A. Without vectors, only its eigenvalues can be found.
func (w *Window) Start(vectors bool) {
	n := w.H.Rows
	w.valuesOnly, w.first, w.reach = !vectors, n, 0
	if vectors {
		w.U.Reset(n, n, w.H.Complex)
		for i := range n {
			w.U.Set(i, i, 1)
		}
	}
}

// extent returns the first row and the end of the columns that are kept up to date while
// the block from lo up to hi is worked on.
func (w *Window) extent(lo, hi int) (top, right int) {
	if w.valuesOnly {
		return lo, hi
	}
	return 0, w.H.Cols
}

// A sum of squares under leastSquares may have lost digits. Its terms are then raised by the factor.
const leastSquares, raise = 0x1p-900, 0x1p600

// reflectorFor returns the reflector that takes (x, y, z) to (β, 0, 0), and β.
func reflectorFor(x, y, z complex128) (r simd.Reflector, beta complex128) {
	if y == 0 && z == 0 {
		return r, x
	}
	sum := squared(x) + squared(y) + squared(z)
	if sum < leastSquares {
		r, beta = reflectorFor(times(x, raise), times(y, raise), times(z, raise))
		return r, times(beta, 1/raise)
	}
	factor, weight, beta := householder(x, math.Sqrt(sum))
	return simd.Reflector{V1: y * factor, V2: z * factor, Weight: weight}, beta
}

// householder finds the reflector I + weight·v·vᴴ that takes a vector, of that first element and
// that norm, to β·e₁. The first element of v is 1, and the others are the vector's times factor.
func householder(first complex128, norm float64) (factor complex128, weight float64, beta complex128) {
	modulus, phase := math.Abs(real(first)), complex(math.Copysign(1, real(first)), 0)
	if imag(first) != 0 {
		scale := size(first)
		phase = complex(real(first)/scale, imag(first)/scale)
		length := math.Sqrt(squared(phase))
		modulus, phase = scale*length, times(phase, 1/length)
	}
	return times(conj(phase), 1/(modulus+norm)), -(modulus + norm) / norm, times(phase, -norm)
}

// reflectRows applies the chain to the rows of m from k on, between two columns.
func (m *Matrix) reflectRows(chain simd.Chain, k, from, to int) {
	if m.Complex {
		chain.ReflectComplexRows(m.complexFrom(k, from), m.stride, to-from)
	} else {
		chain.ReflectRows(m.from(k, from), m.stride, to-from)
	}
}

// reflectColumns applies the chain to the columns of m from k on, between two rows.
func (m *Matrix) reflectColumns(chain simd.Chain, k, from, to int) {
	if m.Complex {
		chain.ReflectComplexColumns(m.complexFrom(from, k), m.stride, to-from)
	} else {
		chain.ReflectColumns(m.from(from, k), m.stride, to-from)
	}
}

// apply applies the window's chain at row and column k: to U, to the columns of H from left up to
// right, and to its rows from top up to bottom. The columns are widened to whole
// vectors, so those beside them must be 0 in the rows of the chain, or of no account.
func (w *Window) apply(k, left, right, top, bottom int) {
	end := k + len(w.chain) + 2
	if len(w.chain)%2 == 1 && !w.H.Complex {
		w.chain = append(w.chain, simd.Reflector{})
	}
	if left < right {
		w.H.reflectRows(w.chain, k, alignDown(left), alignUp(right))
	}
	w.H.reflectColumns(w.chain, k, top, bottom)
	if !w.valuesOnly {
		w.first = min(w.first, k)
		w.U.reflectRows(w.chain, k, alignDown(w.first), alignUp(min(end+w.reach, w.U.Cols)))
	}
}

// transform applies a chain to the block of H from k up to end, which has only zeros to its left and under it.
func (w *Window) transform(k, end int, chain ...simd.Reflector) {
	top, right := w.extent(k, end)
	w.chain, w.reach = append(w.chain[:0], chain...), w.H.Rows
	w.apply(k, k, right, top, end)
}
