package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// SolveTransposed returns the x with aᵀ·x = b, or with conjugate set aᴴ·x = b. By QR it is the shortest such x.
func (f *Factorization) SolveTransposed(ctx context.Context, b *core.Matrix, conjugate bool, options Options) (*core.Matrix, error) {
	if conjugate {
		return f.solveAdjoint(ctx, "SolveH", b, options)
	}
	if b.Err() != nil || !b.Type().IsComplex() {
		return f.solveAdjoint(ctx, "SolveT", b, options)
	}
	// Conjugating both sides of aᵀ·x = b gives a system with aᴴ.
	b = b.Unary(driver.Conj)
	defer b.Free()
	y, warning := f.solveAdjoint(ctx, "SolveT", b, options)
	if y == nil {
		return nil, warning
	}
	defer y.Free()
	x := y.Unary(driver.Conj)
	if err := x.Err(); err != nil {
		return nil, err
	}
	return x, warning
}

func (f *Factorization) solveAdjoint(ctx context.Context, name string, b *core.Matrix, options Options) (*core.Matrix, error) {
	if f.isBatch() || f.Handles() != nil && b.IsBatch() {
		return f.solveAdjointEach(ctx, name, b, options)
	}
	if x, done := f.solveAdjointDirectly(ctx, name, b, &options); done {
		return x, nil
	}
	j, a := f.begin(ctx, name, options)
	f.requireSolvableShape(j, a)
	right := j.rightSide(a.Adjoint(), b)
	return j.finishOne(solveWork(a, right.Cols), func() *view {
		switch m := f.general(j).(type) {
		case *lu:
			return m.solveWithAdjoint(j, right)
		case *qr:
			return m.solveWithAdjoint(j, right)
		default: // Cholesky's matrix is its own adjoint.
			return m.solve(j, right)
		}
	})
}

func (f *Factorization) solveAdjointDirectly(ctx context.Context, name string, m *core.Matrix, options *Options) (x *core.Matrix, done bool) {
	done = f.IsDirect() && f.rows >= f.cols && Small(m) && m.Type() == f.t && m.Rows() == f.cols && f.rows*m.Cols() <= maxDirectElements &&
		f.runDirect(ctx, f.name+"."+name, options, func(d *direct) bool {
			if !f.direct.solvable(d) {
				return false
			}
			if b := d.load(m, false); b != nil && d.SafeRightSide(b, &d.limits) {
				x = d.result(f.direct.SolveTransposed(&d.Workspace, b))
			}
			return x != nil
		})
	return x, done
}

// solveWithAdjoint is solve for Aᴴ, in which the scales of the rows and the columns change places. It
// warns when solve does, though the condition number of Aᴴ is that of A in another norm.
func (f *lu) solveWithAdjoint(j *job, b *view) *view {
	e := f.refactored
	if e == nil || f.singular() {
		e = &equilibrated{columns: f.columns, factors: f}
	}
	x, columns := j.scaledRightSide(b, e.columns.negated(), e.rows.span()+e.columns.span())
	f.requireRegular(j)
	x = j.checkOverflow(j.scaledResult(e.factors.applyInverse(j, x, true), e.rows.negated(), columns))
	if !f.knownSolvable.Load() {
		f.cachedCondition.check(j, b.Type, f.condition)
	}
	return x
}

// solveWithAdjoint returns the shortest x with Aᴴ·x = b.
func (f *qr) solveWithAdjoint(j *job, b *view) *view {
	x, columns := j.scaledRightSide(b, f.columns.negated(), 0)
	f.requireIndependent(j)
	if f.thin == nil {
		x = f.applyInverse(j, x, true)
	} else {
		j.Trsm(f.r.Upper(false).Adjoint(), x)
		x = j.Product(f.thin.basis, x)
	}
	x = j.checkOverflow(j.scaledResult(x, nil, columns))
	f.cachedCondition.check(j, b.Type, f.condition)
	return x
}

// solveAdjointEach is solveEach for the adjoints.
func (f *Factorization) solveAdjointEach(ctx context.Context, name string, b *core.Matrix, options Options) (*core.Matrix, error) {
	j, a, held := f.beginEach(ctx, name, options)
	f.requireSolvableShape(j, a)
	right := j.rightSide(a.Adjoint(), b)
	p := &batchProblem{inputs: append(held, right), failed: f.verdicts}
	solve := func(f *Factorization, b *core.Matrix) (*core.Matrix, error) {
		return f.solveAdjoint(ctx, name, b, j.nested())
	}
	switch {
	case !f.isBatch():
		p.inputs = []*view{held[0], right}
		p.alone = func(in []*core.Matrix) ([]*core.Matrix, error) { return listed(solve(f, in[1])) }
	case f.name == "LU":
		j.solveWithLU(p, true)
	case f.name == "QR":
		j.solveWithQR(p, true, solve)
	default:
		j.solveWithCholesky(p)
	}
	return j.finishSolve(solveWork(a, right.Cols), a.Rows, p)
}
