package linalg

import (
	"math"
	"math/cmplx"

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
}

func (j *job) factorLU(a *view) *lu {
	columns := j.roughExponents(a, theMatrix)
	w := j.scaled(a, nil, columns.negated())
	sums := j.columnSums(w)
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

	read := j.readAll(swaps, w.diagonal(), sums)
	f := &lu{packed: w, columns: columns, order: make([]int, w.Rows), pivots: read[1].values()}
	top := columns.largest()
	for k, sum := range read[2].realParts() {
		f.norm = max(f.norm, math.Ldexp(sum, columns[k]-top))
	}
	for i := range f.order {
		f.order[i] = i
	}
	for i, row := range read[0].realParts() {
		if p := int(row); p != i {
			f.order[i], f.order[p] = f.order[p], f.order[i]
			f.oddSwaps = !f.oddSwaps
		}
	}
	for _, pivot := range f.pivots {
		if !finite(cmplx.Abs(pivot)) {
			j.fail(core.ErrNotFinite, "elimination overflows %v", a.Type)
		}
	}
	return f
}

func (f *lu) views() []*view { return []*view{f.packed} }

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

func (f *lu) solve(j *job, b *view) *view {
	x := f.solveUnchecked(j, b)
	f.conditioning.check(j, b.Type, f.condition)
	return x
}

func (f *lu) solveUnchecked(j *job, b *view) *view {
	columns := j.roughExponents(b, theRightSide)
	x := j.scaled(b, nil, columns.negated())
	if at := zeroAt(f.pivots); at >= 0 {
		j.fail(core.ErrSingular, "the matrix is singular: column %d has no pivot", at)
	}
	permuted := j.gatherRows(x, f.order)
	j.free(x)
	f.substitute(j, permuted, false)
	return j.scaledResult(permuted, f.columns.negated(), columns)
}

func (f *lu) condition(j *job, quick bool) float64 {
	if zeroAt(f.pivots) >= 0 {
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
	return []*view{j.result(j.indices(f.order)), l, u}
}
