package sparse

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// GMRES solves a square system by the restarted method of generalized minimal residuals.
func GMRES(ctx context.Context, a *Operator, b *core.Matrix, o Options) (*core.Matrix, error) {
	s := beginSquare(ctx, "GMRES", a, b, o, "")
	return s.solve(s.minimalResiduals)
}

const defaultRestart = 30

var (
	errSingular = driver.Errorf(core.ErrSingular, "the matrix or its preconditioner is singular to working precision: LSMR finds a least-squares solution")
	errRestarts = driver.Errorf(errStagnation, "%v; if neither, try a longer restart or a preconditioner", errStagnation)
)

// minimalResiduals is one cycle of GMRES. The preconditioner acts first, so that the residual which
// it minimizes is the true one. The host uses the basis only as far as the step that converged.
func (s *solver) minimalResiduals(x, r *view, norm, goal float64) error {
	most := min(cmp.Or(s.Restart, defaultRestart), r.Rows, s.MaxSteps-s.steps)
	space := s.newArnoldi(r.Rows, most, r)
	defer space.free()
	times := func(dst, src *view) { s.a.times(dst, s.precondition(r, src)) }

	small, reason := hessenbergProblem{right: []complex128{complex(norm, 0)}}, errRestarts
	for done := false; !done && space.size < most && s.OK(); {
		first := space.size
		for range min(s.stepsToNextLook(1), most-first) {
			space.extend(times)
		}
		for _, column := range space.hessenberg(first) {
			s.steps++
			below := real(column[len(column)-1])
			if !small.add(column, s.t.Epsilon()) {
				done, reason = true, errSingular
			} else if small.residual() <= goal || below <= s.t.Epsilon()*small.largest {
				done, reason = true, nil
			}
			if done {
				break
			}
		}
		s.report(s.unit*small.residual(), s.tolerance)
	}

	if y := small.solve(); len(y) > 0 {
		coordinates := s.Upload(s.t, len(y), 1, y)
		s.Gemm(r, 1, space.basis.SubCols(0, len(y)), coordinates, 0)
		s.set(x, s.precondition(x, r))
		s.Free(coordinates)
	}
	return reason
}

// hessenbergProblem is the least-squares problem of GMRES, kept triangular by Givens rotations.
type hessenbergProblem struct {
	columns [][]complex128
	right   []complex128
	// Rotation i takes (a, b) to (conj(cos)·a + sin·b, cos·b − sin·a).
	cos []complex128
	sin []float64
	// largest is the largest magnitude of an element.
	largest float64
}

// add appends a column, whose last element is real. It refuses one that depends on the
// others to within rounding, or is not finite.
func (h *hessenbergProblem) add(column []complex128, epsilon float64) bool {
	rotate := func(v []complex128, i int) {
		cos, sin := h.cos[i], complex(h.sin[i], 0)
		v[i], v[i+1] = cmplx.Conj(cos)*v[i]+sin*v[i+1], cos*v[i+1]-sin*v[i]
	}
	for _, v := range column {
		h.largest = max(h.largest, cmplx.Abs(v))
	}
	k := len(h.columns)
	for i := range k {
		rotate(column, i)
	}
	pivot := math.Hypot(cmplx.Abs(column[k]), real(column[k+1]))
	if !(pivot > 4*epsilon*h.largest) {
		return false
	}
	h.cos, h.sin = append(h.cos, column[k]/complex(pivot, 0)), append(h.sin, real(column[k+1])/pivot)
	h.columns, h.right = append(h.columns, column), append(h.right, 0)
	rotate(column, k)
	rotate(h.right, k)
	return true
}

func (h *hessenbergProblem) residual() float64 { return cmplx.Abs(h.right[len(h.columns)]) }

// solve returns the solution, in place of the right-hand side.
func (h *hessenbergProblem) solve() []complex128 {
	y := h.right[:len(h.columns)]
	for k := len(y) - 1; k >= 0; k-- {
		y[k] /= h.columns[k][k]
		for i := range k {
			y[i] -= h.columns[k][i] * y[k]
		}
	}
	return y
}
