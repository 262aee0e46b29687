package linalg

import "math"

// leastSquares returns the shortest x that minimizes ‖a·x − b‖, and sets the
// job's rank. It uses QR where a plainly has full rank, and otherwise the SVD.
// Both see the columns scaled alike, so that a small one is not taken for lost.
func (j *job) leastSquares(a, b *view) *view {
	m, n := a.Rows, a.Cols
	rule := j.newRankRule(a)
	plainlyFull := func(f *qr) bool { return f.condition(j, true)*max(10*rule.noise, 2*rule.doubt) < 1 }
	j.rank = min(m, n)

	if m < n {
		j.finiteMaxima(b, theRightSide)
		if f := j.factorQR(a.adjoint()); plainlyFull(f) {
			x, columns := f.solveAdjoint(j, b)
			return j.scaledResult(x, nil, columns)
		}
		w, scales := j.normalizeColumns(a, theMatrix)
		c, columns := j.normalizeColumns(b, theRightSide)
		s := j.svd(w, true)
		j.rank = rule.rank(s)
		return j.shortest(s, scales, c, columns)
	}

	f := j.factorQR(a)
	c, columns := f.project(j, b)
	if !plainlyFull(f) {
		s := j.svd(j.clone(f.r), true)
		if j.rank = rule.rank(s); j.rank < n || zeroAt(f.diagonal) >= 0 {
			return j.shortest(s, f.columns, c, columns)
		}
	}
	return f.solveProjected(j, c, columns)
}

// rankRule tells a lost rank from an ill-conditioned fit. Its members are
// fractions of a singular value.
type rankRule struct {
	// Values up to noise are rounding errors.
	noise float64
	// Errors can add up as far as doubt, as where all elements are equal, but so
	// low lie values of fits that QR gets digits of. Those fall off by degrees,
	// whereas errors come after a fall to less than cliff of the value before.
	doubt, cliff float64
}

func (j *job) newRankRule(a *view) rankRule {
	long, epsilon := float64(max(a.Rows, a.Cols, 4)), a.Type.Epsilon()
	return rankRule{
		noise: j.tolerance(max(4, math.Sqrt(long)) * epsilon),
		doubt: j.tolerance(min(long, 16*math.Sqrt(long)) * epsilon),
		cliff: math.Sqrt(epsilon),
	}
}

func (r rankRule) rank(s *svd) int {
	sure, most := s.rank(r.doubt), s.rank(r.noise)
	if sure > 0 && sure < most && s.values[sure] < r.cliff*s.values[sure-1] {
		return sure
	}
	return most
}

// shortest solves U·S·Vᴴ·2^scales·x = c·2^columns, cut to the job's rank.
func (j *job) shortest(s *svd, scales exponents, c *view, columns exponents) *view {
	v := s.v.columns(0, j.rank)
	y := s.divideRows(j, j.product(s.u.columns(0, j.rank).adjoint(), c))
	// Any x with Vᴴ·2^scales·x = y fits best. V·y gives the shortest in scaled
	// units, which is the answer only if the columns were scaled alike.
	if relative := scales.relative(); j.rank > 0 && !relative.zero() {
		// QR is accurate for rows of very different sizes if the large ones lead.
		order, places := descending(scales)
		constraints := j.gatherRows(j.scaled(v, relative, nil), order)
		x, growth := j.factorQR(constraints).solveAdjoint(j, y)
		x = j.scaled(x, nil, growth)
		if j.satisfies(constraints.adjoint(), x, y) {
			return j.scaledResult(j.gatherRows(x, places), exponents{-scales.largest()}, columns)
		}
		// The scales span more than the type's digits. A best fit that is not
		// the shortest serves better than a short one that does not fit.
	}
	return j.scaledResult(j.product(v, y), scales.negated(), columns)
}

// satisfies reports whether a·x matches y to half the type's digits.
func (j *job) satisfies(a, x, y *view) bool {
	residual := j.clone(y)
	j.gemm(residual, -1, a, x, 1)
	sizes := j.columnMaxima(y)
	for k, size := range j.columnMaxima(residual) {
		if !(size <= math.Sqrt(a.Type.Epsilon())*sizes[k]) {
			return false
		}
	}
	return true
}

// descending returns the indices that sort e from its largest down, and their inverse.
func descending(e exponents) (order, places []int) {
	places = make([]int, len(e))
	for exponent := e.largest(); len(order) < len(e); exponent -= 2 {
		for i := range e {
			if e[i] == exponent {
				places[i] = len(order)
				order = append(order, i)
			}
		}
	}
	return order, places
}
