package sparse

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// recurrence has the scalars of CG and BiCGStab on the device, in the rows that driver.CGStep names.
// A step whose α is 0 changes nothing, and nor does any after it.
type recurrence struct {
	state                      *view
	alpha, rho, squares, taken *view
	// A step is taken only while the residual's sum of squares lies between these.
	least, most float64
}

// newRecurrence starts with ρ = rᴴ·z.
func (s *solver) newRecurrence(r, z *view, norm, goal float64) *recurrence {
	state := s.Upload(s.t, driver.CGStateRows, 1, []complex128{driver.CGAlpha: 1, driver.CGSquares: complex(norm*norm, 0), driver.CGSteps: 0})
	c := &recurrence{
		state: state, alpha: state.SubRows(driver.CGAlpha, 1), rho: state.SubRows(driver.CGRho, 1),
		squares: state.SubRows(driver.CGSquares, 1), taken: state.SubRows(driver.CGSteps, 1),
		least: goal * goal, most: 1 / (s.t.Epsilon() * s.t.Epsilon()), // where no digit of r is left
	}
	s.dot(c.rho, r, z)
	return c
}

// setAlpha decides on the length of a step, and counts it.
func (s *solver) setAlpha(c *recurrence, alpha term) {
	s.set(c.alpha, when(mul(nonzero(c.alpha), mul(less(c.least, c.squares), less(c.squares, c.most))), alpha))
	s.set(c.taken, add(c.taken, when(nonzero(c.alpha), 1.0)))
}

// run repeats step until the goal is reached or no step is left, and frees the state. If the
// recurrence stops for another reason, it returns divergence or breakdown.
func (s *solver) run(c *recurrence, divergence, breakdown error, step func()) error {
	defer s.Free(c.state)
	for before := s.steps; s.steps < s.MaxSteps; {
		for range s.stepsToNextLook(1) {
			step()
			s.steps++
		}
		state := s.read(c.state)
		stopped, squares := state[driver.CGAlpha] == 0, real(state[driver.CGSquares])
		if stopped {
			s.steps = before + int(real(state[driver.CGSteps]))
		}
		s.report(s.unit*math.Sqrt(squares), s.tolerance)
		switch slack := 1 + s.t.Epsilon(); { // for the rounding of the bounds on the device
		case squares <= c.least*slack:
			return nil
		case !(squares*slack < c.most):
			s.hopeless = true
			return divergence
		case stopped:
			return breakdown
		}
	}
	return nil
}
