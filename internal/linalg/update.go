package linalg

import (
	"context"
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// The factor of L·Lᴴ ± x·xᴴ comes from rotating x into the columns of L, one after another. That
// would take a launch for each. But p = L⁻¹·x gives all the rotations beforehand, and what they
// leave of x is a cumulative sum (Gill, Golub, Murray and Saunders, 1974). With rₖ² = 1 ± Σᵢ≤ₖ |pᵢ|²,
//
//	an update makes column k    rₖ₋₁/rₖ·Lₖ + p̄ₖ/(rₖ₋₁·rₖ)·(x − Σᵢ<ₖ pᵢ·Lᵢ),
//	and a downdate makes it     rₖ/rₖ₋₁·Lₖ − p̄ₖ/(rₖ₋₁·rₖ)·Σᵢ>ₖ pᵢ·Lᵢ.
//
// The two sums are equal, but each runs in the direction of its rotations, and only so is it as stable as they are.

// Update returns the Cholesky factorization of a + x·xᴴ, or with downdate set of a − x·xᴴ.
func (f *Factorization) Update(ctx context.Context, x *core.Matrix, downdate bool, options Options) (*Factorization, error) {
	name := "Update"
	if downdate {
		name = "Downdate"
	}
	if f.Handles() == nil {
		return nil, begin(ctx, name, nil, options).Call.End()
	}
	j, a, held := f.beginEach(ctx, name, options)
	if f.name != "Cholesky" {
		j.fail(core.ErrArgument, "only a Cholesky factorization can be updated")
	}
	column := j.input(x)
	if j.Call.SameType(a.Type, column.Type); column.Rows != a.Rows || column.Cols != 1 {
		j.fail(core.ErrShape, "the matrix is %d×%d, so x must be %d×1, but it is %d×%d", a.Rows, a.Cols, a.Rows, column.Rows, column.Cols)
	}
	updated := &Factorization{name: f.name, t: f.t, rows: f.rows, cols: f.cols, factorCount: 1}
	var err error
	if !j.batched {
		updated.handles, err = j.finish(solveWork(a, 1), func() []*view {
			updated.method = f.general(j).(*cholesky).updated(j, column, downdate)
			return updated.method.views()
		})
	} else {
		updated.handles, err = j.finishEach(solveWork(a, 1), func() (results []*view, _ verdicts) {
			l := held[0]
			if !f.isBatch() {
				j.withMembers(1, func() { l = f.general(j).factors(j)[0] })
			}
			results, updated.verdicts = j.solveMembers(&batchProblem{
				inputs: []*view{l, column}, results: []*view{a}, failed: f.verdicts,
				methods: []batchMethod{func(in, results []*view) verdicts { return j.updateMembers(results[0], in[0], in[1], downdate) }},
				alone:   func([]*core.Matrix) ([]*core.Matrix, error) { return nil, nil }, // Only empty members get here.
			})
			return results, updated.verdicts
		})
	}
	if updated.handles == nil {
		return nil, err
	}
	return updated, err
}

func (f *cholesky) updated(j *job, x *view, downdate bool) *cholesky {
	t, n := x.Type, x.Rows
	if n == 0 {
		return &cholesky{l: j.AllocLike(f.l), rows: f.rows}
	}
	l, v := j.rotateInto(f.l, j.scaled(x, f.rows.negated(), nil), downdate)
	read := j.readAll(j.queueMaxima(x), j.queueMaxima(l.Adjoint()), l.Diagonal())
	j.requireFinite(read[0].realParts(), "x")
	updated, maxima := &cholesky{l: l, rows: f.rows, diagonal: read[2].realParts()}, read[1].realParts()
	switch {
	case v[0] == driver.NotDefinite:
		j.fail(core.ErrNotPositiveDefinite, "the matrix less x·xᴴ is not positive definite")
	case v[0] == driver.NotFinite || !finite(largest(maxima)):
		j.fail(core.ErrNotFinite, "x is so large beside the matrix that the update overflows %v", t)
	}
	if least, most := nonzeroRange(maxima); !safeMagnitude(t, []float64{least * least, most * most}) {
		updated.rows = exponentsOf(t, maxima...)
		updated.l = j.scaled(l, updated.rows.negated(), nil)
		for i, e := range updated.rows {
			updated.diagonal[i] = math.Ldexp(updated.diagonal[i], -e)
			updated.rows[i] += f.rows[i%len(f.rows)]
		}
	}
	return updated
}

// updateMembers stores the new factors of a batch in dst.
func (j *job) updateMembers(dst, l, x *view, downdate bool) verdicts {
	scales := j.normalizers(j.maxima(l, driver.PerRow))
	updated, v := j.rotateInto(j.rescale(j.AllocLike(l), driver.Mul, l, scales), j.rescale(j.AllocLike(x), driver.Mul, x, scales), downdate)
	j.rescale(dst, driver.Div, updated, scales)
	for i, found := range j.requireFiniteMembers(allSolved, x) {
		if found != driver.Solved {
			v[i] = found
		}
	}
	return j.requireFiniteMembers(v, dst)
}

// rotateInto returns the new factor, with zeros above its diagonal, and the verdicts. It uses only the lower triangle of l.
func (j *job) rotateInto(l, x *view, downdate bool) (*view, verdicts) {
	t, n := l.Type, l.Rows
	p := j.Clone(x)
	j.Trsm(l.Lower(false), p)
	values := j.readEach(p)[0].values()
	coefficients := make([]complex128, 3*len(values))
	v := j.judge(func(i int) driver.Verdict {
		if j.Call.Dry() {
			return driver.Solved
		}
		return findRotations(coefficients[3*n*i:][:3*n], values[n*i:][:n], downdate)
	})
	if dst := j.rotateInMemory(l, x, values, coefficients, downdate); dst != nil {
		return dst, v
	}
	all := j.uploadColumns(t, 3*n, coefficients)
	row := func(i int) *view { return &view{Operand: all.SubRows(i*n, n).T()} }

	// Each term is stored one column further on, so that a sum leaves out its own column's.
	terms, sums := j.AllocLike(l), j.AllocLike(l)
	underDiagonal := func(e *driver.Expr, v driver.Value) {
		e.Apply(driver.Select, e.Apply(driver.Less, e.Apply(driver.Col), e.Apply(driver.Row)), v, e.Scalar(t, 0))
	}
	product := func(e *driver.Expr, in []driver.Value) {
		underDiagonal(e, e.Apply(driver.Neg, e.Apply(driver.Mul, in[0], in[1])))
	}
	scan := &driver.Scan{Dst: sums.Operand, Src: terms.Operand, Axis: driver.PerRow}
	if factors := (&view{Operand: p.T()}); downdate {
		j.Fill(terms.SubCols(n-1, 1), 0)
		j.store(terms.SubCols(0, n-1), product, l.SubCols(1, n-1), factors.SubCols(1, n-1))
		scan.Dst, scan.Src = backwards(sums), backwards(terms)
	} else {
		j.Copy(terms.SubCols(0, 1), x)
		j.store(terms.SubCols(1, n-1), product, l.SubCols(0, n-1), factors.SubCols(0, n-1))
	}
	j.Run(scan)
	j.store(terms, func(e *driver.Expr, in []driver.Value) {
		underDiagonal(e, e.Apply(driver.Add, e.Apply(driver.Mul, in[0], in[1]), e.Apply(driver.Mul, in[2], in[3])))
	}, l, row(0), sums, row(1))
	j.store(terms.Diagonal(), func(e *driver.Expr, in []driver.Value) { e.Apply(driver.Mul, in[0], in[1]) }, l.Diagonal(), all.SubRows(2*n, n))
	j.Free(sums)
	return terms, v
}

// rotateInMemory does the rest of rotateInto in one pass, for a real matrix on the CPU. For any other it returns nil.
func (j *job) rotateInMemory(l, x *view, p, coefficients []complex128, downdate bool) *view {
	if !j.OnCPU() || j.Members > 1 || l.Type.IsComplex() || j.Call.HostMemory(l.Buf) == nil || j.Call.HostMemory(x.Buf) == nil {
		return nil
	}
	dst, sum := j.Clone(l), j.Zeros(l.Type, l.Rows, 1)
	if !downdate {
		j.Copy(sum, x)
	}
	switch columns, sums := j.Call.HostMemory(dst.Buf), j.Call.HostMemory(sum.Buf); {
	case !j.OK():
	case l.Type == driver.Float32:
		rotateColumns(simd.Cast[float32](columns), dst.ColStride, simd.Cast[float32](sums), p, coefficients, downdate)
	default:
		rotateColumns(simd.Cast[float64](columns), dst.ColStride, simd.Cast[float64](sums), p, coefficients, downdate)
	}
	return dst
}

func rotateColumns[T simd.Float](l []T, stride int, sum []T, p, coefficients []complex128, downdate bool) {
	n := len(p)
	before := make([]T, n)
	for step := range n {
		k := step
		if downdate {
			k = n - 1 - step
		}
		column := l[k*stride:][:n]
		clear(column[:k])
		copy(before, column[k:])
		column[k] *= T(real(coefficients[2*n+k]))
		simd.Scale(T(real(coefficients[k])), column[k+1:])
		simd.Axpy(T(real(coefficients[n+k])), sum[k+1:n], column[k+1:])
		simd.Axpy(-T(real(p[k])), before[:n-k], sum[k:])
	}
}

// backwards returns a with its columns in the opposite order.
func backwards(a *view) driver.Operand {
	o := a.Block(0, a.Cols-1, a.Rows, a.Cols)
	o.ColStride = -o.ColStride
	return o
}

// findRotations stores three runs of coefficients: those of the columns of L, of the sums, and of the diagonal.
func findRotations(coefficients, p []complex128, downdate bool) driver.Verdict {
	n := len(p)
	r := make([]float64, n+1)
	r[0] = 1
	if downdate {
		for _, z := range p {
			r[n] = math.Hypot(r[n], modulus(z))
		}
		if !(r[n] < 1) {
			return driver.NotDefinite
		}
		r[n] = math.Sqrt((1 - r[n]) * (1 + r[n]))
		for k := n - 1; k >= 0; k-- {
			r[k] = math.Hypot(r[k+1], modulus(p[k]))
		}
	} else {
		for k, z := range p {
			r[k+1] = math.Hypot(r[k], modulus(z))
		}
		if !finite(r[n]) {
			return driver.NotFinite
		}
	}
	for k, z := range p {
		ratio := complex(r[k+1]/r[k], 0)
		coefficients[k], coefficients[n+k], coefficients[2*n+k] = ratio, cmplx.Conj(z)/complex(r[k+1], 0)/complex(r[k], 0), ratio
		if !downdate {
			coefficients[k] = 1 / ratio
		}
	}
	return driver.Solved
}
