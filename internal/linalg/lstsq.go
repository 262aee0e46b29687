package linalg

import (
	"math"
	"slices"
)

// leastSquares returns the shortest x that minimizes ‖a·x − b‖, and sets the
// job's rank. Rows and columns of zeros are left out, so they change nothing.
func (j *job) leastSquares(a, b *view) *view {
	var rowMaxima, columnMaxima []float64
	if a.Rows > 0 && a.Cols > 0 {
		read := j.readAll(j.queueMaxima(a.adjoint()), j.queueMaxima(a), j.queueMaxima(b))
		rowMaxima, columnMaxima = read[0].realParts(), read[1].realParts()
		j.requireFinite(columnMaxima, theMatrix)
		j.requireFinite(read[2].realParts(), theRightSide)
	} else {
		j.finiteMaxima(b, theRightSide)
	}
	rows, columns := nonzeroPositions(rowMaxima), nonzeroPositions(columnMaxima)
	if j.rank = 0; len(rows) == 0 || j.err != nil {
		return j.result(j.zeros(a.Type, a.Cols, b.Cols))
	}
	least, most := nonzeroRange(rowMaxima)
	unevenRows := most >= least*(1<<unevenSpan)
	// A wide system is solved one equation after another, and those with large
	// elements can least bear the errors of others.
	reorder := unevenRows && len(rows) <= len(columns)
	if reorder {
		sortDescending(rows, rowMaxima)
	}
	if reorder || len(rows) < a.Rows {
		a, b = j.gatherRows(a, rows), j.gatherRows(b, rows)
	}
	if len(columns) == a.Cols {
		return j.fit(a, b, unevenRows)
	}
	places := slices.Repeat([]int{-1}, a.Cols)
	for k, at := range columns {
		places[at] = k
	}
	x := j.fit(j.gatherRows(a.adjoint(), columns).adjoint(), b, unevenRows)
	return j.result(j.gatherRows(x, places))
}

func nonzeroPositions(values []float64) []int {
	positions := make([]int, 0, len(values))
	for i, x := range values {
		if x != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// sortDescending puts the positions of the largest values first.
func sortDescending(positions []int, values []float64) {
	// Insertion costs less than the factorization, and little code in wasm.
	for i := range positions {
		for k := i; k > 0 && values[positions[k-1]] < values[positions[k]]; k-- {
			positions[k-1], positions[k] = positions[k], positions[k-1]
		}
	}
}

// fit is leastSquares for a matrix with no row or column of zeros. It uses QR
// where a plainly has full rank, and otherwise the SVD, which sees the columns
// scaled alike so that a small one is not taken for lost.
func (j *job) fit(a, b *view, unevenRows bool) *view {
	m, n := a.Rows, a.Cols
	rule := j.newRankRule(a)
	plainlyFull := func(f *qr) bool { return f.condition(j, true)*max(10*rule.noise, 2*rule.doubt) < 1 }
	j.rank = min(m, n)

	// Independent rows can all be satisfied, so scaling them changes no solution.
	// But a caller's tolerance is meant for the rows as they are.
	scaleRows := m <= n && unevenRows && j.options.Tolerance == nil
	if m < n || scaleRows {
		f := j.factorQR(a.adjoint())
		if plainlyFull(f) {
			x, columns := f.solveAdjoint(j, a.adjoint(), b)
			return j.scaledResult(x, nil, columns)
		}
		j.free(f.views()...)
		if scaleRows {
			rows := f.columns.negated()
			scales := j.exponentsAfterScaling(a, rows, theMatrix)
			if s := j.svd(j.scaled(a, rows, scales.negated()), true); s.rank(rule.doubt) == m {
				c, columns := j.scaledRightSide(b, rows, scales.span())
				return (&deficient{a, b, c, s, scales, columns, true}).shortest(j)
			}
		}
	}
	if m < n {
		w, scales := j.normalizeColumns(a, theMatrix)
		c, columns := j.scaledRightSide(b, nil, scales.span())
		s := j.svd(w, true)
		j.rank = rule.rank(s)
		return (&deficient{a, b, c, s, scales, columns, scales.span() >= unevenSpan}).shortest(j)
	}

	f := j.factorQR(a)
	c, columns := f.project(j, b)
	if !plainlyFull(f) {
		s := j.svd(j.clone(f.r), true)
		if j.rank = rule.rank(s); j.rank < n || zeroAt(f.diagonal) >= 0 {
			return (&deficient{a, b, c, s, f.columns, columns, f.columns.span() >= unevenSpan}).shortest(j)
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
