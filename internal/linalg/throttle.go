package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// throttle is the lapack.Scheduler of a job. It keeps the host from running far ahead
// of the device. Queued work cannot be taken back, so only a short queue lets a job
// stop promptly and report true progress. (Package gpu throttles all work likewise,
// but to a whole second.) Work is counted in multiply-adds of a large product.
//
// It never reads the clock. A wait can be slow whatever was queued, as in Firefox,
// where each takes 100 ms; and how a product is split decides how it rounds.
type throttle struct {
	ctx      context.Context
	call     *core.Call
	onCPU    bool
	progress func(fraction float64) // may be nil

	// total is the estimated work of the job, and done what has been queued so far.
	total, done float64
	// queued is the work since the last wait, and budget what may be queued. The budget
	// starts at leastBudget and doubles at each wait, so that even a very long job
	// shows progress soon.
	queued, budget, leastBudget float64
	// reported is the last fraction that progress was given.
	reported float64
	steps    int
}

// leastBudgets are about a tenth of a second of work on a modest device of each kind.
var leastBudgets = [...]float64{driver.SoftwareGPU: 1e8, driver.CPU: 2e9, driver.IntegratedGPU: 1e10, driver.DiscreteGPU: 2e11}

const (
	// longJobWaits is about how often a long job waits for the device.
	longJobWaits = 20
	// stepsPerYield is how many steps a GPU queues between looks at the context.
	// Yielding reads the clock, which in wasm costs as much as a small step.
	stepsPerYield = 16
	// A product is split only if it has leastSplitColumns, and only at a multiple of
	// splitAlignment, so that the parts are still made of whole tiles.
	leastSplitColumns = 512
	splitAlignment    = 128
)

func newThrottle(ctx context.Context, call *core.Call, total float64, progress func(float64)) throttle {
	kind := call.Device().Info().Kind
	return throttle{
		ctx: ctx, call: call, onCPU: kind == driver.CPU, progress: progress,
		total: total, budget: leastBudgets[kind], leastBudget: leastBudgets[kind],
	}
}

// Run implements lapack.Scheduler.
func (t *throttle) Run(op driver.Op) {
	if !t.call.OK() {
		return
	}
	work := op.Cost()
	if product, ok := op.(*driver.Gemm); ok && work > 2*t.budget && product.C.Cols >= leastSplitColumns {
		t.runInHalves(product)
		return
	}
	t.call.RunMerged(op)
	if work > 0 {
		t.advance(work)
	}
}

// runInHalves splits a product that would overrun the budget.
func (t *throttle) runInHalves(op *driver.Gemm) {
	c, b := &view{Operand: op.C}, &view{Operand: op.B}
	runColumns := func(first, count int) {
		part := *op
		part.C, part.B = c.SubCols(first, count).Operand, b.SubCols(first, count).Operand
		t.Run(&part)
	}
	half := c.Cols / 2 / splitAlignment * splitAlignment
	runColumns(0, half)
	runColumns(half, c.Cols-half)
}

// revise changes the estimate of the job's work, when the job takes another method.
func (t *throttle) revise(more float64) { t.total = max(t.total+more, t.done) }

// Yield implements lapack.Scheduler.
func (t *throttle) Yield() { t.advance(0) }

// advance counts work that was just queued. It waits if that exceeds the budget,
// notices cancellation, and reports progress.
func (t *throttle) advance(work float64) {
	if t.call.Dry() { // Nothing was queued, but a long dry run must not freeze a page.
		if t.steps++; t.steps%stepsPerYield == 0 {
			t.call.Yield(t.ctx)
		}
		return
	}
	t.done += work
	t.queued += work
	if t.queued > t.budget {
		t.wait()
		fullBudget := max(t.leastBudget, max(t.total, t.done)/longJobWaits)
		t.queued, t.budget = 0, min(2*t.budget, fullBudget)
	}
	// The CPU has no queue: it has done whatever it was given.
	caughtUp := t.queued == 0 || t.onCPU
	t.steps++
	if caughtUp || t.steps%stepsPerYield == 0 {
		t.call.Yield(t.ctx)
	}
	// The total is only an estimate, so 1 is left to finish.
	fraction := min(t.done/(t.total+1), 0.99)
	if t.progress != nil && t.call.OK() && caughtUp && fraction >= t.reported+0.01 {
		t.reported = fraction
		t.progress(fraction)
	}
}

// finish reports the end, once the device has reached it.
func (t *throttle) finish() {
	if t.progress == nil {
		return
	}
	t.wait()
	if t.call.OK() {
		t.progress(1)
	}
}

func (t *throttle) wait() {
	if t.call.OK() {
		t.call.Fail(t.call.Device().Driver().Wait(t.ctx))
	}
}
