package sparse

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// LSMR minimizes ‖a·x − b‖ by the method of Fong and Saunders.
func LSMR(ctx context.Context, a *Operator, b *core.Matrix, o Options) (*core.Matrix, error) {
	s := &leastSquares{solver: beginSolver(ctx, "LSMR", a, b, o)}
	s.probe(s.a, "")
	s.times, s.adjoint, s.norm = s.a.times, s.adjointOf(s.a), s.a.gain
	if m := s.takePreconditioner(); m != nil {
		room, adjoint, inverseAdjoint := s.matrix(m.rows, 1), s.adjoint, s.adjointOf(m)
		s.inverse, s.norm = m.times, 0
		s.times = func(dst, src *view) { s.a.times(dst, s.precondition(room, src)) }
		s.adjoint = func(dst, src *view) {
			adjoint(room, src)
			inverseAdjoint(dst, room)
		}
	}
	s.weighColumns()
	s.optimal = s.isOrthogonal
	return s.solve(s.bidiagonalize)
}

// leastSquares is a solver with the products of LSMR, which include the preconditioner.
type leastSquares struct {
	*solver
	times, adjoint product
	// norm estimates their 2-norm from below.
	norm float64
	// columnWeights has about the reciprocal of the length of each of their columns, over √n, and 0
	// for a column of zeros. shortColumn is the reciprocal of its norm: a mean that favours the short ones.
	columnWeights *view
	shortColumn   float64
}

func (j *job) adjointOf(a *operator) product {
	if a.adjoint == nil {
		j.Call.Failf(core.ErrArgument, "the %s is a function without an adjoint", a.name)
		return func(_, _ *view) {}
	}
	return j.scaled(a.adjoint(), a.scale)
}

// weighColumns estimates the length of each column from its products with a few random vectors. The usual
// test of LSMR compares with the norm of the matrix, so it passes before the short columns have had any
// effect: an intercept beside a column of timestamps would come out as 0.
func (s *leastSquares) weighColumns() {
	const probes = 4 // Each adds about a quarter of the length.
	u, product, lengths := s.matrix(s.a.rows, 1), s.matrix(s.a.cols, 1), s.vector(s.a.cols, 0.0)
	defer s.Free(u, product)
	for key := range probes {
		s.adjoint(product, s.set(u, random(key)))
		s.set(lengths, add(lengths, apply(driver.Complex, apply(driver.Abs, product))))
	}
	// Nothing is asked of a column that is below the rounding errors of the others.
	root := math.Sqrt(float64(s.a.cols))
	least := s.norms(lengths)[0] * s.t.Epsilon() / max(s.tolerance, s.t.Epsilon())
	s.columnWeights = s.set(lengths, when(nonzero(lengths), ratio(1.0, add(mul(lengths, root), least))))
	s.shortColumn = 1 / s.norms(s.columnWeights)[0]
}

// isOrthogonal reports whether r is orthogonal to the matrix's columns, within the tolerance and its
// noise: both as they are, and scaled to equal lengths.
func (s *leastSquares) isOrthogonal(r *view, norm, noise float64) bool {
	gradient := s.matrix(s.a.cols, 1)
	defer s.Free(gradient)
	s.adjoint(gradient, r)
	norms, allowed := s.norms(gradient, mul(gradient, s.columnWeights)), (s.tolerance+2*noise)*norm
	return norms[0] <= allowed*s.norm && norms[1] <= allowed
}

// lsmrBlock is the count of steps between two looks. Each keeps a vector meanwhile.
const lsmrBlock = 12

