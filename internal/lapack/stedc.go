package lapack

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack/secular"
)

// Stedc computes the eigendecomposition of the real symmetric tridiagonal n×n
// matrix S, n ≥ 1, by divide and conquer:
//
//	S = Z·diag(values)·Zᵀ,
//
// where Z is orthogonal and the values ascend.
//
// On entry d holds the diagonal of S, and e the n−1 elements beside it, none of which
// is negative. Both are on the host, and d is destroyed. The values are computed on
// the host, in float64. z holds Z only if wantVectors is set, in the precision of t.
func (ws *Workspace) Stedc(t driver.DType, d, e []float64, wantVectors bool) (values []float64, z *Basis) {
	c := &divideAndConquer{ws, t.Real(), wantVectors}
	return c.tridiagonal(d, e)
}

// tridiagonal is the recursion of Stedc. Taking rho from the two diagonal elements at
// the cut leaves two tridiagonal halves, plus rho times a matrix of rank one.
func (c *divideAndConquer) tridiagonal(d, e []float64) ([]float64, *Basis) {
	if len(d) == 1 {
		return d, unitBasis()
	}
	k := len(d) / 2
	rho := e[k-1]
	d[k-1] -= rho
	d[k] -= rho
	upperValues, upper := c.tridiagonal(d[:k], e[:k-1])
	lowerValues, lower := c.tridiagonal(d[k:], e[k:])
	if !c.OK() {
		return d, upper
	}
	copy(d, upperValues)
	copy(d[k:], lowerValues)
	m := secular.Eigen(d, couplingRow(1, upper, 1, lower), rho)
	return m.Values, c.merge(m, false, upper, lower)
}
