package lapack

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack/secular"
)

// Bdsdc computes the singular value decomposition of the real upper bidiagonal n×n
// matrix S, n ≥ 1, by divide and conquer:
//
//	S = U·diag(values)·Vᵀ,
//
// where U and V are orthogonal, and the values descend and are not negative.
//
// On entry d holds the diagonal of S, and e the n−1 elements above it. Both are on the
// host, and d is destroyed. The values are computed on the host, in float64. u and v
// hold U and V only if wantVectors is set, in the precision of t.
func (ws *Workspace) Bdsdc(t driver.DType, d, e []float64, wantVectors bool) (values []float64, u, v *Basis) {
	c := &divideAndConquer{ws, t.Real(), wantVectors}
	return c.bidiagonal(d, e, false)
}

// bidiagonal is the recursion of Bdsdc. A wide matrix has one more column than rows,
// and e as long as d.
func (c *divideAndConquer) bidiagonal(d, e []float64, wide bool) (values []float64, u, v *Basis) {
	if len(d) == 0 {
		if wide {
			return nil, &Basis{}, unitBasis()
		}
		return nil, &Basis{}, &Basis{}
	}
	// Row k joins a wide matrix above it to the rest.
	k := len(d) / 2
	alpha, beta := d[k], 0.0
	if k < len(e) {
		beta = e[k]
	}
	upperValues, upperU, upperV := c.bidiagonal(d[:k], e[:k], true)
	lowerValues, lowerU, lowerV := c.bidiagonal(d[k+1:], e[min(k+1, len(e)):], wide)
	if !c.OK() {
		return d, upperU, upperV
	}
	copy(d, upperValues)
	d[k] = 0
	copy(d[k+1:], lowerValues)
	m := secular.Singular(d, couplingRow(alpha, upperV, beta, lowerV), k)
	if c.vectors {
		u = c.merge(m, true, upperU, unitBasis(), lowerU)
	}
	return m.Values, u, c.merge(m, false, upperV, lowerV)
}
