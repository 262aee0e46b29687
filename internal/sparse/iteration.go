package sparse

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"strconv"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Options are the choices of the solvers. The zero value gives the defaults.
type Options struct {
	Tolerance         *float64
	MaxSteps, Restart int
	Guess             *core.Matrix
	// Preconditioner multiplies by an approximate inverse. It takes the place of Jacobi's.
	Preconditioner   *Operator
	NoPreconditioner bool
	Smallest         bool
	// Progress is called with a rising fraction of the work, and after success with 1.
	Progress func(fraction float64)
	// Stats is filled whenever there is a result.
	Stats *Stats
}

// Stats tells how a solver ended.
type Stats struct {
	Steps    int
	Residual float64
}

// iteration is what all solvers keep track of.
type iteration struct {
	*job
	Options
	name      string
	a         *operator
	tolerance float64
	// steps counts those of the current one of so many parts of the work, which are the columns of b.
	steps, part, parts int
	stats              Stats
	reported           float64
	// failure is why the solver gave up. Unlike the Call's error, it comes with a result.
	failure error
}

func beginIteration(ctx context.Context, name string, a *Operator, o Options) *iteration {
	it := &iteration{job: a.begin(name), Options: o, name: name, tolerance: 1e-8, parts: 1}
	it.ctx, it.a = ctx, it.take(a, "matrix")
	if o.Tolerance != nil {
		it.tolerance = *o.Tolerance
	} else if it.t.Real() == driver.Float32 {
		it.tolerance = 1e-4
	}
	if !(it.tolerance >= 0 && it.tolerance <= 1) {
		it.Call.Failf(core.ErrArgument, "the tolerance is %g, and must be from 0 to 1", it.tolerance)
	}
	if min(o.MaxSteps, o.Restart) < 0 {
		it.Call.Failf(core.ErrArgument, "a count of steps must be at least 1")
	}
	it.MaxSteps = cmp.Or(o.MaxSteps, 10*min(it.a.cols, 1e8)+1000)
	it.Call.Yield(ctx)
	return it
}

// lookBudgets are the elements that a modest device of each kind streams in about a tenth of a second.
// The CPU has no queue, so the host looks after each step.
var lookBudgets = [...]float64{driver.CPU: 0, driver.SoftwareGPU: 2e6, driver.IntegratedGPU: 8e8, driver.DiscreteGPU: 5e9}

// stepsToNextLook returns how many steps on so many columns to queue before the host waits.
// Those after convergence are wasted, so they are few at first. No result depends on it.
func (it *iteration) stepsToNextLook(cols int) int {
	const most, vectorsPerStep = 128, 8
	fewest := 8
	if runtime.GOOS == "js" { // where a wait costs as much as dozens of launches
		fewest = 24
	}
	work := (it.a.entries + vectorsPerStep*float64(it.a.rows+1)) * float64(cols)
	affordable := min(lookBudgets[it.Call.Device().Info().Kind]/work, most)
	return max(1, min(int(affordable), fewest+it.steps/4, it.MaxSteps-it.steps))
}

// report gives the progress of an error that falls from 1 to the goal, at a steady rate.
func (it *iteration) report(remaining, goal float64) {
	done := float64(it.steps) / float64(it.MaxSteps)
	if fallen := math.Log(remaining) / math.Log(max(goal, it.t.Epsilon())); fallen > done {
		done = fallen
	}
	fraction := (float64(it.part) + min(done, 0.99)) / float64(it.parts)
	if it.Progress != nil && it.OK() && fraction >= it.reported+0.005 {
		it.reported = fraction
		it.Progress(fraction)
	}
}

// giveUp records the first failure. The reason's text and cause become part of it.
func (it *iteration) giveUp(reason error, residual float64) {
	if it.failure != nil {
		return
	}
	where := ""
	if it.parts > 1 {
		where = driver.Sprintf(" in column %d", it.part)
	}
	it.failure = driver.Errorf(errors.Join(core.ErrNoConvergence, reason), "%s: no convergence%s after %d steps, at a relative residual of %s: %v",
		it.name, where, it.steps, strconv.FormatFloat(residual, 'g', 2, 64), reason)
}

// The reasons to give up that every solver has.
var (
	errOutOfSteps = errors.New("the limit on steps was reached")
	errStagnation = errors.New("the residual no longer falls: the matrix may be singular, or too ill-conditioned for this tolerance and type")
)

// end returns a handle on each result, unless the Call has failed.
func (it *iteration) end(first, second *view) (a, b *core.Matrix, err error) {
	if it.OK() {
		a = it.Call.Matrix(first.Operand)
		if second != nil {
			b = it.Call.Matrix(second.Operand)
		}
	}
	if err := it.Call.End(); err != nil {
		return nil, nil, err
	}
	if it.Stats != nil {
		*it.Stats = it.stats
	}
	if it.Progress != nil && it.failure == nil {
		it.Progress(1)
	}
	return a, b, it.failure
}
