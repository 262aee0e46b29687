package linalg

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/driver"
)

// eigh returns the ascending eigenvalues of a, and on request its eigenvectors.
func (j *job) eigh(a *view, wantVectors bool) []*view {
	n, t := a.Rows, a.Type
	size := largest(j.finiteMaxima(a, theMatrix))
	exponent := exponentsOf(t, size)
	scaled, size := j.scaled(a, nil, exponent.negated()), math.Ldexp(size, -exponent[0])
	if n == 0 || j.err != nil {
		if !wantVectors {
			return []*view{j.output(t, 0, 1)}
		}
		return []*view{j.output(t, 0, 1), j.output(t, 0, 0)}
	}
	asymmetry := j.queueAsymmetry(scaled, nil, driver.PerColumn)
	if !j.hasty { // a long job fails early
		j.requireSymmetric(a, j.readReal(asymmetry), size)
	}
	w := j.symmetrized(scaled)
	j.free(scaled)

	// Reflecting the whole of the rest, once from each side, does twice the
	// arithmetic of a symmetric update, but takes two launches a column and no
	// sum across workgroups.
	q := j.newReflectors(a, n-1, n-1)
	below := j.alloc(t, n-1, 1)
	for k := 0; k < n-2 && j.err == nil; k++ {
		rest, x, v, beta := w.block(k+1, k+1, n-k-1, n-k-1), w.tail(k+1, k), q.v.tail(k, k), below.rows(k, 1)
		j.reflect(rest, x, v, beta)
		j.reflect(rest.adjoint(), x, v, beta)
	}
	if n > 1 { // the last column needs no reflection, and is spared its rounding
		j.assign(below.below(n-2), w.tail(n-1, n-2))
	}

	read := j.readAll(w.diagonal(), below, asymmetry)
	j.requireSymmetric(a, read[2].realParts(), size)
	// Scaling row and column k by a phase makes the tridiagonal matrix real.
	d, e, phases := read[0].realParts(), make([]float64, n-1), make([]complex128, n)
	phases[0] = 1
	for k, z := range read[1].values() {
		e[k], phases[k+1] = cmplx.Abs(z), phase(phase(z)*phases[k])
	}
	j.free(w)
	c := &divider{j, t.Real(), wantVectors}
	d, z := c.tridiagonal(d, e)
	values := j.valuesResult(t, d, exponent[0])
	if !wantVectors {
		return []*view{values}
	}
	vectors := c.expand(z, t, n, phases)
	q.close(j)
	q.apply(j, vectors.below(1), false)
	return []*view{values, j.result(vectors)}
}
