package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/small"
)

// method is one way to factor a matrix, with its factors.
type method interface {
	// views lists the factors that lie on the device.
	views() []*view
	solve(j *job, b *view) *view
	condition(j *job, quick bool) float64
	factors(j *job) []*view
}

// Factorization is a factored matrix. It never changes, so it is safe for
// concurrent use. Its methods accept a nil receiver, as an error.
type Factorization struct {
	name   string
	method method
	// These are the matrix's type and shape.
	t          driver.DType
	rows, cols int
	// full is the option of that name, which Factors obeys whether it or QR was given it.
	full bool
	// handles keep the method's views alive.
	handles []*core.Matrix
	// direct, if not nil, has the factors of the direct path. There is then no method.
	direct *directFactors
	// A batch has no method either. Its first factorCount handles are the factors.
	factorCount int
	verdicts    verdicts
}

// LU factors m with partial pivoting.
func LU(ctx context.Context, m *core.Matrix, options Options) (*Factorization, error) {
	if m.IsBatch() {
		return luEach(ctx, m, options)
	}
	if f := factorDirectly(ctx, small.LU, m, &options); f != nil {
		return f, nil
	}
	j := begin(ctx, "LU", m, options)
	a := j.input(m)
	return j.factor(a, luWork(a), func() method {
		f := j.factorLU(a)
		if f.overflowed && f.refactored == nil {
			j.fail(core.ErrNotFinite, "elimination overflows %v", a.Type)
		}
		return f
	})
}

// Cholesky factors a Hermitian positive definite m.
func Cholesky(ctx context.Context, m *core.Matrix, options Options) (*Factorization, error) {
	if m.IsBatch() {
		return choleskyEach(ctx, m, options)
	}
	if f := factorDirectly(ctx, small.Cholesky, m, &options); f != nil {
		return f, nil
	}
	j := begin(ctx, "Cholesky", m, options)
	a := j.square(m)
	return j.factor(a, luWork(a)*0.75, func() method {
		if f := j.smallCholesky(a); f != nil {
			return f
		}
		return j.factorCholesky(j.mirrored(a))
	})
}

// QR factors m by Householder reflections.
func QR(ctx context.Context, m *core.Matrix, options Options) (*Factorization, error) {
	if m.IsBatch() {
		return qrEach(ctx, m, options)
	}
	if f := factorDirectly(ctx, small.QR, m, &options); f != nil {
		return f, nil
	}
	j := begin(ctx, "QR", m, options)
	a := j.input(m)
	return j.factor(a, qrWork(a), func() method { return j.factorThin(a, false) })
}

func (j *job) factor(a *view, work float64, algorithm func() method) (*Factorization, error) {
	f := &Factorization{name: j.name, t: a.Type, rows: a.Rows, cols: a.Cols, full: j.options.Full}
	var err error
	f.handles, err = j.finish(work, func() []*view {
		f.method = algorithm()
		return f.method.views()
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Handles returns the matrices that hold the factors, for a scope to own.
func (f *Factorization) Handles() []*core.Matrix {
	if f == nil {
		return nil
	}
	return f.handles
}

// Free gives up the factors.
func (f *Factorization) Free() {
	for _, m := range f.Handles() {
		m.Free()
	}
}

// begin starts an operation that uses the factors. It returns the matrix's shape.
func (f *Factorization) begin(ctx context.Context, name string, options Options) (*job, *view) {
	if f.Handles() == nil {
		return begin(ctx, name, nil, options), &view{}
	}
	j := begin(ctx, f.name+"."+name, f.handles[0], options)
	for _, m := range f.handles {
		j.input(m)
	}
	return j, &view{Operand: driver.Dense(nil, f.t, f.rows, f.cols)}
}

// Solve returns the x with a·x = b; or by QR, the x that comes nearest.
func (f *Factorization) Solve(ctx context.Context, b *core.Matrix, options Options) (*core.Matrix, error) {
	if f.isBatch() || f.Handles() != nil && b.IsBatch() {
		return f.solveEach(ctx, b, options)
	}
	if x, done := f.solveDirectly(ctx, b, &options); done {
		return x, nil
	}
	j, a := f.begin(ctx, "Solve", options)
	f.requireSolvableShape(j, a)
	right := j.rightSide(a, b)
	return j.finishOne(solveWork(a, right.Cols), func() *view { return f.general(j).solve(j, right) })
}

func (f *Factorization) requireSolvableShape(j *job, a *view) {
	if j.OK() {
		if f.name != "QR" {
			j.requireSquare(a)
		} else if a.Rows < a.Cols {
			j.fail(core.ErrShape, "the matrix is %d×%d, with more columns than rows: use Lstsq", a.Rows, a.Cols)
		}
	}
}

// Factors returns the rows' order, L and U; or L; or Q and R.
func (f *Factorization) Factors(ctx context.Context, options Options) ([]*core.Matrix, error) {
	options.Full = options.Full || f != nil && f.full
	if f.isBatch() {
		return f.factorsEach(ctx, options)
	}
	if results, done := f.factorsDirectly(ctx, &options); done {
		return results, nil
	}
	j, a := f.begin(ctx, "Factors", options)
	return j.finish(solveWork(a, a.Cols), func() []*view {
		results := f.general(j).factors(j)
		if f.name == "QR" {
			return j.completeQR(results)
		}
		return results
	})
}

// CondEstimate estimates the condition number in the 1-norm, from LU or Cholesky.
func (f *Factorization) CondEstimate(ctx context.Context, options Options) (cond float64, err error) {
	if cond, done := f.conditionDirectly(ctx, &options); done {
		return cond, nil
	}
	j, a := f.begin(ctx, "CondEstimate", options)
	j.requireSquare(a)
	err = j.finishOnHost(solveWork(a, 0), func() { cond = f.general(j).condition(j, false) })
	return cond, err
}

// Det returns the determinant, from LU or Cholesky. It does not wait.
func (f *Factorization) Det() (d Determinant, err error) {
	j, a := f.begin(context.Background(), "Det", Options{})
	j.requireSquare(a)
	err = j.finishOnHost(0, func() {
		if f.IsDirect() {
			d = directDeterminant(&f.direct.Factors, a.Rows)
		} else {
			d = f.method.(interface{ determinant() Determinant }).determinant()
		}
	})
	return d, err
}
