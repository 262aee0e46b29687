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
	// Bringing the diagonal near 1 does the same for all of a positive definite matrix.
	roots := j.readReal(a.diagonal())
	for i, x := range roots {
		roots[i] = math.Sqrt(math.Abs(x))
	}
	f := &cholesky{l: j.like(a), rows: exponentsOf(a.Type, roots...)}
	down := f.rows.negated()
	asymmetry := j.asymmetry(a, down)
	if a.ColStride == 1 {
		a = a.adjoint() // the same matrix, with contiguous columns
	}
	w := j.scaled(a, down, down)
	j.inHalves(0, n, driver.MaxCholeskyPanel, func(lo, hi int) {
		j.run(&driver.CholeskyPanel{L: f.l.block(lo, lo, n-lo, hi-lo).Operand, A: w.block(lo, lo, n-lo, hi-lo).Operand})
	}, func(lo, mid, hi int) {
		left := f.l.block(mid, lo, n-mid, mid-lo)
		j.gemm(w.block(mid, mid, n-mid, hi-mid).lower(false), -1, left, left.rows(0, hi-mid).adjoint(), 1)
	})
	j.requireSymmetric(a, asymmetry)
	f.diagonal = j.readReal(f.l.diagonal())
	for i, x := range f.diagonal {
		if !(x > 0 && finite(x)) {
			j.finiteMaxima(a, theMatrix)
			j.fail(core.ErrNotPositiveDefinite, "the matrix is not positive definite: its leading %d×%d block is not", i+1, i+1)
			break
		}
	}
	return f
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
	columns := exponentsOf(b.Type, j.finiteMaxima(b, theRightSide)...)
	x := f.substitute(j, j.scaled(b, down, columns.negated()))
	x = j.scaledResult(x, down, columns)
	f.conditioning.check(j, b.Type, f.condition)
	return x
}

func (f *cholesky) condition(j *job, limit float64) float64 {
	t, n, l := f.l.Type, f.l.Rows, f.l.lower(false)
	if n == 0 {
		return 1
	}
	// Estimating the norm from the factor spares the factorization a pass over A.
	norm := j.estimateNorm(&operator{t, n, f.rows, f.rows, func(x *view, _ bool) *view {
		return j.product(l, j.product(l.adjoint(), x))
	}}, 0)
	down := f.rows.negated()
	return j.condition(norm, 2*f.rows.largest(), &operator{t, n, down, down, func(x *view, _ bool) *view {
		return f.substitute(j, x)
	}}, limit)
}

func (f *cholesky) determinant() Determinant {
	d := Determinant{mantissa: 1}
	for i, x := range f.diagonal {
		d.multiply(complex(x, 0), f.rows[i])
		d.multiply(complex(x, 0), f.rows[i])
	}
	return d
}

// factors returns L.
func (f *cholesky) factors(j *job) []*view {
	return []*view{j.scaledResult(j.clone(f.l.lower(false)), f.rows, nil)}
}
