package schur

import (
	"math"
)

// Reduce takes H to Hessenberg form, a reflection at a time. Outside the block from lo up to
// hi, H must be triangular already.
func (w *Window) Reduce(lo, hi int) {
	h := &w.H
	w.first, w.reach = min(w.first, lo+1), h.Rows
	for k := lo; k < hi-2; k++ {
		// The rows of scratch are v, its conjugate, and a product with either.
		s, count := &w.scratch, hi-k-1
		s.Reset(3, h.Cols, h.Complex)
		weight := h.eliminate(k, hi, s)
		if weight == 0 {
			continue
		}
		v, conjugate, product := s.from(0, 0), s.from(1, 0), s.from(2, 0)
		h.dotRows(product, hi, k+1, count, v)
		h.addOuter(0, k+1, hi, count, weight, product, conjugate)
		fromLeft := func(m *Matrix, left int) {
			clear(product[:s.stride*s.parts()])
			m.addRows(product, k+1, left, count, conjugate)
			m.addOuter(k+1, left, count, m.Cols-left, weight, v, product)
		}
		fromLeft(h, k+1)
		if !w.valuesOnly {
			fromLeft(&w.U, 0)
		}
	}
}

// eliminate finds the reflector I + weight·v·vᴴ that clears column k of m from under its subdiagonal
// down to row hi, and applies it to that column. It stores v and its conjugate in the first rows of s.
func (m *Matrix) eliminate(k, hi int, s *Matrix) (weight float64) {
	first, tail := m.At(k+1, k), 0.0
	for i := k + 2; i < hi; i++ {
		x := m.At(i, k)
		s.Set(0, i-k-1, x)
		m.Set(i, k, 0)
		tail += size(x)
	}
	if tail < Double.Tiny {
		return 0
	}
	scale := math.Ldexp(1, -math.Ilogb(tail+size(first))) // A power of 2 rounds nothing.
	sum := squared(times(first, scale))
	for _, x := range s.Row(0) {
		sum += (x * scale) * (x * scale)
	}
	factor, weight, beta := householder(first, math.Sqrt(sum)/scale)
	m.Set(k+1, k, beta)
	for i := range hi - k - 1 {
		x := s.At(0, i) * factor
		if i == 0 {
			x = 1
		}
		s.Set(0, i, x)
		s.Set(1, i, conj(x))
	}
	return weight
}
