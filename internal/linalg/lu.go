package linalg

import (
	"math"
	"sync/atomic"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
)

// lu is P·A = L·U·2^columns.
type lu struct {
	// packed has U, and under the diagonal L.
	packed  *view
	columns exponents
	// norm is A's 1-norm, without the largest of those exponents.
	norm float64
	// order gives, for each row of L·U, the row of A.
	order           []int
	oddSwaps        bool
	pivots          []complex128
	cachedCondition cachedCondition
	// knownSolvable reports that a solve needs no warning, whatever the exact condition.
	knownSolvable atomic.Bool
	// rowSpan is the binary logarithm of the largest 1-norm of a row of a square A over
	// the least, and columnSpan is the same for the columns.
	rowSpan, columnSpan int
	// largeGrowth reports that U is so much larger than A that rounding it loses
	// digits of A. overflowed reports that U is not even finite.
	largeGrowth, overflowed bool
	// refactored, if not nil, is used in place of these factors, except by Factors.
	refactored *equilibrated
}

func (j *job) factorLU(a *view) *lu {
	f := j.eliminateUnscaled(a)
	if f == nil {
		columns := j.exponentsIfNeeded(a, theMatrix)
		f = j.eliminate(j.scaled(a, nil, columns.negated()), columns)
	}
	if a.Rows == a.Cols && a.Rows > 1 && j.OK() {
		j.refactorIfUnsafe(f, a)
	}
	return f
}

// eliminate factors w·2^columns, and overwrites w with L and U.
func (j *job) eliminate(w *view, columns exponents) *lu {
	requireHostMemory(w.Rows)
	return j.eliminateMeasured(w, columns, j.columnSums(w), j.columnSums(w.SubRows(0, min(w.Rows, w.Cols)).Adjoint()))
}

// eliminateMeasured is eliminate, given the 1-norms of w's columns and leading rows.
func (j *job) eliminateMeasured(w *view, columns exponents, columnSums, rowSums *view) *lu {
	steps := min(w.Rows, w.Cols)
	swaps := j.Alloc(driver.Int32, steps, 1)
	j.Getrf(w, swaps)
	maxima := columnSums
	if steps > 0 {
		maxima = j.queueUpperMaxima(w.SubRows(0, steps))
	}

	read := j.readAll(swaps, w.Diagonal(), columnSums, rowSums, maxima)
	f := &lu{packed: w, columns: columns, pivots: read[1].values()}
	f.measure(read[2].realParts(), read[3].realParts(), read[4].realParts())
	f.order, f.oddSwaps = lapack.RowOrder(w.Rows, read[0].realParts())
	return f
}

// pivotOrder returns the rows of w in the order that partial pivoting takes them.
func (j *job) pivotOrder(w *view) []int {
	f := j.eliminate(j.Clone(w), make(exponents, w.Cols))
	j.Free(f.packed)
	return f.order
}

// measure takes the 1-norms of the scaled matrix, and the maxima of U's columns.
func (f *lu) measure(columnSums, rowSums, maxima []float64) {
	top := f.columns.largest()
	for k, sum := range columnSums {
		f.norm = max(f.norm, math.Ldexp(sum, f.columns[k]-top))
		f.largeGrowth = f.largeGrowth || !(maxima[k] <= maxGrowth*sum)
		f.overflowed = f.overflowed || !finite(maxima[k])
	}
	// Scaling the columns may have hidden as much of the rows' span as of their own.
	hidden := f.columns.span()
	f.rowSpan, f.columnSpan = spanOf(rowSums)+hidden, spanOf(columnSums)+hidden
}

func (f *lu) views() []*view {
	if f.refactored != nil {
		return append(f.refactored.factors.views(), f.packed)
	}
	return []*view{f.packed}
}

// zeroAt returns the position of the first 0, or −1.
func zeroAt(pivots []complex128) int {
	for i, pivot := range pivots {
		if pivot == 0 {
			return i
		}
	}
	return -1
}

