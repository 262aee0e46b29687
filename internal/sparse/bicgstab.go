package sparse

import (
	"context"
	"errors"

	"github.com/tilemat/tilemat/internal/core"
)

// BiCGStab solves a square system by van der Vorst's stabilized biconjugate gradients.
func BiCGStab(ctx context.Context, a *Operator, b *core.Matrix, o Options) (*core.Matrix, error) {
	s := beginSquare(ctx, "BiCGStab", a, b, o, "")
	return s.solve(s.stabilizedBiconjugateGradients)
}

// Both can happen with a well-conditioned matrix.
var (
	errBreakdown  = errors.New("the method breaks down: try GMRES, or LSMR if the matrix is singular")
	errDivergence = errors.New("the method diverges: try GMRES, or LSMR if the matrix is singular")
)

// After a breakdown it is started again, and the new residual is then its shadow.
func (s *solver) stabilizedBiconjugateGradients(x, r *view, norm, goal float64) error {
	n := r.Rows
	shadow, p, v, t, scalars := s.vector(n, r), s.vector(n, r), s.matrix(n, 1), s.matrix(n, 1), s.matrix(4, 1)
	roomY, roomZ := s.matrix(n, 1), s.matrix(n, 1)
	defer s.Free(shadow, p, v, t, scalars, roomY, roomZ)
	sigma, omega, tt, beta := scalars.SubRows(0, 1), scalars.SubRows(1, 1), scalars.SubRows(2, 1), scalars.SubRows(3, 1)
	c := s.newRecurrence(r, r, norm, goal)

	return s.run(c, errDivergence, errBreakdown, func() {
		// A step of biconjugate gradients.
		y := s.precondition(roomY, p)
		s.a.times(v, y)
		s.dot(sigma, shadow, v)
		s.setAlpha(c, ratio(c.rho, sigma))
		s.set(r, sub(r, mul(c.alpha, v)))

		// A step along the residual, of the length that makes it least.
		z := s.precondition(roomZ, r)
		s.a.times(t, z)
		s.dot(omega, t, r)
		s.dot(tt, t, t)
		s.set(omega, when(nonzero(c.alpha), ratio(omega, tt)))
		s.set(x, add(x, add(mul(c.alpha, y), mul(omega, z))))
		s.set(r, sub(r, mul(omega, t)))

		// β is (ρ/last ρ)·(α/ω), and α is last ρ/σ.
		s.dot(c.rho, shadow, r)
		s.dot(c.squares, r, r)
		s.set(beta, ratio(ratio(c.rho, sigma), omega))
		s.set(p, add(r, mul(beta, sub(p, mul(omega, v)))))
	})
}
