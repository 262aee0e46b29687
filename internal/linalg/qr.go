package linalg

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/core"
)

// qr is A = Q·R·2^columns.
type qr struct {
	q            *reflectors
	r            *view
	columns      exponents
	diagonal     []complex128
	conditioning conditioning
}

func (j *job) factorQR(a *view) *qr {
	w, columns := j.normalizeColumns(a, theMatrix)
	f := &qr{columns: columns}
	f.q, f.r = j.triangularize(w)
	j.free(w)
	f.diagonal = j.read(f.r.diagonal())
	return f
}

func (f *qr) views() []*view { return []*view{f.q.v, f.q.t, f.r} }

// project returns Qᴴ·b for the thin Q, with the exponents of its columns.
func (f *qr) project(j *job, b *view) (*view, exponents) {
	c, columns := j.normalizeColumns(b, theRightSide)
	f.q.apply(j, c, true)
	return c.rows(0, f.r.Rows), columns
}

// solveProjected finishes a least-squares solve that project began.
func (f *qr) solveProjected(j *job, c *view, columns exponents) *view {
	j.substitute(f.r.upper(false), c)
	return j.scaledResult(c, f.columns.negated(), columns)
}

func (f *qr) solve(j *job, b *view) *view {
	c, columns := f.project(j, b)
	if at := zeroAt(f.diagonal); at >= 0 {
		j.fail(core.ErrSingular, "the matrix is singular: column %d depends on those before it", at)
	}
	x := f.solveProjected(j, c, columns)
	f.conditioning.check(j, b.Type, f.condition)
	return x
}

// solveAdjoint returns the shortest x with Aᴴ·x = b, for A of full column rank,
// as a matrix and the exponents of its columns.
func (f *qr) solveAdjoint(j *job, b *view) (*view, exponents) {
	y := j.scaled(b, f.columns.negated(), nil)
	columns := exponentsOf(b.Type, j.columnMaxima(y)...)
	y = j.scaled(y, nil, columns.negated())
	j.substitute(f.r.upper(false).adjoint(), y)
	x := j.padded(y, f.q.v.Rows)
	f.q.apply(j, x, false)
	return x, columns
}

// condition is that of the square R, whose columns are scaled alike: the scale
// of a column does not harm a solve by QR.
func (f *qr) condition(j *job, quick bool) float64 {
	if zeroAt(f.diagonal) >= 0 {
		return math.Inf(1)
	}
	inverse := &operator{t: f.r.Type, n: f.r.Rows, apply: func(x *view, adjoint bool) *view {
		r := f.r.upper(false)
		if adjoint {
			r = r.adjoint()
		}
		j.substitute(r, x)
		return x
	}}
	return j.condition(largest(j.readReal(j.columnSums(f.r))), 0, inverse, quick)
}

// factors returns the thin Q and R, made unique by a diagonal that is not negative.
func (f *qr) factors(j *job) []*view {
	t, steps := f.r.Type, f.r.Rows
	phases, conjugates, sizes := make([]complex128, steps), make([]complex128, steps), make([]complex128, steps)
	for i, z := range f.diagonal {
		phases[i], conjugates[i], sizes[i] = phase(z), cmplx.Conj(phase(z)), complex(cmplx.Abs(z), 0)
	}
	q := j.zeros(t, f.q.v.Rows, steps)
	j.assign(q.diagonal(), j.upload(t, steps, 1, phases))
	f.q.apply(j, q, false)
	r := j.clone(f.r)
	j.weighRows(r, conjugates)
	j.assign(r.diagonal(), j.upload(t, steps, 1, sizes))
	// Copying the triangle turns the −0 under it back to 0.
	return []*view{j.result(q), j.scaledResult(j.clone(r.upper(false)), nil, f.columns)}
}
