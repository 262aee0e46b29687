package linalg

import (
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// leastSquares returns the shortest x that minimizes ‖a·x − b‖, and sets the
// job's rank. Rows and columns of zeros are left out, so they change nothing.
func (j *job) leastSquares(a, b *view) *view {
	if j.rank = 0; a.Rows == 0 || a.Cols == 0 {
		j.finiteMaxima(b, theRightSide)
		return j.result(j.Zeros(a.Type, a.Cols, b.Cols))
	}
	// A tall matrix may have millions of rows, whose sizes matter only if some are 0.
	// So at first only the least is read.
	tall := a.Rows > a.Cols
	perColumn, rowMaxima := j.queueLineMaxima(a, a.Rows)
	firstRead := rowMaxima
	if tall {
		var each driver.Expr
		each.Load(rowMaxima.Operand)
		firstRead = j.reduce(driver.Min, driver.All, &each, rowMaxima)
	}
	read := j.readAll(firstRead, perColumn, j.queueMaxima(b))
	columnMaxima := read[1].realParts()
	j.requireFinite(columnMaxima, theMatrix)
	j.requireFinite(read[2].realParts(), theRightSide)
	columns := nonzeroPositions(columnMaxima)
	if len(columns) == 0 || !j.OK() {
		return j.result(j.Zeros(a.Type, a.Cols, b.Cols))
	}
	unevenRows := false
	if sizes := read[0].realParts(); !tall {
		a, b, unevenRows = j.arrangeRows(a, b, sizes, len(columns))
	} else if sizes[0] == 0 {
		a, b, unevenRows = j.arrangeRows(a, b, j.readReal(rowMaxima), len(columns))
	}
	j.Free(rowMaxima)
	if len(columns) == a.Cols {
		return j.fit(a, b, unevenRows)
	}
	places := slices.Repeat([]int{-1}, a.Cols)
	for k, at := range columns {
		places[at] = k
	}
	x := j.fit(j.gatherRows(a.Adjoint(), columns).Adjoint(), b, unevenRows)
	return j.result(j.gatherRows(x, places))
}

// arrangeRows leaves out the rows of zeros, given the maxima of a's rows and the
// count of its other columns. It reports whether the rest differ much in size.
func (j *job) arrangeRows(a, b *view, maxima []float64, columns int) (_, _ *view, uneven bool) {
	if !j.OK() {
		return a, b, false
	}
	rows := nonzeroPositions(maxima)
	least, most := nonzeroRange(maxima)
	uneven = most >= least*(1<<unevenSpan)
	// A wide system is solved one equation after another, and those with large
	// elements are hurt most by the errors of others.
	reorder := uneven && len(rows) <= columns
	if reorder {
		sortDescending(rows, maxima)
	}
	if reorder || len(rows) < a.Rows {
		a, b = j.gatherRows(a, rows), j.gatherRows(b, rows)
	}
	return a, b, uneven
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
	clearlyFullRank := func(f *qr) bool { return rule.plainlyFull(f.condition(j, true)) }
	j.rank = min(m, n)

	// Independent rows can all be satisfied, so scaling them changes no solution.
	// But a caller's tolerance is meant for the rows as they are.
	scaleRows := m <= n && unevenRows && j.options.Tolerance == nil
	if m < n || scaleRows {
		f := j.factorQR(a.Adjoint())
		if clearlyFullRank(f) {
			x, columns := f.solveAdjoint(j, a.Adjoint(), b)
			return j.scaledResult(x, nil, columns)
		}
		j.Free(f.views()...)
		if scaleRows {
			rows := f.columns.negated()
			scales := j.exponentsAfterScaling(a, rows, theMatrix)
			if s := j.svd(j.scaled(a, rows, scales.negated()), true); s.rank(rule.worstNoise) == m {
				c, columns := j.scaledRightSide(b, rows, scales.span())
				return (&rankDeficient{a, b, c, s, scales, columns, true}).minimumNorm(j)
			}
		}
	}
	if m < n {
		w, scales := j.normalizeColumns(a, theMatrix)
		c, columns := j.scaledRightSide(b, nil, scales.span())
		s := j.svd(w, true)
		j.rank = rule.rank(s)
		return (&rankDeficient{a, b, c, s, scales, columns, scales.span() >= unevenSpan}).minimumNorm(j)
	}

	f := j.factorThin(a, true)
	c, columns := f.project(j, b)
	if !clearlyFullRank(f) {
		s := j.svd(j.Clone(f.r), true)
		if j.rank = rule.rank(s); j.rank < n || zeroAt(f.diagonal) >= 0 {
			return (&rankDeficient{a, b, c, s, f.columns, columns, f.columns.span() >= unevenSpan}).minimumNorm(j)
		}
	}
	return f.solveProjected(j, c, columns)
}

// rankRule tells a matrix of lower rank from one that is only ill-conditioned.
type rankRule struct {
	// Singular values up to noise times the largest are rounding errors.
	noise float64
	// Rounding errors can add up to worstNoise times the largest, as where all elements
	// are equal. But true values that small also occur, in fits of which QR gets digits.
	// True values fall off gradually, so those between the two bounds count as errors
	// only if the first of them is less than gap times the value before it.
	worstNoise, gap float64
}

func (j *job) newRankRule(a *view) rankRule {
	long, epsilon := float64(max(a.Rows, a.Cols, 4)), a.Type.Epsilon()
	return rankRule{
		noise:      j.tolerance(max(4, math.Sqrt(long)) * epsilon),
		worstNoise: j.tolerance(min(long, 16*math.Sqrt(long)) * epsilon),
		gap:        math.Sqrt(epsilon),
	}
}

// plainlyFull reports whether a matrix with that estimated condition number has full rank beyond doubt.
func (r rankRule) plainlyFull(cond float64) bool { return cond*max(10*r.noise, 2*r.worstNoise) < 1 }

func (r rankRule) rank(s *svd) int {
	sure, most := s.rank(r.worstNoise), s.rank(r.noise)
	if sure > 0 && sure < most && s.values[sure] < r.gap*s.values[sure-1] {
		return sure
	}
	return most
}
