package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// cholesky is A = D·L·Lᴴ·D, where D is 2^rows.
type cholesky struct {
	// l has L in its lower triangle. The rest may hold any values.
	l               *view
	rows            exponents
	diagonal        []float64
	cachedCondition cachedCondition
}

// smallCholesky returns nil unless trySmall succeeds, with a factor that needs no scaling.
func (j *job) smallCholesky(a *view) *cholesky {
	results, read := j.trySmall(driver.SmallCholesky, []*view{a}, []*view{a}, func(results []*view) []*view { return []*view{results[0].Diagonal()} })
	if results == nil {
		return nil
	}
	f := &cholesky{l: results[0], rows: exponents{0}, diagonal: read[0].realParts()}
	if least, most, _ := positiveRange(f.diagonal); !safeMagnitude(a.Type, []float64{least * least, most * most}) {
		j.declineSmall()
		return nil
	}
	return f
}

func (j *job) factorCholesky(a *view) *cholesky {
	n := a.Rows
	f := &cholesky{rows: exponents{0}}
	if n == 0 {
		f.l = j.AllocLike(a)
		return f
	}
	if !j.speculative {
		if diagonal := j.readReal(a.Diagonal()); !safeMagnitude(a.Type, diagonal) {
			f.rows = balancing(a.Type, diagonal)
		}
	}
	down := f.rows.negated()
	w, asymmetry := j.copySymmetric(a, down)
	if a.ColStride == 1 {
		a = a.Adjoint() // the same matrix, with contiguous columns
	}
	f.factorLower(j, w)
	read := j.readAll(f.l.Diagonal(), asymmetry)
	f.diagonal = read[0].realParts()
	least, most, good := positiveRange(f.diagonal)
	// The pivots show as well as A's diagonal would whether scaling was needed.
	if j.speculative && j.OK() && !(good == n && safeMagnitude(a.Type, []float64{least * least, most * most})) {
		j.Call.Fail(errNeedsScaling)
	}
	// No element of A's diagonal is under the square of the least pivot. That bound
	// nearly always proves the asymmetry harmless, and so saves another pass over A.
	if good < n || !(read[1].realParts()[0] <= roundingAsymmetry(a)*least*least/4) {
		if j.trianglesDiffer(a) {
			f.factorLower(j, j.symmetrized(j.scaled(a, down, down)))
			f.diagonal = j.readReal(f.l.Diagonal())
			_, _, good = positiveRange(f.diagonal)
		}
	}
	if good < n {
		j.fail(core.ErrNotPositiveDefinite, "the matrix is not positive definite: its leading %d×%d block is not", good+1, good+1)
	}
	return f
}

// factorLower computes L from the lower triangle of w, which it frees or reuses.
func (f *cholesky) factorLower(j *job, w *view) {
	if f.l != nil {
		j.Free(f.l)
	}
	if j.Blocked(w) {
		f.l = w
		j.Potrf(w, w)
		return
	}
	f.l = j.AllocLike(w)
	j.Potrf(f.l, w)
	j.Free(w)
}

// trianglesDiffer reports whether the triangles of a differ by more than rounding,
// relative to its diagonal. It fails if a is not finite, or not nearly symmetric.
func (j *job) trianglesDiffer(a *view) bool {
	read := j.readAll(j.queueMaxima(a), j.queueAsymmetry(a, nil, driver.PerColumn), a.Diagonal())
	maxima, diagonal := read[0].realParts(), read[2].realParts()
	j.requireFinite(maxima, theMatrix)
	j.requireSymmetric(a, read[1].realParts(), largest(maxima))
	if _, _, positive := positiveRange(diagonal); positive < a.Rows || !j.OK() {
		return false
	}
	// A solve depends on small rows as much as on large ones, so a large element
	// must not hide that the triangles disagree on them altogether.
	balanced := j.readReal(j.queueAsymmetry(a, balancing(a.Type, diagonal).negated(), driver.PerColumn))
	j.limitAsymmetry(a, balanced, 0.25, "the scale of their diagonal elements")
	return largest(balanced) > roundingAsymmetry(a)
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

func (f *cholesky) solve(j *job, b *view) *view {
	down := f.rows.negated()
	x, columns := j.scaledRightSide(b, down, 2*down.span())
	j.Potrs(f.l, x)
	x = j.checkOverflow(j.scaledResult(x, down, columns))
	f.cachedCondition.check(j, b.Type, f.solveCondition)
	return x
}

// condition is that of A as it was given, however it is scaled.
func (f *cholesky) condition(j *job, quick bool) float64 { return f.scaledCondition(j, f.rows, quick) }

// solveCondition is the condition number that bounds the error of a solve.
// Scaling changes no rounding in Cholesky's method, so a large one is taken again
// with the diagonal brought near 1.
func (f *cholesky) solveCondition(j *job, quick bool) float64 {
	t, cond := f.l.Type, f.condition(j, quick)
	if cond*t.Epsilon() <= 1 {
		return cond
	}
	rowMaxima := j.columnMaxima(f.l.Lower(false).Adjoint())
	if balanced := f.scaledCondition(j, exponentsOf(t, rowMaxima...).negated(), quick); scalingHelps(t, balanced, cond) {
		return balanced
	}
	return cond
}

// scaledCondition estimates the condition number of 2^e·L·Lᴴ·2^e.
func (f *cholesky) scaledCondition(j *job, e exponents, quick bool) float64 {
	t, n, l := f.l.Type, f.l.Rows, f.l.Lower(false)
	if n == 0 {
		return 1
	}
	// Estimating the norm from the factor spares the factorization a pass over A.
	norm := j.estimateNorm(&operator{t, n, e, e, func(x *view, _ bool) *view {
		return j.Product(l, j.Product(l.Adjoint(), x))
	}}, quick)
	down := e.negated()
	return j.condition(norm, 2*e.largest(), &operator{t, n, down, down, func(x *view, _ bool) *view {
		j.Potrs(f.l, x)
		return x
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
	l := j.result(f.l.Lower(false))
	if !f.rows.zero() {
		j.scaleInto(l, l, f.rows, nil)
	}
	return []*view{l}
}
