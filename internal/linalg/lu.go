package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// lu is P·A = L·U·2^columns.
type lu struct {
	// packed has U, and under the diagonal L.
	packed  *view
	columns exponents
	// norm is A's 1-norm, without the largest of those exponents.
	norm float64
	// order gives, for each row of L·U, the row of A.
	order        []int
	oddSwaps     bool
	pivots       []complex128
	conditioning conditioning
	// rowSpan and columnSpan are the spans of the exponents of the 1-norms of a
	// square A's rows and columns.
	rowSpan, columnSpan int
	// grown reports that U is so much larger than A that rounding it loses digits
	// of A, and overflowed that it is not even finite.
	grown, overflowed bool
	// better, if not nil, replaces these factors for all but showing them.
	better *equilibrated
}

// maxGrowth is how many times an element of U may exceed the 1-norm of its column
// of A. For a random matrix the ratio is about 1.
const maxGrowth = 8

func (j *job) factorLU(a *view) *lu {
	columns := j.roughExponents(a, theMatrix)
	f := j.eliminate(j.scaled(a, nil, columns.negated()), columns)
	if a.Rows == a.Cols && a.Rows > 1 && j.err == nil {
		j.refactorIfUnsafe(f, a)
	}
	return f
}

// eliminate factors w·2^columns, and overwrites w with L and U.
func (j *job) eliminate(w *view, columns exponents) *lu {
	columnSums, rowSums := j.columnSums(w), j.columnSums(w.rows(0, min(w.Rows, w.Cols)).adjoint())
	steps := min(w.Rows, w.Cols)
	swaps := j.alloc(driver.Int32, steps, 1)
	update := func(lo, mid, hi int) {
		top := w.block(lo, mid, mid-lo, hi-mid)
		j.substitute(w.block(lo, lo, mid-lo, mid-lo).lower(true), top)
		j.gemm(w.block(mid, mid, w.Rows-mid, hi-mid), -1, w.block(mid, lo, w.Rows-mid, mid-lo), top, 1)
	}
	j.inHalves(0, steps, driver.MaxLUPanel, func(lo, hi int) {
		j.run(&driver.LUPanel{A: w.Operand, Start: lo, Pivots: swaps.rows(lo, hi-lo).Operand})
	}, update)
	if w.Cols > steps {
		update(0, steps, w.Cols)
	}
	maxima := columnSums
	if steps > 0 {
		maxima = j.queueUpperMaxima(w.rows(0, steps))
	}

	read := j.readAll(swaps, w.diagonal(), columnSums, rowSums, maxima)
	f := &lu{packed: w, columns: columns, order: make([]int, w.Rows), pivots: read[1].values()}
	f.measure(read[2].realParts(), read[3].realParts(), read[4].realParts())
	for i := range f.order {
		f.order[i] = i
	}
	for i, row := range read[0].realParts() {
		if p := int(row); p != i {
			f.order[i], f.order[p] = f.order[p], f.order[i]
			f.oddSwaps = !f.oddSwaps
		}
	}
	return f
}

// pivotOrder returns the rows of w in the order that partial pivoting takes them.
func (j *job) pivotOrder(w *view) []int {
	f := j.eliminate(j.clone(w), make(exponents, w.Cols))
	j.free(f.packed)
	return f.order
}

// measure takes the 1-norms of the scaled matrix, and the maxima of U's columns.
func (f *lu) measure(columnSums, rowSums, maxima []float64) {
	top := f.columns.largest()
	for k, sum := range columnSums {
		f.norm = max(f.norm, math.Ldexp(sum, f.columns[k]-top))
		f.grown = f.grown || !(maxima[k] <= maxGrowth*sum)
		f.overflowed = f.overflowed || !finite(maxima[k])
	}
	// Scaling the columns may have hidden as much of the rows' span as of their own.
	hidden := f.columns.span()
	f.rowSpan, f.columnSpan = spanOf(rowSums)+hidden, spanOf(columnSums)+hidden
}

func (f *lu) views() []*view {
	if f.better != nil {
		return append(f.better.factors.views(), f.packed)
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

// substitute replaces x by (L·U)⁻¹·x, or by (L·U)⁻ᴴ·x.
func (f *lu) substitute(j *job, x *view, adjoint bool) {
	first, second := f.packed.lower(true), f.packed.upper(false)
	if adjoint {
		first, second = second.adjoint(), first.adjoint()
	}
	j.substitute(first, x)
	j.substitute(second, x)
}

// applyInverse leaves out the exponents of the columns.
func (f *lu) applyInverse(j *job, x *view, adjoint bool) *view {
	if adjoint {
		f.substitute(j, x, true)
		return j.gatherRows(x, inverseOrder(f.order))
	}
	permuted := j.gatherRows(x, f.order)
	j.free(x)
	f.substitute(j, permuted, false)
	return permuted
}

func (f *lu) solve(j *job, b *view) *view {
	x := j.checked(f.solveUnchecked(j, b))
	f.conditioning.check(j, b.Type, f.condition)
	return x
}

func (f *lu) singular() bool { return f.determinant().mantissa == 0 }

func (f *lu) solveUnchecked(j *job, b *view) *view {
	if f.better != nil && !f.singular() {
		return f.better.solve(j, b)
	}
	x, columns := j.scaledRightSide(b, nil, 0)
	if at := zeroAt(f.pivots); at >= 0 {
		j.fail(core.ErrSingular, "the matrix is singular: column %d has no pivot", at)
	} else if f.better != nil {
		j.fail(core.ErrSingular, "the matrix is singular")
	}
	return j.scaledResult(f.applyInverse(j, x, false), f.columns.negated(), columns)
}

// condition is that of A as it was given, however it is scaled.
func (f *lu) condition(j *job, quick bool) float64 {
	if e := f.better; e != nil && !f.singular() {
		return j.condition(f.norm, f.columns.largest(), e.inverse(j, f.packed.Type, e.columns.negated(), e.rows.negated()), quick)
	}
	if f.better != nil || zeroAt(f.pivots) >= 0 {
		return math.Inf(1)
	}
	// P changes no 1-norm.
	inverse := &operator{t: f.packed.Type, n: f.packed.Rows, left: f.columns.negated(), apply: func(x *view, adjoint bool) *view {
		f.substitute(j, x, adjoint)
		return x
	}}
	return j.condition(f.norm, f.columns.largest(), inverse, quick)
}

func (f *lu) determinant() Determinant {
	if f.better != nil {
		return f.better.determinant()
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
	l := j.result(w.columns(0, steps).lower(true))
	u := j.scaledResult(j.clone(w.rows(0, steps).upper(false)), nil, f.columns)
	return []*view{j.result(j.indices(f.order)), l, j.checked(u)}
}