// bidiagonalize runs Golub and Kahan's process on the device, a block of steps at a time. The
// rest of LSMR only combines its vectors, by weights that follow from its norms. So the host finds
// those for the whole block, as far as the step that converged, and one product applies them.
func (s *leastSquares) bidiagonalize(x, u *view, _, goal float64) error {
	// The columns of kept are the solution, h, h̄, the last v, and the v of each step of the block.
	const carried = 3
	m, n := u.Rows, x.Rows
	kept, combined := s.Zeros(s.t, n, carried+1+lsmrBlock), s.Alloc(s.t, n, carried)
	norms, room := s.Zeros(s.t, 2, 1+lsmrBlock), s.matrix(m, 1) // β and α for each v
	defer s.Free(kept, combined, norms, room)
	v := func(step int) *view { return kept.SubCols(carried+step, 1) }

	s.normalize(u, norms.Sub(0, 0, 1, 1))
	s.adjoint(v(0), u)
	s.normalize(v(0), norms.Sub(1, 0, 1, 1))
	s.set(kept.SubCols(1, 1), v(0))

	var rotations *lsmrRotations
	for done := false; !done && s.steps < s.MaxSteps && s.OK(); {
		count := min(lsmrBlock, s.MaxSteps-s.steps)
		for k := 1; k <= count; k++ {
			beta := norms.Sub(0, k, 1, 1)
			s.times(room, v(k-1))
			s.normalize(s.set(u, sub(room, mul(norms.Sub(1, k-1, 1, 1), u))), beta)
			s.adjoint(v(k), u)
			s.normalize(s.set(v(k), sub(v(k), mul(beta, v(k-1)))), norms.Sub(1, k, 1, 1))
		}
		read := s.readReal(norms)
		if rotations == nil {
			rotations = newLSMRRotations(read[1], read[0])
		}

		// Each column of weights gives one of the carried vectors in terms of all that are kept.
		rows := kept.Cols
		weights := make([]complex128, rows*carried)
		solution, h, hBar := weights[:rows], weights[rows:2*rows], weights[2*rows:]
		solution[0], h[1], hBar[2] = 1, 1, 1
		for k := 1; k <= count && !done; k++ {
			beta, alpha := read[2*k], read[2*k+1]
			s.norm = max(s.norm, math.Hypot(read[2*k-1], beta))
			back, length, turn := rotations.step(alpha, beta)
			for i := range rows {
				hBar[i] = h[i] - complex(back, 0)*hBar[i]
				solution[i] += complex(length, 0) * hBar[i]
				h[i] *= complex(-turn, 0)
			}
			h[carried+k] = 1
			s.steps++
			scale := min(s.norm, s.shortColumn)
			gradient := math.Abs(rotations.zetaBar) / scale
			done = !(rotations.residual > goal && gradient > s.tolerance/2*rotations.residual+s.t.Epsilon()/2*s.norm/scale)
			s.report(min(s.unit*rotations.residual, gradient/rotations.residual), s.tolerance)
		}
		uploaded := s.Upload(s.t, rows, carried, weights)
		s.Gemm(combined, 1, kept, uploaded, 0)
		s.Free(uploaded)
		s.Copy(kept.SubCols(0, carried), combined)
		s.set(v(0), v(count))
		s.set(norms.SubCols(0, 1), norms.SubCols(count, 1))
	}
	s.set(x, s.precondition(x, kept.SubCols(0, 1)))
	return nil
}

// lsmrRotations has the scalars of LSMR, by the names in its paper. They factor the bidiagonal
// matrix, then the transposed factor, and that factor again for the norm of the residual.
type lsmrRotations struct {
	alphaBar, rho                  float64
	cosBar, sinBar, rhoBar         float64
	zeta, zetaBar                  float64 // the last is ±‖Aᴴ·r‖
	betaDot, betaDoubleDot, rhoDot float64
	thetaTilde, tauTilde, residual float64
}

func newLSMRRotations(alpha, beta float64) *lsmrRotations {
	return &lsmrRotations{alphaBar: alpha, rho: 1, cosBar: 1, rhoBar: 1, zetaBar: alpha * beta, betaDoubleDot: beta, rhoDot: 1}
}

// step takes the next α and β, and returns the weights in
//
//	h̄ = h − back·h̄    x += length·h̄    h = v − turn·h
func (r *lsmrRotations) step(alpha, beta float64) (back, length, turn float64) {
	cos, sin, rho := givens(r.alphaBar, beta)
	theta, thetaBar := sin*alpha, r.sinBar*rho
	cosBar, sinBar, rhoBar := givens(r.cosBar*rho, theta)
	zeta := cosBar * r.zetaBar
	back, length, turn = thetaBar/r.rhoBar*rho/r.rho, zeta/rho/rhoBar, theta/rho

	cosTilde, sinTilde, rhoTilde := givens(r.rhoDot, thetaBar)
	r.tauTilde = (r.zeta - r.thetaTilde*r.tauTilde) / rhoTilde
	r.thetaTilde, r.rhoDot = sinTilde*rhoBar, cosTilde*rhoBar
	r.betaDot, r.betaDoubleDot = cosTilde*cos*r.betaDoubleDot-sinTilde*r.betaDot, -sin*r.betaDoubleDot
	r.residual = math.Hypot(r.betaDot-(zeta-r.thetaTilde*r.tauTilde)/r.rhoDot, r.betaDoubleDot)

	r.alphaBar, r.rho, r.cosBar, r.sinBar, r.rhoBar = cos*alpha, rho, cosBar, sinBar, rhoBar
	r.zeta, r.zetaBar = zeta, -sinBar*r.zetaBar
	return back, length, turn
}

// givens returns the rotation that takes (a, b) to (length, 0).
func givens(a, b float64) (cos, sin, length float64) {
	length = math.Hypot(a, b)
	return a / length, b / length, length
}
