package linalg

import (
	"context"
	"sync/atomic"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/small"
)

// directFactors are those of a Factorization that the direct path made. They lie in the
// memory of its one handle, and may be read only while a call has taken that.
type directFactors struct {
	small.Factors
	// knownSolvable spares all solves but the first the estimate of the condition.
	knownSolvable atomic.Bool
}

// directNames are those of each method's operations. Joining them at each call would
// cost as much as a small solve.
var directNames = [...]struct{ factor, solve, factors, condEstimate string }{
	small.LU:       {"LU", "LU.Solve", "LU.Factors", "LU.CondEstimate"},
	small.Cholesky: {"Cholesky", "Cholesky.Solve", "Cholesky.Factors", "Cholesky.CondEstimate"},
	small.QR:       {"QR", "QR.Solve", "QR.Factors", "QR.CondEstimate"},
}

// factorDirectly returns nil if it declines.
func factorDirectly(ctx context.Context, method small.Method, m *core.Matrix, options *Options) *Factorization {
	name, triangle := directNames[method].factor, BothTriangles
	if method == small.Cholesky {
		triangle = options.Triangle
	}
	var f *Factorization
	done := (method == small.QR || isSquare(m)) && runDirect(ctx, name, m, options, func(d *direct) bool {
		a := d.loadSymmetric(m, triangle)
		if a == nil || !d.factors.Factor(&d.Workspace, method, a, &d.limits) {
			return false
		}
		handle, memory := d.output(driver.Float64, 1, d.factors.Size())
		if memory == nil {
			return false
		}
		parts := new(struct { // in one allocation
			Factorization
			factors directFactors
			handles [1]*core.Matrix
		})
		parts.factors.Factors, parts.handles[0] = d.factors, handle
		parts.factors.MoveTo(simd.Cast[float64](memory))
		f = &parts.Factorization
		f.name, f.direct, f.handles = name, &parts.factors, parts.handles[:]
		f.t, f.rows, f.cols, f.full = d.t, a.Rows, a.Cols, options.Full
		return true
	})
	if !done {
		return nil
	}
	return f
}

// IsDirect reports whether the direct path made f.
func (f *Factorization) IsDirect() bool { return f != nil && f.direct != nil }

// runDirect is the function of that name for an operation that uses f's direct factors.
func (f *Factorization) runDirect(ctx context.Context, name string, options *Options, algorithm func(d *direct) bool) bool {
	return runDirectIn(ctx, name, f.handles[0], f.t, options, func(d *direct) bool {
		d.call.Input(f.handles[0])
		return d.call.OK() && algorithm(d)
	})
}

func (f *Factorization) solveDirectly(ctx context.Context, b *core.Matrix, options *Options) (x *core.Matrix, done bool) {
	done = f.IsDirect() && f.rows >= f.cols && Small(b) && b.Type() == f.t && b.Rows() == f.rows &&
		f.runDirect(ctx, directNames[f.direct.Method].solve, options, func(d *direct) bool {
			if f.direct.solvable(d) {
				x = d.solve(&f.direct.Factors, b)
			}
			return x != nil
		})
	return x, done
}

// solvable reports whether a solve plainly needs no warning.
func (f *directFactors) solvable(d *direct) bool {
	if f.Method == small.LU || f.knownSolvable.Load() {
		return true
	}
	// Covariances often come near the limit. Their exact condition number, found once,
	// costs less than the general path for each solve.
	solvable := f.WellConditioned(&d.Workspace, &d.limits) ||
		f.Method == small.Cholesky && f.Condition(&d.Workspace)*d.t.Epsilon() < 1
	f.knownSolvable.Store(solvable)
	return solvable
}

func (f *Factorization) factorsDirectly(ctx context.Context, options *Options) (results []*core.Matrix, done bool) {
	done = f.IsDirect() && (!options.Full || f.rows <= f.cols) && f.runDirect(ctx, directNames[f.direct.Method].factors, options, func(d *direct) bool {
		if f.direct.Method == small.LU {
			order, memory := d.output(driver.Int32, f.rows, 1)
			if memory == nil {
				return false
			}
			f.direct.Order(simd.Cast[int32](memory))
			results = append(results, order)
		}
		results = append(results, d.result(f.direct.Left(&d.Workspace)))
		if f.direct.Method != small.Cholesky {
			results = append(results, d.result(f.direct.Right(&d.Workspace)))
		}
		return true
	})
	return results, done
}

func (f *Factorization) conditionDirectly(ctx context.Context, options *Options) (cond float64, done bool) {
	done = f.IsDirect() && f.runDirect(ctx, directNames[f.direct.Method].condEstimate, options, func(d *direct) bool {
		cond = f.direct.Condition(&d.Workspace)
		return cond*d.t.Epsilon() < 1
	})
	return cond, done
}

// general returns the factors for the general path. If f has only those of the direct
// path, it makes them anew, in the job's scratch.
func (f *Factorization) general(j *job) method {
	if !f.IsDirect() {
		return f.method
	}
	var w small.Workspace
	switch f.direct.Method {
	case small.LU:
		return j.factorLU(j.uploadSmall(f.t, f.direct.Product(&w)))
	case small.QR:
		return j.factorQR(j.uploadSmall(f.t, f.direct.Product(&w)))
	}
	// Factoring the product again could fail.
	l := j.uploadSmall(f.t, f.direct.Left(&w))
	return &cholesky{l: l, rows: exponents{0}, diagonal: j.readReal(l.Diagonal())}
}

func (j *job) uploadSmall(t driver.DType, a *small.Matrix) *view {
	values := make([]complex128, a.Rows*a.Cols)
	for i := range a.Rows {
		for k, x := range a.Row(i) {
			values[k*a.Rows+i] = complex(x, 0)
		}
	}
	return j.Upload(t, a.Rows, a.Cols, values)
}
