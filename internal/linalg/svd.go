package linalg

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/driver"
)

// svd is the thin decomposition U·diag(values)·Vᴴ.
type svd struct {
	values []float64
	u, v   *view
}

// normalizedSVD decomposes a·2^−exponent.
func (j *job) normalizedSVD(a *view, wantVectors bool) (s *svd, exponent int) {
	w, e := j.normalize(a)
	return j.svd(w, wantVectors), e[0]
}

// svd decomposes w, whose values are near 1, and overwrites it.
func (j *job) svd(w *view, wantVectors bool) *svd {
	m, n := w.Rows, w.Cols
	switch {
	case min(m, n) == 0 || j.err != nil:
		return &svd{u: j.alloc(w.Type, m, 0), v: j.alloc(w.Type, n, 0)}
	case m < n:
		s := j.svd(j.clone(w.adjoint()), wantVectors)
		s.u, s.v = s.v, s.u
		return s
	case m >= 2*n:
		// QR does the long part of the work in products.
		q, r := j.triangularize(w)
		s := j.svd(r, wantVectors)
		if wantVectors {
			s.u = j.padded(s.u, m)
			q.apply(j, s.u, false)
		}
		return s
	}
	return j.bidiagonalSVD(w, wantVectors)
}

// bidiagonalSVD is svd for a matrix that is neither wide nor empty.
func (j *job) bidiagonalSVD(w *view, wantVectors bool) *svd {
	m, n, t := w.Rows, w.Cols, w.Type
	left, right := j.newReflectors(w, m, n), j.newReflectors(w, n-1, n-1)
	// The diagonal alternates with the conjugates of what is above it.
	band := j.alloc(t, 2*n-1, 1)
	adjoint := w.adjoint()
	for k := 0; k < n && j.err == nil; k++ {
		j.reflect(w.block(k, k+1, m-k, n-k-1), w.tail(k, k), left.v.tail(k, k), band.rows(2*k, 1))
		if k < n-1 {
			j.reflect(adjoint.block(k+1, k+1, n-k-1, m-k-1), adjoint.tail(k+1, k), right.v.tail(k, k), band.rows(2*k+1, 1))
		}
	}

	// Scaling each row and column by a phase makes the bidiagonal matrix real.
	d, e := make([]float64, n), make([]float64, n-1)
	leftPhases, rightPhases := make([]complex128, n), make([]complex128, n)
	rightPhases[0] = 1
	for i, z := range j.read(band) {
		if k := i / 2; i%2 == 0 {
			d[k], leftPhases[k] = cmplx.Abs(z), phase(phase(z)*rightPhases[k])
		} else {
			e[k], rightPhases[k+1] = cmplx.Abs(z), phase(phase(z)*leftPhases[k])
		}
	}
	c := &divider{j, t.Real(), wantVectors}
	values, u, v := c.bidiagonal(d, e, false)
	s := &svd{values: values}
	if wantVectors {
		s.u, s.v = c.expand(u, t, m, leftPhases), c.expand(v, t, n, rightPhases)
		left.close(j)
		left.apply(j, s.u, false)
		right.close(j)
		right.apply(j, s.v.below(1), false)
	}
	return s
}

// valuesResult returns values·2^exponent as a column for the caller.
func (j *job) valuesResult(t driver.DType, values []float64, exponent int) *view {
	column := make([]complex128, len(values))
	for i, x := range values {
		x = math.Ldexp(x, exponent)
		if !finite(x) || t.Real() == driver.Float32 && !finite(float64(float32(x))) {
			j.failOverflow(t)
		}
		column[i] = complex(x, 0)
	}
	return j.result(j.upload(t, len(values), 1, column))
}

// rank counts the values above tolerance times the largest.
func (s *svd) rank(tolerance float64) int {
	r := 0
	for r < len(s.values) && s.values[r] > tolerance*s.values[0] {
		r++
	}
	return r
}

// divideRows divides each row of a by its singular value.
func (s *svd) divideRows(j *job, a *view) *view {
	inverses := make([]complex128, a.Rows)
	for i := range inverses {
		inverses[i] = complex(1/s.values[i], 0)
	}
	j.weighRows(a, inverses)
	return a
}

// rankTolerance is the customary bound on what rounding does to a singular
// value, relative to the largest.
func (j *job) rankTolerance(a *view) float64 {
	return j.tolerance(float64(max(a.Rows, a.Cols, 4)) * a.Type.Epsilon())
}

func (j *job) pseudoInverse(a *view) *view {
	s, exponent := j.normalizedSVD(a, true)
	j.rank = s.rank(j.rankTolerance(a))
	x := j.product(s.v.columns(0, j.rank), s.divideRows(j, s.u.columns(0, j.rank).adjoint()))
	return j.scaledResult(x, nil, exponents{-exponent})
}
