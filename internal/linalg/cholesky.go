package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// cholesky is A = D·L·Lᴴ·D, where D is 2^rows.
type cholesky struct {
	// l holds anything above its diagonal.
	l            *view
	rows         exponents
	diagonal     []float64
	conditioning conditioning
}

func (j *job) factorCholesky(a *view) *cholesky {
	n := a.Rows
	f := &cholesky{l: j.like(a), rows: exponents{0}}
	if n == 0 {
		return f
	}
	if !j.hasty {
		if diagonal := j.readReal(a.diagonal()); !moderate(a.Type, diagonal) {
			f.rows = balancing(a.Type, diagonal)
		}
	}
	down := f.rows.negated()
	asymmetry := j.reduce(driver.Max, driver.All, j.asymmetry(a, down), a)
	if a.ColStride == 1 {
		a = a.adjoint() // the same matrix, with contiguous columns
	}
	w := j.scaled(a, down, down)
	panel := driver.MaxCholeskyPanel
	if j.onCPU() {
		panel = 32 // there, a product costs no launch
	}
	j.inHalves(0, n, panel, func(lo, hi int) {
		j.run(&driver.CholeskyPanel{L: f.l.block(lo, lo, n-lo, hi-lo).Operand, A: w.block(lo, lo, n-lo, hi-lo).Operand})
	}, func(lo, mid, hi int) {
		left := f.l.block(mid, lo, n-mid, mid-lo)
		j.gemm(w.block(mid, mid, n-mid, hi-mid).lower(false), -1, left, left.rows(0, hi-mid).adjoint(), 1)
	})
	read := j.readAll(f.l.diagonal(), asymmetry)
	f.diagonal = read[0].realParts()
	least, most, good := positiveRange(f.diagonal)
	// The pivots show as well as A's diagonal would whether scaling was needed.
	if j.hasty && j.err == nil && !(good == n && moderate(a.Type, []float64{least * least, most * most})) {
		j.err = errHasty
	}
	// Asymmetry is judged beside the diagonal. No element of that is under the
	// least pivot, which nearly always settles the matter without another pass.
	if good < n || !(read[1].realParts()[0] <= symmetryTolerance(a)*least*least/4) {
		balanced := j.asymmetry(a, balancing(a.Type, j.readReal(a.diagonal())).negated())
		j.requireSymmetric(a, j.read(j.reduce(driver.Max, driver.PerColumn, balanced, a)))
	}
	if good < n {
		j.finiteMaxima(a, theMatrix)
		j.fail(core.ErrNotPositiveDefinite, "the matrix is not positive definite: its leading %d×%d block is not", good+1, good+1)
	}
	return f
}

// positiveRange counts the leading values that are positive and finite, and bounds them.
func positiveRange(values []float64) (least, most float64, count int) {
	least = math.Inf(1)
	for ; count < len(values) && values[count] > 0 && values[count] <= math.MaxFloat64; count++ {
		// In wasm, min and max are slow calls.
		if x := values[count]; x < least {
			least = x
		}
		if x := values[count]; x > most {
			most = x
		}
	}
	return least, most, count
}

// balancing returns the exponents that, taken from both sides, bring a diagonal
// near 1, and with it the whole of a positive definite matrix.
func balancing(t driver.DType, diagonal []float64) exponents {
	for i, x := range diagonal {
		diagonal[i] = math.Sqrt(math.Abs(x))
	}
	return exponentsOf(t, diagonal...)
}

func (f *cholesky) views() []*view { return []*view{f.l} }

// substitute replaces x by (L·Lᴴ)⁻¹·x.
func (f *cholesky) substitute(j *job, x *view) *view {
	l := f.l.lower(false)
	j.substitute(l, x)
	j.substitute(l.adjoint(), x)
	return x
}

func (f *cholesky) solve(j *job, b *view) *view {
	down := f.rows.negated()
	columns := j.roughExponents(b, theRightSide)
	x := f.substitute(j, j.scaled(b, down.relative(), columns.negated()))
	x = j.scaledResult(x, down, columns.from(-down.largest()).negated())
	f.conditioning.check(j, b.Type, f.condition)
	return x
}

func (f *cholesky) condition(j *job, quick bool) float64 {
	t, n, l := f.l.Type, f.l.Rows, f.l.lower(false)
	if n == 0 {
		return 1
	}
	// Estimating the norm from the factor spares the factorization a pass over A.
	norm := j.estimateNorm(&operator{t, n, f.rows, f.rows, func(x *view, _ bool) *view {
		return j.product(l, j.product(l.adjoint(), x))
	}}, quick)
	down := f.rows.negated()
	return j.condition(norm, 2*f.rows.largest(), &operator{t, n, down, down, func(x *view, _ bool) *view {
		return f.substitute(j, x)
	}}, quick)
}

func (f *cholesky) determinant() Determinant {
	d := Determinant{mantissa: 1}
	for i, x := range f.diagonal {
		exponent := f.rows[i%len(f.rows)]
		d.multiply(complex(x, 0), exponent)
		d.multiply(complex(x, 0), exponent)
	}
	return d
}

// factors returns L.
func (f *cholesky) factors(j *job) []*view {
	l := j.result(f.l.lower(false))
	if !f.rows.zero() {
		j.scaleInto(l, l, f.rows, nil)
	}
	return []*view{l}
}
