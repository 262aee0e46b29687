package sparse

import (
	"cmp"
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// solver is the state of CG, GMRES, BiCGStab or LSMR.
type solver struct {
	*iteration
	b, x *view
	// inverse is the preconditioner, or nil. If it is Jacobi's, weights has its diagonal.
	inverse product
	weights *view
	// jacobiMayHarm is set unless the matrix must be definite. A tiny element on the diagonal, as in a
	// regularized saddle-point system, can then make a well-conditioned matrix look singular.
	jacobiMayHarm bool
	// unit is the relative residual that a method's residual of norm 1 stands for.
	unit float64
	// hopeless is set by a method that need not be started again.
	hopeless bool
	// optimal, if not nil, reports whether a method's residual r is as small as it can be. It
	// has the given norm, and a relative rounding error of about noise.
	optimal func(r *view, norm, noise float64) bool
}

// method finds a correction d, which starts as 0, with ‖r − A·d‖ ≤ goal for the scaled A.
// The norm of r is given, and near 1. It may overwrite r. It may also end sooner, as for a
// restart, and then returns the reason, if there is one to give when no restart helps.
type method func(d, r *view, norm, goal float64) error

func beginSolver(ctx context.Context, name string, a *Operator, b *core.Matrix, o Options) *solver {
	s := &solver{iteration: beginIteration(ctx, name, a, o)}
	s.Call.RefuseBatch(b, "pass one Member at a time, or the right-hand sides as columns")
	s.b = s.input(b)
	rows, cols := s.a.rows, s.a.cols
	if s.b.Rows != rows {
		s.Call.Failf(core.ErrShape, "the matrix is %d×%d, so the right-hand side must have %d rows, but it is %d×%d", rows, cols, rows, s.b.Rows, s.b.Cols)
	}
	var start term = 0.0
	if o.Guess != nil {
		guess := s.input(o.Guess)
		if start = guess; guess.Rows != cols || guess.Cols != s.b.Cols {
			s.Call.Failf(core.ErrShape, "the guess is %d×%d, and must be %d×%d", guess.Rows, guess.Cols, cols, s.b.Cols)
		}
	}
	s.x, s.parts = s.set(s.matrix(cols, s.b.Cols), start), s.b.Cols
	return s
}

// beginSquare is beginSolver for a square system, with its preconditioner. For a method that
// needs a Hermitian matrix, there is advice on what to do with another.
func beginSquare(ctx context.Context, name string, a *Operator, b *core.Matrix, o Options, asymmetryAdvice string) *solver {
	s := beginSolver(ctx, name, a, b, o)
	s.requireSquare(s.a, ": LSMR takes any shape")
	s.probe(s.a, asymmetryAdvice)
	if m := s.takePreconditioner(); m != nil {
		s.inverse = m.times
	} else if !o.NoPreconditioner && s.a.diagonal != nil && s.a.gain > 0 {
		s.jacobi(asymmetryAdvice != "")
	}
	return s
}

// takePreconditioner returns the caller's, or nil.
func (s *solver) takePreconditioner() *operator {
	if s.Preconditioner == nil {
		return nil
	}
	m, n := s.take(s.Preconditioner, "preconditioner"), s.a.cols
	if m.rows != n || m.cols != n {
		s.Call.Failf(core.ErrShape, "the preconditioner is %d×%d, and must be %d×%d", m.rows, m.cols, n, n)
	}
	s.probe(m, "")
	return m
}

// jacobi makes the inverse of the diagonal the preconditioner, or that of its magnitudes. A
// constant diagonal would change nothing, and cost memory traffic, so it is left out.
func (s *solver) jacobi(positive bool) {
	w := s.a.diagonal()
	d := mul(w, s.a.scale)
	if positive {
		d = apply(driver.Complex, apply(driver.Abs, d))
	}
	reciprocal := ratio(1.0, d)
	s.set(w, apply(driver.Select, nonzero(reciprocal), reciprocal, 1/s.a.gain))
	if s.norms(sub(w, w.SubRows(0, 1)))[0] == 0 {
		s.Free(w)
		return
	}
	s.weights, s.inverse = w, func(dst, src *view) { s.set(dst, mul(src, w)) }
	s.jacobiMayHarm = !positive
}

// precondition returns the preconditioner times src: in dst, or src itself if there is none.
func (s *solver) precondition(dst, src *view) *view {
	if s.inverse == nil {
		return src
	}
	s.inverse(dst, src)
	return dst
}

// solve ends the job with the solution for each column in turn.
func (s *solver) solve(improve method) (*core.Matrix, error) {
	for inverse := s.inverse; s.part < s.parts && s.OK(); s.part++ {
		s.steps, s.inverse, s.hopeless = 0, inverse, false
		residual := s.solveColumn(improve, s.x.SubCols(s.part, 1), s.b.SubCols(s.part, 1))
		s.stats = Stats{s.stats.Steps + s.steps, max(s.stats.Residual, residual)}
	}
	x, _, err := s.end(s.x, nil)
	return x, err
}

// solveColumn improves x, and returns its relative residual. A method's own residual drifts from
// the true one, so success is decided only here, and the method starts again if it was wrong.
func (s *solver) solveColumn(improve method, x, b *view) (residual float64) {
	// It stagnates when so many rounds in a row fail to bring the least residual down by this factor.
	const patience, progress = 3, 0.999
	// If only rounding keeps it from the default tolerance, it may miss that by this factor.
	const leniency = 100
	// If it is stuck above this residual, Jacobi's preconditioner may be to blame.
	const hardlyBegun = 0.01
	next, r := s.vector(x.Rows, x), s.matrix(b.Rows, 1)
	defer s.Free(next, r)
	var reason error
	for least, idle := math.Inf(1), 0; s.OK(); {
		first := math.IsInf(least, 1)
		s.a.unscaled(r, next)
		norms := s.norms(b, s.set(r, sub(b, r)), next)
		normB, normR, normX := norms[0], norms[1], norms[2]
		switch {
		case !finite(normB):
			s.Call.Failf(core.ErrNotFinite, "the right-hand side holds NaN or Inf, or its norm overflows %v", s.t)
			return 0
		case !finite(normR+normX) && first:
			s.Call.Failf(core.ErrNotFinite, "the guess holds NaN or Inf, or its product overflows %v", s.t)
			return 0
		case !finite(normR + normX): // x is still the iterate before
			s.giveUp(driver.Errorf(core.ErrNotFinite, "the next iterate is not finite in %v", s.t), residual)
			return residual
		case normB == 0:
			s.Fill(x, 0)
			return 0
		}
		s.set(x, next)
		if residual = normR / normB; residual <= s.tolerance {
			return residual
		}

		factor, noise := s.normalizer(normR), s.t.Epsilon()*(normB+s.a.gain*(normX/s.a.scale))/normR
		s.set(r, mul(r, factor))
		if s.optimal != nil && s.optimal(r, normR*factor, noise) {
			return residual
		}
		if idle++; normR < progress*least {
			least, idle = normR, 0
		}
		switch stuck := s.hopeless || idle == patience; {
		case !s.hopeless && idle == patience && s.Tolerance == nil && noise >= 1 && residual <= leniency*s.tolerance:
			return residual
		case stuck && residual > hardlyBegun && s.jacobiMayHarm && s.inverse != nil && s.steps < s.MaxSteps:
			s.inverse, s.hopeless, least = nil, false, math.Inf(1)
			if residual > 1 {
				s.Fill(next, 0)
			}
			continue
		case stuck:
			s.giveUp(cmp.Or(reason, errStagnation), residual)
			return residual
		case s.steps >= s.MaxSteps:
			s.giveUp(errOutOfSteps, residual)
			return residual
		}

		// The margin spares most second rounds, and makes each of them gain something.
		s.unit = residual / (normR * factor)
		goal := max(min(0.9*s.tolerance, residual/2)/s.unit, s.t.Epsilon()*normR*factor)
		s.Fill(next, 0)
		reason = improve(next, r, normR*factor, goal)
		s.set(next, add(x, mul(next, s.a.scale/factor)))
	}
	return 0
}
