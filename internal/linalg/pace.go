package linalg

import "github.com/tilemat/tilemat/internal/driver"

// pace keeps the host from running far ahead of the device. Queued work cannot
// be taken back, so only a short queue lets a job stop promptly and report true
// progress. Work is counted in multiply-adds of a large product.
//
// It never reads the clock. A wait can be slow whatever was queued, as in Firefox,
// where each takes 100 ms; and how a product is split decides how it rounds.
type pace struct {
	total, done float64
	// queued is the work since the last wait, and budget what may be queued.
	queued, budget float64
	// leastBudget is about a tenth of a second on a modest device of the kind.
	leastBudget float64
	reported    float64
	steps       int
}

// longJobWaits is about how often a long job waits for the device.
const longJobWaits = 20

// fullBudget is what the budget grows to. It starts at the least and doubles at
// each wait, so that even a very long job shows progress soon.
func (p *pace) fullBudget() float64 { return max(p.leastBudget, max(p.total, p.done)/longJobWaits) }

func (j *job) startPace(total float64) {
	budgets := [...]float64{driver.SoftwareGPU: 1e8, driver.CPU: 2e9, driver.IntegratedGPU: 1e10, driver.DiscreteGPU: 2e11}
	least := budgets[j.call.Device().Info().Kind]
	j.pace = pace{total: total, budget: least, leastBudget: least}
}

// endPace reports the end, once the device has reached it.
func (j *job) endPace() {
	if j.options.Progress == nil {
		return
	}
	if j.wait(); j.err == nil {
		j.options.Progress(1)
	}
}

func (j *job) wait() {
	if j.err == nil {
		j.call.Fail(j.call.Device().Driver().Wait(j.ctx))
		j.check()
	}
}

// advance accounts for work that was just queued, and notices cancellation.
func (j *job) advance(work float64) {
	p := &j.pace
	p.done += work
	p.queued += work
	if p.queued > p.budget {
		j.wait()
		p.queued, p.budget = 0, min(2*p.budget, p.fullBudget())
	}
	// Yielding reads the clock, which in wasm costs as much as a small step.
	if p.steps++; p.queued == 0 || p.steps%16 == 0 || j.onCPU() {
		j.call.Yield(j.ctx)
		j.check()
	}
	fraction := min(p.done/(p.total+1), 0.99)
	if report := j.options.Progress; report != nil && j.err == nil && fraction >= p.reported+0.01 && (p.queued == 0 || j.onCPU()) {
		p.reported = fraction
		report(fraction)
	}
}

func size(o *driver.Operand) float64 { return float64(o.Rows) * float64(o.Cols) }

// run queues a primitive.
func (j *job) run(op driver.Op) {
	if j.err != nil {
		return
	}
	work := op.Cost()
	if product, ok := op.(*driver.Gemm); ok && work > 2*j.pace.budget && product.C.Cols >= 512 {
		j.runInHalves(product)
		return
	}
	j.call.Run(op)
	j.check()
	if work > 0 {
		j.advance(work)
	}
}

// runInHalves splits a product that would overrun the budget.
func (j *job) runInHalves(op *driver.Gemm) {
	c, b := &view{op.C}, &view{op.B}
	half := c.Cols / 256 * 128
	for _, part := range [...][2]int{{0, half}, {half, c.Cols - half}} {
		piece := *op
		piece.C, piece.B = c.columns(part[0], part[1]).Operand, b.columns(part[0], part[1]).Operand
		j.run(&piece)
	}
}

// The rough work of the algorithms, which gives progress its scale.

func sides(a *view) (long, short float64) {
	return float64(max(a.Rows, a.Cols)), float64(min(a.Rows, a.Cols))
}

// solveWork is that of applying a factorization of a to so many columns.
func solveWork(a *view, columns int) float64 { return size(&a.Operand) * float64(columns+4*probes) }

func luWork(a *view) float64 {
	m, n := sides(a)
	return n*n*(m-n/3)/2 + driver.PanelCost*min(n, driver.MaxLUPanel)*n*(m-n/2)/2
}

func qrWork(a *view) float64 {
	m, n := sides(a)
	return n*n*(m-n/3) + driver.ReflectCost*min(n, 96)*n*(m-n/2)/2
}

func svdWork(a *view, vectors bool) float64 {
	m, n := sides(a)
	work := driver.ReflectCost * n * n * (m - n/3)
	if m >= 2*n {
		work = qrWork(a) + driver.ReflectCost*n*n*n*2/3
	}
	if vectors {
		work += 2*m*n*n + 2*n*n*n
	}
	return work
}