// applyInverse leaves out the exponents of the columns.
func (f *lu) applyInverse(j *job, x *view, adjoint bool) *view {
	if adjoint {
		j.Getrs(f.packed, x, true)
		return j.gatherRows(x, inverseOrder(f.order))
	}
	permuted := j.gatherRows(x, f.order)
	j.Free(x)
	j.Getrs(f.packed, permuted, false)
	return permuted
}

func (f *lu) solve(j *job, b *view) *view {
	x := j.checkOverflow(f.solveUnchecked(j, b))
	// On the CPU each vector of the estimate costs as much as the solve. A GPU takes all at once.
	if j.Blocked(f.packed) && f.isPlain() && !f.cachedCondition.known() && !f.knownSolvable.Load() && !f.hasSmallPivot() {
		f.knownSolvable.Store(j.plainlyWellConditioned(f.norm, f.inverse(j)))
	}
	if !f.knownSolvable.Load() {
		f.cachedCondition.check(j, b.Type, f.condition)
	}
	return x
}

// isPlain reports that A was factored once, and as it was given.
func (f *lu) isPlain() bool { return f.refactored == nil && f.columns.zero() }

// hasSmallPivot reports a sign of ill-conditioning that a single vector may miss.
func (f *lu) hasSmallPivot() bool {
	small := f.norm * math.Sqrt(f.packed.Type.Epsilon())
	for _, pivot := range f.pivots {
		if modulus(pivot) < small {
			return true
		}
	}
	return false
}

func (f *lu) singular() bool { return f.determinant().mantissa == 0 }

func (f *lu) solveUnchecked(j *job, b *view) *view {
	if f.refactored != nil && !f.singular() {
		return f.refactored.solve(j, b)
	}
	x, columns := j.scaledRightSide(b, nil, 0)
	f.requireRegular(j)
	return j.scaledResult(f.applyInverse(j, x, false), f.columns.negated(), columns)
}

func (f *lu) requireRegular(j *job) {
	if f.refactored != nil && !f.singular() {
		return
	}
	if at := zeroAt(f.pivots); at >= 0 {
		j.fail(core.ErrSingular, "the matrix is singular: column %d has no pivot", at)
	} else if f.refactored != nil {
		j.fail(core.ErrSingular, "the matrix is singular")
	}
}

// condition is that of A as it was given, however it is scaled.
func (f *lu) condition(j *job, quick bool) float64 {
	if e := f.refactored; e != nil && !f.singular() {
		return j.condition(f.norm, f.columns.largest(), e.inverse(j, f.packed.Type, e.columns.negated(), e.rows.negated()), quick)
	}
	if f.refactored != nil || zeroAt(f.pivots) >= 0 {
		return math.Inf(1)
	}
	return j.condition(f.norm, f.columns.largest(), f.inverse(j), quick)
}

// inverse returns A⁻¹ without P, which changes no 1-norm.
func (f *lu) inverse(j *job) *operator {
	return &operator{t: f.packed.Type, n: f.packed.Rows, left: f.columns.negated(), apply: func(x *view, adjoint bool) *view {
		j.Getrs(f.packed, x, adjoint)
		return x
	}}
}

func (f *lu) determinant() Determinant {
	if f.refactored != nil {
		return f.refactored.determinant()
	}
	d := Determinant{mantissa: 1}
	if f.oddSwaps {
		d.mantissa = -1
	}
	for k, pivot := range f.pivots {
		d.multiply(pivot, f.columns[k])
	}
	return d
}

// factors returns the order of the rows, L and U.
func (f *lu) factors(j *job) []*view {
	w, steps := f.packed, len(f.pivots)
	l := j.result(w.SubCols(0, steps).Lower(true))
	u := j.scaledResult(j.Clone(w.SubRows(0, steps).Upper(false)), nil, f.columns)
	return []*view{j.result(j.indices(f.order)), l, j.checkOverflow(u)}
}
