package lapack

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// NarrowBandLU is the result of [Gbtf2], on the host.
type NarrowBandLU struct {
	// ZeroPivot is the first column that has no pivot, or −1. Elimination stops there.
	ZeroPivot int
	// Largest is the largest |re| + |im| in a row of U, from which its growth shows.
	Largest float64
	// Dominance is at most the least by which an element of A's diagonal exceeds the rest of
	// its column. If it is positive, the 1-norm of A⁻¹ is at most its reciprocal.
	Dominance float64

	// Each column has above elements of U, its pivot, and below multipliers.
	above, below int
	columns      []complex128
	// swaps has how far under the diagonal each step found its pivot.
	swaps []int32
}

// Gbtf2 factors a band matrix by elimination with partial pivoting, on the host, in double
// precision. band has its columns one after another, each from the highest of its upper
// diagonals to the lowest of its lower ones. Now and then it calls proceed with the work
// since the last call, and stops if that returns false.
func Gbtf2(band []complex128, lower, upper int, proceed func(work float64) bool) *NarrowBandLU {
	const columnsPerCall = 1 << 12
	// Exchanging rows widens U by the lower diagonals.
	given, height := lower+upper+1, 2*lower+upper+1
	n := len(band) / given
	f := &NarrowBandLU{ZeroPivot: -1, Dominance: math.Inf(1), above: lower + upper, below: lower, columns: make([]complex128, n*height), swaps: make([]int32, n)}
	for k := range n {
		column, margin := f.columns[k*height+lower:][:given], 0.0
		for i, z := range band[k*given:][:given] {
			if column[i] = z; i == upper {
				margin += math.Abs(real(z))
			} else {
				margin -= roughModulus(z)
			}
		}
		if margin < f.Dominance {
			f.Dominance = margin
		}
	}
	last := 0 // the last column that the rows so far reach
	for k := range n {
		if k%columnsPerCall == columnsPerCall-1 && !proceed(float64(columnsPerCall*given*lower)) {
			break
		}
		column := f.columns[k*height+f.above:][:min(lower+1, n-k)]
		at, size := 0, 0.0
		for i, z := range column {
			if s := roughModulus(z); s > size {
				at, size = i, s
			}
		}
		if column[at] == 0 {
			f.ZeroPivot = k
			break
		}
		f.swaps[k], last = int32(at), max(last, min(k+at+upper, n-1))
		for c := k; c <= last; c++ {
			rows := f.columns[c*height+f.above-(c-k):][:len(column)]
			rows[0], rows[at] = rows[at], rows[0]
			if s := roughModulus(rows[0]); s > f.Largest {
				f.Largest = s
			}
			if c > k {
				subtractMultiple(rows[1:], rows[0], column[1:])
				continue
			}
			for i := 1; i < len(column); i++ {
				column[i] = quotient(column[i], column[0])
			}
		}
	}
	return f
}

// Solve replaces x by A⁻¹·x, or if adjoint is set by A⁻ᴴ·x.
func (f *NarrowBandLU) Solve(x []complex128, adjoint bool) {
	n, height := len(x), f.above+f.below+1
	multipliers := func(k int) []complex128 { return f.columns[k*height+f.above+1:][:min(f.below, n-1-k)] }
	// upper returns the elements of column k of U over its pivot, and that.
	upper := func(k int) ([]complex128, complex128) {
		at := k*height + f.above
		return f.columns[at-min(f.above, k) : at], f.columns[at]
	}
	if !adjoint {
		for k, swap := range f.swaps {
			x[k], x[k+int(swap)] = x[k+int(swap)], x[k]
			subtractMultiple(x[k+1:], x[k], multipliers(k))
		}
		for k := n - 1; k >= 0; k-- {
			over, pivot := upper(k)
			x[k] = quotient(x[k], pivot)
			subtractMultiple(x[k-len(over):], x[k], over)
		}
		return
	}
	for k := range n {
		over, pivot := upper(k)
		x[k] = quotient(x[k]-innerProduct(over, x[k-len(over):]), cmplx.Conj(pivot))
	}
	for k := n - 1; k >= 0; k-- {
		x[k] -= innerProduct(multipliers(k), x[k+1:])
		x[k], x[k+int(f.swaps[k])] = x[k+int(f.swaps[k])], x[k]
	}
}

func roughModulus(z complex128) float64 { return math.Abs(real(z)) + math.Abs(imag(z)) }

// quotient is a/b, but faster for a real b.
func quotient(a, b complex128) complex128 {
	if imag(b) == 0 {
		return complex(real(a)/real(b), imag(a)/real(b))
	}
	return a / b
}

// subtractMultiple takes alpha·x from the start of y.
func subtractMultiple(y []complex128, alpha complex128, x []complex128) {
	const leastVector = 12
	if len(x) >= leastVector && imag(alpha) == 0 {
		simd.Axpy(-real(alpha), simd.Cast[float64](x), simd.Cast[float64](y))
		return
	}
	for i, z := range x {
		y[i] -= alpha * z
	}
}

// innerProduct returns xᴴ times the start of y.
func innerProduct(x, y []complex128) (sum complex128) {
	for i, z := range x {
		sum += cmplx.Conj(z) * y[i]
	}
	return sum
}
