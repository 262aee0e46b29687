package linalg

import (
	"context"
	"math"
	"strings"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
	"github.com/tilemat/tilemat/internal/lapack"
)

// view is a matrix on the device.
type view = lapack.View

// job is the state of one operation in progress, beside its core.Call, which keeps
// the first error. After an error, steps do nothing and reads give zeros, so the
// algorithms look at OK only to leave loops early.
type job struct {
	lapack.Workspace
	ctx      context.Context
	name     string
	options  Options
	throttle throttle
	// class and asymmetry are for the dry run: see dryrun.go.
	class     uint64
	asymmetry *view
	// warning is returned beside a result that may be inaccurate.
	warning error
	// rank is the numerical rank, where the operation found one.
	rank int
	// refinementFailed spares a job that starts again a second try at refinement.
	refinementFailed bool
	// smallDeclined is set once the kernel for a small problem has left it to the general methods.
	smallDeclined bool
	// algorithm is what finish runs.
	algorithm func() []*view
	// takesBatches lets the inputs be batches, and batched is set if one is. Workspace.Members has its count.
	takesBatches, batched bool

	// speculative is set while the job assumes that its input needs no scaling.
	// inputMaxima has the magnitudes by which the next read checks that: see read.go.
	speculative bool
	inputMaxima []*view
	// resultMaxima has the magnitudes of results. The next read fetches them too, and
	// sets overflowed if one is not finite.
	resultMaxima []*view
	overflowed   bool
}

// begin starts the operation called name on m's device.
func begin(ctx context.Context, name string, m *core.Matrix, options Options) *job {
	j := &job{ctx: ctx, name: name, options: options}
	j.Call, j.Scheduler = m.Begin(name), &j.throttle
	if !options.validTolerance() {
		j.fail(core.ErrArgument, "the tolerance is %g, and must be from 0 to 1", *options.Tolerance)
	}
	return j
}

// input takes a matrix.
func (j *job) input(m *core.Matrix) *view {
	a := new(view)
	if j.takesBatches {
		a.Operand = j.inputBatch(m)
	} else {
		if m.IsBatch() { // Only the operations that return a number get here.
			twin := j.name[strings.LastIndexByte(j.name, '.')+1:] + "Each"
			if twin == "DetEach" {
				twin += " or LogDetEach"
			}
			j.Call.RefuseBatch(m, "use "+twin+", which gives a batch of 1×1")
		}
		a.Operand = j.Call.Input(m)
	}
	j.addToClass(a)
	if a.Type == driver.Int32 || a.Type == driver.Float16 {
		j.fail(driver.ErrUnsupported, "not defined for %v: convert the matrix to float32 or float64", a.Type)
	}
	return a
}

func (j *job) requireSquare(a *view) {
	if a.Rows == a.Cols {
		return
	}
	advice := ""
	if j.name == "Solve" {
		advice = ": Lstsq takes any shape"
	}
	j.fail(core.ErrShape, "the matrix is %d×%d, and must be square%s", a.Rows, a.Cols, advice)
}

// rightSide takes the b of a·x = b.
func (j *job) rightSide(a *view, m *core.Matrix) *view {
	b := j.input(m)
	j.Call.SameType(a.Type, b.Type)
	if a.Rows != b.Rows {
		j.fail(core.ErrShape, "the matrix is %d×%d, so the right-hand side must have %d rows, but it is %d×%d",
			a.Rows, a.Cols, a.Rows, b.Rows, b.Cols)
	}
	return b
}

// finish runs the algorithm, unless the arguments were refused, and ends the
// job. It returns a handle on each result, and a warning in place of no error.
// The work is about so many multiply-adds, as the throttle counts them.
func (j *job) finish(work float64, algorithm func() []*view) ([]*core.Matrix, error) {
	var results []*core.Matrix
	if j.Call.Yield(j.ctx) {
		j.throttle = newThrottle(j.ctx, j.Call, work, j.options.Progress)
		j.speculative = !j.OnCPU() && work < j.throttle.budget
		j.algorithm = algorithm
		j.compileAhead(work, algorithm)
		var views []*view
		attempt := func() {
			var err error
			views, err = j.runAlgorithm(algorithm)
			j.Call.Fail(err)
		}
		if !j.Call.Attempt(errNeedsScaling, attempt) {
			j.warning, j.speculative, j.overflowed = nil, false, false
			attempt()
		}
		// A warning already says that the result may be anything.
		if j.overflowed && j.warning == nil && j.OK() {
			j.failOverflow(views[len(views)-1].Type)
		}
		for _, v := range views {
			if j.batched {
				results = append(results, j.Call.BatchMatrix(v.Operand, j.Members))
			} else {
				results = append(results, j.Call.Matrix(v.Operand))
			}
		}
		j.throttle.finish()
	}
	if err := j.Call.End(); err != nil {
		return nil, err
	}
	return results, j.warning
}

// fail is Call.Failf. A speculative job first checks its assumption, as the failure
// may only come from input that was not scaled.
func (j *job) fail(cause error, format string, args ...any) {
	if j.speculative && len(j.inputMaxima) > 0 {
		j.readAll()
	}
	j.Call.Failf(cause, format, args...)
}

func (j *job) failOverflow(t driver.DType) { j.fail(core.ErrNotFinite, "the result overflows %v", t) }

func (j *job) warn(cond float64, t driver.DType) {
	size := driver.Sprintf("about 1e%d", int(math.Round(math.Log10(cond))))
	if !finite(cond) {
		size = "beyond the type's range"
	}
	j.warning = driver.Errorf(core.ErrIllConditioned,
		"%s: the matrix is ill-conditioned: its condition number is %s, so in %v the result may have no correct digit", j.name, size, t)
}

// tolerance returns the caller's tolerance, or else the given one.
func (j *job) tolerance(usual float64) float64 {
	if t := j.options.Tolerance; t != nil {
		return *t
	}
	return usual
}

// runAlgorithm also makes the checks that are still due. It returns an error only
// if the host has no room for what the algorithm keeps there.
func (j *job) runAlgorithm(algorithm func() []*view) (results []*view, err error) {
	defer hostmem.Recover(&err)
	results = algorithm()
	if len(j.inputMaxima)+len(j.resultMaxima) > 0 {
		j.readAll()
	}
	return results, nil
}

// requireHostMemory ends the job unless the host has room to keep scales, an order
// and the like for so many rows or columns.
func requireHostMemory(lines int) {
	const bytesPerLine = 64
	hostmem.Require(bytesPerLine * int64(lines))
}
