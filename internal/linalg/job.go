package linalg

import (
	"context"
	"errors"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// job is one operation in progress. After its first error its steps do nothing
// and its reads give zeros, so the algorithms check only to leave loops early.
type job struct {
	call    *core.Call
	ctx     context.Context
	name    string
	options Options
	pace    pace
	err     error
	warning error
	// rank is the numerical rank, where the operation found one.
	rank int
	// hasty and assumed are explained in read.go.
	hasty   bool
	assumed []*view
	scratch []*view
	// unchecked has the maxima of results, which come back with the next read.
	// It sets overflowed if one is not finite.
	unchecked  []*view
	overflowed bool
}

// begin starts the operation called name on m's device.
func begin(ctx context.Context, name string, m *core.Matrix, options Options) *job {
	j := &job{call: m.Begin(name), ctx: ctx, name: name, options: options}
	j.check()
	if t := options.Tolerance; t != nil && !(*t >= 0 && *t <= 1) {
		j.fail(core.ErrArgument, "the tolerance is %g, and must be from 0 to 1", *t)
	}
	return j
}

// input takes a matrix.
func (j *job) input(m *core.Matrix) *view {
	a := &view{j.call.Input(m)}
	j.check()
	if a.Type == driver.Int32 || a.Type == driver.Float16 {
		j.fail(driver.ErrUnsupported, "not defined for %v: convert the matrix to float32 or float64", a.Type)
	}
	return a
}

func (j *job) requireSquare(a *view) {
	if a.Rows != a.Cols {
		j.fail(core.ErrShape, "the matrix is %d×%d, and must be square", a.Rows, a.Cols)
	}
}

// rightSide takes the b of a·x = b.
func (j *job) rightSide(a *view, m *core.Matrix) *view {
	b := j.input(m)
	j.call.SameType(a.Type, b.Type)
	j.check()
	if a.Rows != b.Rows {
		j.fail(core.ErrShape, "the matrix is %d×%d, so the right-hand side must have %d rows, but it is %d×%d",
			a.Rows, a.Cols, a.Rows, b.Rows, b.Cols)
	}
	return b
}

// finish runs the algorithm, unless the arguments were refused, and ends the
// job. It returns a handle on each result, and a warning in place of no error.
// The work is about so many multiply-adds, as pace counts them.
func (j *job) finish(work float64, algorithm func() []*view) ([]*core.Matrix, error) {
	var results []*core.Matrix
	j.call.Yield(j.ctx)
	if j.check(); j.err == nil {
		j.startPace(work)
		j.hasty = !j.onCPU() && work < j.pace.budget
		attempt := func() []*view {
			views := algorithm()
			if len(j.assumed)+len(j.unchecked) > 0 {
				j.readAll()
			}
			return views
		}
		views := attempt()
		if errors.Is(j.err, errHasty) {
			j.err, j.warning, j.hasty, j.overflowed = nil, nil, false, false
			j.free(j.scratch...)
			views = attempt()
		}
		// A warning already says that the result may be anything.
		if j.overflowed && j.warning == nil {
			j.failOverflow(views[len(views)-1].Type)
		}
		for _, v := range views {
			results = append(results, j.call.Matrix(v.Operand))
		}
		j.endPace()
	}
	if err := j.call.End(); err != nil {
		return nil, err
	}
	return results, j.warning
}

// check takes over the call's error.
func (j *job) check() {
	if err := j.call.Err(); err != nil {
		j.err = err
	}
}

func (j *job) fail(cause error, format string, args ...any) {
	if j.hasty && len(j.assumed) > 0 {
		j.readAll() // the fault may lie in an assumption
	}
	if j.err == nil {
		j.call.Failf(cause, format, args...)
		j.check()
	}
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

func (j *job) onCPU() bool { return j.call.Device().Info().Kind == driver.CPU }

// alloc returns scratch whose columns are contiguous.
func (j *job) alloc(t driver.DType, rows, cols int) *view {
	stride := rows
	// Columns a multiple of a large power of 2 apart would compete for a few
	// cache lines. Padding must not push a matrix past the largest buffer.
	padded := rows + 64/t.Size()
	if j.onCPU() && cols > 1 && rows > 0 && rows*t.Size()%1024 == 0 &&
		float64(padded)*float64(cols*t.Size()) <= float64(j.call.Device().Info().Limits.MaxBuffer) {
		stride = padded
	}
	return (&view{j.output(t, cols, stride).T()}).rows(0, rows)
}

// output returns scratch in row-major order, as callers expect their results.
func (j *job) output(t driver.DType, rows, cols int) *view {
	return j.own(&view{j.call.Scratch(t, rows, cols)})
}

// own notes new scratch, which a hasty attempt must give up if it starts again.
func (j *job) own(v *view) *view {
	if j.check(); j.hasty {
		j.scratch = append(j.scratch, v)
	}
	return v
}

// free gives scratch up before the job ends.
func (j *job) free(views ...*view) {
	for _, v := range views {
		j.call.Release(v.Operand)
	}
}

// send returns scratch that holds the start of data, by columns.
func (j *job) send(t driver.DType, rows, cols int, data []byte) *view {
	return j.own(&view{j.call.Upload(t, cols, rows, data[:rows*cols*t.Size()]).T()})
}

// upload is send for values that are not yet encoded.
func (j *job) upload(t driver.DType, rows, cols int, values []complex128) *view {
	data := make([]byte, len(values)*t.Size())
	for i, v := range values {
		core.Encode(t, data[i*t.Size():], v)
	}
	return j.send(t, rows, cols, data)
}
