package schur

import "math"

// Precision says what counts as 0.
type Precision struct {
	// Epsilon is the relative size of a rounding error, and Tiny a size that is safely above underflow.
	Epsilon, Tiny float64
}

// The precisions of the element types.
var (
	Single = Precision{0x1p-23, 0x1p-100}
	Double = Precision{0x1p-52, 0x1p-960}
)

// negligible reports whether element (k, k−1) of h counts as 0. The test is that of Ahues and
// Tisseur, which keeps the digits of a graded matrix's small eigenvalues. An iteration that has
// stalled settles for a rounding error of the largest element, which is still backward stable.
func (p *Precision) negligible(h *Matrix, k int, stalled bool) bool {
	below := size(h.At(k, k-1))
	// No element exceeds the order by much, so most need no closer look.
	if below > p.Epsilon*float64(4*h.Rows) {
		return false
	}
	if below <= p.Tiny || stalled && below <= p.Epsilon {
		return true
	}
	a, d := h.At(k-1, k-1), h.At(k, k)
	near := size(a) + size(d)
	if near == 0 {
		near = size(h.At(k+1, k)) + size(h.At(k-1, max(k-2, 0)))
	}
	if below > p.Epsilon*near {
		return false
	}
	// The eigenvalue at d moves by about below·above/gap.
	above, gap := size(h.At(k-1, k)), size(a-d)
	scale := below + above + gap + size(d)
	return below*(above/scale) <= max(p.Tiny, p.Epsilon*size(d)*(gap/scale))
}

// The counts of sweeps without a deflation after which Francis's iteration tries other shifts, and counts as stalled.
const francisRetry, francisStall = 10, 30

// francis takes the Hessenberg block of w from lo up to hi to Schur form, by double-shift
// sweeps with one bulge each. It reports whether they converged.
func (s *Solver) francis(w *Window, lo, hi int) bool {
	h := &w.H
	for sweeps := 0; hi > lo; {
		start := hi - 1
		for start > lo && !s.negligible(h, start, sweeps >= francisStall) {
			start--
		}
		if start > lo {
			h.Set(start, start-1, 0)
		}
		if hi-start <= 2 {
			if hi-start == 2 {
				s.standardize(w, start)
			}
			hi, sweeps = start, 0
			continue
		}
		if sweeps++; sweeps > s.Patience {
			return false
		}
		pair := h.eigenvalues(hi - 2)
		if sweeps%francisRetry == 0 {
			pair = unusualShifts(h.At(hi-1, hi-1), size(h.At(hi-1, hi-2))+size(h.At(hi-2, hi-3)), sweeps)
		} else if !h.Complex && sweeps > francisRetry {
			pair = s.cornerShifts(h, start, hi)
		} else if h.Complex && sweeps > francisRetry/2 || !h.Complex && imag(pair[0]) == 0 {
			pair[0] = pair[1] // Two shifts that each lie between two eigenvalues could hold each other up.
		}
		w.chase(pair, start, hi, start, hi-1)
	}
	return true
}

// cornerShifts returns an eigenvalue of the last rows of the real block from lo up to hi, and its conjugate.
//
// The usual shifts can stay halfway between two close pairs of eigenvalues for thousands of sweeps, as
// Day found. The complex iteration is not bound to conjugate shifts, and soon tells such pairs apart.
func (s *Solver) cornerShifts(h *Matrix, lo, hi int) shifts {
	const mostRows = 8
	w, n := &s.corner, min(hi-lo, mostRows)
	w.H.Reset(n, n, true)
	for i := range n {
		for j := range n {
			w.H.Set(i, j, h.At(hi-n+i, hi-n+j))
		}
	}
	w.Start(false)
	s.francis(w, 0, n) // If it fails, the shift is only a poor one.
	shift := w.H.At(n-1, n-1)
	return shifts{shift, conj(shift)}
}

// unusualShifts breaks the symmetry that holds up the usual ones, as in a permutation. It returns
// conjugates that lie at about that distance from the centre, in a direction that depends on the seed.
func unusualShifts(centre complex128, distance float64, seed int) shifts {
	const goldenRatio = 0.6180339887498949
	turn := float64(seed) * goldenRatio
	cos := 2*(turn-math.Floor(turn)) - 1
	shift := centre + times(complex(cos, math.Sqrt(1-cos*cos)), distance)
	return shifts{shift, conj(shift)}
}
