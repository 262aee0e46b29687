package schur

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// This file works on the 1×1 and 2×2 blocks on the diagonal of a Schur form.

// sqrt returns a square root of z, whose square must be in range.
func sqrt(z complex128) complex128 {
	modulus := math.Abs(real(z))
	if imag(z) != 0 {
		modulus = math.Hypot(real(z), imag(z))
	}
	root := math.Sqrt((modulus + math.Abs(real(z))) / 2)
	switch {
	case root == 0:
		return 0
	case real(z) < 0:
		return complex(imag(z)/(2*root), root)
	}
	return complex(root, imag(z)/(2*root))
}

// offsets returns the eigenvalues of the 2×2 block at k, less its last element. The larger comes first.
func (m *Matrix) offsets(k int) (far, near complex128) {
	half, b, c := times(m.At(k, k)-m.At(k+1, k+1), 0.5), m.At(k, k+1), m.At(k+1, k)
	scale := complex(size(half)+math.Sqrt(size(b))*math.Sqrt(size(c)), 0)
	if real(scale) < Double.Tiny {
		return 0, 0
	}
	root := scale * sqrt(over(half, scale)*over(half, scale)+over(b, scale)*over(c, scale))
	if real(over(half, scale)*conj(root)) < 0 {
		root = -root
	}
	if far = half + root; !m.Complex && imag(far) != 0 {
		return far, conj(far)
	}
	return far, -over(b, far) * c
}

// eigenvalues returns those of the 2×2 block at k. The second is the nearer to its last element.
func (m *Matrix) eigenvalues(k int) shifts {
	far, near := m.offsets(k)
	d := m.At(k+1, k+1)
	return shifts{d + far, d + near}
}

// standardize makes the 2×2 block at k triangular. If it is real and its eigenvalues are not,
// it gives the block equal elements on its diagonal instead, and opposite signs beside it.
func (p *Precision) standardize(w *Window, k int) {
	h := &w.H
	turn := func(x, y complex128) {
		r, _ := reflectorFor(x, y, 0)
		w.transform(k, k+2, r)
	}
	far, near := h.offsets(k)
	if !h.Complex && imag(far) != 0 {
		// Turning by θ takes the difference on the diagonal to gap·cos 2θ + sum·sin 2θ.
		gap, sum := real(h.At(k, k)-h.At(k+1, k+1)), real(h.At(k, k+1)+h.At(k+1, k))
		mean := times(h.At(k, k)+h.At(k+1, k+1), 0.5)
		turn(complex(sum+math.Copysign(math.Hypot(sum, gap), sum), 0), complex(-gap, 0))
		h.Set(k, k, mean)
		h.Set(k+1, k+1, mean)
		b, c := real(h.At(k, k+1)), real(h.At(k+1, k))
		switch {
		case math.Abs(c) <= p.Tiny:
			h.Set(k+1, k, 0)
			return
		case math.Abs(b) <= p.Tiny:
			h.Set(k, k+1, 0)
		case b < 0 != (c < 0):
			return
		}
		far, near = h.offsets(k) // Rounding has made them real.
	}
	// The first column becomes an eigenvector.
	d := h.At(k+1, k+1)
	turn(far, h.At(k+1, k))
	h.Set(k, k, d+far)
	h.Set(k+1, k, 0)
	h.Set(k+1, k+1, d+near)
}

// blockBefore returns the order of the block of a Schur form that ends before row end, and not above row lo.
func (m *Matrix) blockBefore(end, lo int) int {
	if end-2 >= lo && m.At(end-1, end-2) != 0 {
		return 2
	}
	return 1
}

// swap exchanges the block of order p at k with the one of order q after it, and leaves neither
// standardized. It declines if their eigenvalues are too close for that to be stable.
func (w *Window) swap(k, p, q int) bool {
	h, n := &w.H, p+q
	if n == 2 {
		a, d := h.At(k, k), h.At(k+1, k+1)
		r, _ := reflectorFor(h.At(k, k+1), d-a, 0)
		w.transform(k, k+2, r)
		h.Set(k, k, d)
		h.Set(k+1, k, 0)
		h.Set(k+1, k+1, a)
		return true
	}
	var before [4][4]float64
	norm := 0.0
	for i := range n {
		for j, x := range h.from(k+i, k)[:n] {
			before[i][j] = x
			norm += math.Abs(x)
		}
	}
	// The chain is the QR factorization of a basis of the second block's invariant subspace.
	x := invariantBasis(&before, norm, p, q)
	var chain [2]simd.Reflector
	chain[0], _ = reflectorFor(complex(x[0][0], 0), complex(x[0][1], 0), complex(x[0][2], 0))
	if y := &x[1]; q == 2 {
		simd.Chain(chain[:1]).ReflectColumns(y[:], len(y), 1)
		chain[1], _ = reflectorFor(complex(y[1], 0), complex(y[2], 0), complex(y[3], 0))
	}
	w.transform(k, k+n, chain[:q]...)
	rest := 0.0
	for i := q; i < n; i++ {
		row := h.from(k+i, k)
		for j := range q {
			rest, row[j] = rest+math.Abs(row[j]), 0
		}
	}
	return rest <= 8*Double.Epsilon*norm || w.undoSwap(k, n, &chain, &before)
}

// undoSwap restores the blocks, and returns false. Each reflector is its own inverse.
func (w *Window) undoSwap(k, n int, chain *[2]simd.Reflector, before *[4][4]float64) bool {
	w.transform(k, k+n, simd.Reflector{}, chain[1])
	w.transform(k, k+n, chain[0])
	for i := range n {
		copy(w.H.from(k+i, k), before[i][:n])
	}
	return false
}

// invariantBasis takes t = (A C; 0 B), with A of order p and B of order q, and returns the
// columns of (X; I), where A·X − X·B = −C. The norm is that of t.
func invariantBasis(t *[4][4]float64, norm float64, p, q int) (columns [2][4]float64) {
	// Unknown i + p·j is X[i, j]. The last column is the right-hand side.
	const rhs = 4
	var system [4][5]float64
	n := p * q
	for j := range q {
		for i := range p {
			row := &system[i+p*j]
			for l := range p {
				row[l+p*j] = t[i][l]
			}
			for l := range q {
				row[i+p*l] -= t[p+l][p+j]
			}
			row[rhs] = -t[i][p+j]
		}
	}
	// Partial pivoting is enough, as swap checks the outcome.
	for c := range n {
		for r := c + 1; r < n; r++ {
			if math.Abs(system[r][c]) > math.Abs(system[c][c]) {
				system[r], system[c] = system[c], system[r]
			}
		}
		pivot := &system[c]
		if least := Double.Epsilon * norm; math.Abs(pivot[c]) < least {
			pivot[c] = least
		}
		for r := c + 1; r < n; r++ {
			row := &system[r]
			factor := row[c] / pivot[c]
			for l := c + 1; l <= rhs; l++ {
				row[l] -= factor * pivot[l]
			}
		}
	}
	for c := n - 1; c >= 0; c-- {
		x := system[c][rhs] / system[c][c]
		for r := range c {
			system[r][rhs] -= system[r][c] * x
		}
		columns[c>>(p-1)][c&(p-1)] = x
	}
	columns[0][p], columns[1][p+1] = 1, 1
	return columns
}
