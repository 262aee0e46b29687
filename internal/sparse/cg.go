package sparse

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// CG solves a Hermitian positive definite system by conjugate gradients.
func CG(ctx context.Context, a *Operator, b *core.Matrix, o Options) (*core.Matrix, error) {
	s := beginSquare(ctx, "CG", a, b, o, "use GMRES or BiCGStab")
	return s.solve(s.conjugateGradients)
}

var (
	errIndefinite = driver.Errorf(core.ErrNotPositiveDefinite, "the matrix or its preconditioner is not positive definite: try GMRES, or LSMR if it is singular")
	errUnbounded  = driver.Errorf(core.ErrSingular, "the residual grows without bound, so the matrix is singular or nearly so")
)

func (s *solver) conjugateGradients(x, r *view, norm, goal float64) error {
	q := s.matrix(r.Rows, 1)
	p := s.vector(r.Rows, s.precondition(q, r))
	scalars := s.matrix(2, 1)
	defer s.Free(p, q, scalars)
	c := s.newRecurrence(r, p, norm, goal)

	// The primitive does the same in three passes, for real types and no preconditioner but Jacobi's.
	curvature, lastRho := scalars.SubRows(0, 1), scalars.SubRows(1, 1)
	update := func() {
		s.dot(curvature, p, q)
		s.setAlpha(c, when(mul(less(0.0, curvature), less(0.0, c.rho)), ratio(c.rho, curvature)))
		s.set(x, add(x, mul(c.alpha, p)))
		s.set(r, sub(r, mul(c.alpha, q)))
		z := s.precondition(q, r)
		s.set(lastRho, c.rho)
		s.dot(c.rho, r, z)
		s.dot(c.squares, r, r)
		beta := s.set(curvature, when(nonzero(c.alpha), ratio(c.rho, lastRho)))
		s.set(p, add(z, mul(beta, p)))
	}
	if !s.t.IsComplex() && s.Preconditioner == nil {
		op := &driver.CGStep{X: x.Operand, R: r.Operand, P: p.Operand, Q: q.Operand, State: c.state.Operand, Least: c.least, Most: c.most}
		if s.weights != nil {
			op.Weights = s.weights.Operand
		}
		update = func() { s.Run(op) }
	}

	reason := s.run(c, errUnbounded, errIndefinite, func() {
		s.a.times(q, p)
		update()
	})
	s.hopeless = reason != nil
	return reason
}
