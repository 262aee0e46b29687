package schur

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// shifts are the two that one bulge carries. For a real matrix they are real, or conjugates.
type shifts [2]complex128

// chase moves a bulge down the unreduced Hessenberg block of H from lo up to hi, by the steps from
// start up to end. Step k reflects rows and columns k to k+2. Step lo makes the bulge from the shifts,
// and step hi−2 takes it off the block. The block may reach beyond the window.
//
// A step needs only the elements near the diagonal from the one before. So a run of steps
// updates those alone, and then its reflectors are applied to the rest as a chain.
func (w *Window) chase(s shifts, lo, hi, start, end int) {
	run := alignment
	if !cpu.Native { // where a chain costs a call through JavaScript
		run = 2 * alignment
	}
	top, right := w.extent(max(lo, 0), min(hi, w.H.Rows))
	for first := start; first < end; {
		// The run's columns end where a vector starts.
		last := min(alignDown(first+2)+run-2, end)
		edge := min(alignUp(last+2), right)
		// Columns are reflected two rows at a time.
		above := first - (first-top)%2
		w.chain = w.chain[:0]
		for k := first; k < last; k++ {
			switch {
			case k == lo:
				r, _ := reflectorFor(w.H.bulge(lo, s))
				w.step(r, k, above, edge)
			case w.H.Complex || !w.realStep(k, above, edge):
				r, beta := reflectorFor(w.H.At(k, k-1), w.H.At(k+1, k-1), w.H.At(k+2, k-1))
				w.H.Set(k, k-1, beta)
				w.H.Set(k+1, k-1, 0)
				w.H.Set(k+2, k-1, 0)
				w.step(r, k, above, edge)
			}
		}
		w.apply(first, edge, right, top, above)
		first = last
	}
	w.reach += 2
}

// bulge returns a multiple of the first column of (H − s₀·I)·(H − s₁·I), for the block that starts at k.
func (m *Matrix) bulge(k int, s shifts) (x, y, z complex128) {
	a, c := m.At(k, k), m.At(k+1, k)
	scale := complex(size(a-s[1])+size(c), 0)
	if scale == 0 {
		return 0, 0, 0
	}
	c = over(c, scale)
	x = (a-s[0])*over(a-s[1], scale) + m.At(k, k+1)*c
	y = c * ((a - s[0]) + (m.At(k+1, k+1) - s[1]))
	if !m.Complex { // The imaginary parts are rounding errors.
		x, y = complex(real(x), 0), complex(real(y), 0)
	}
	return x, y, c * m.At(k+2, k+1)
}

// step adds r to the chain, and applies it at k to the columns up to edge and the rows from above on.
func (w *Window) step(r simd.Reflector, k, above, edge int) {
	w.chain = append(w.chain, r)
	one, h := w.chain[len(w.chain)-1:], &w.H
	h.reflectRows(one, k, k, edge)
	h.reflectColumns(one, k, above, k+4)
}

// realStep is a whole step for a real matrix, written out because the iteration spends most of its
// time here. It declines a bulge that is too small to square.
func (w *Window) realStep(k, above, edge int) bool {
	data, stride := w.H.data, w.H.stride
	at, length := k*stride+k-1, edge-k+1
	x, y, z := data[at:][:length], data[at+stride:][:length], data[at+2*stride:][:length]
	tail := y[0]*y[0] + z[0]*z[0]
	if tail < leastSquares {
		return false
	}
	norm := math.Sqrt(x[0]*x[0] + tail)
	if x[0] < 0 {
		norm = -norm
	}
	pivot := x[0] + norm
	v1, v2, weight := y[0]/pivot, z[0]/pivot, -pivot/norm
	x[0], y[0], z[0] = -norm, 0, 0
	for j := 1; j < len(x); j++ {
		sum := (x[j] + v1*y[j] + v2*z[j]) * weight
		x[j], y[j], z[j] = x[j]+sum, y[j]+sum*v1, z[j]+sum*v2
	}
	// The last rows come first, as the next step waits for them.
	for at, top := (k+3)*stride+k, above*stride; at >= top; at -= stride {
		row := (*[3]float64)(data[at : at+3])
		sum := (row[0] + v1*row[1] + v2*row[2]) * weight
		row[0], row[1], row[2] = row[0]+sum, row[1]+sum*v1, row[2]+sum*v2
	}
	w.chain = append(w.chain, simd.Reflector{V1: complex(v1, 0), V2: complex(v2, 0), Weight: weight})
	return true
}
