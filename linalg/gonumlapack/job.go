package gonumlapack

import (
	"errors"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/gonumroute"
	"github.com/tilemat/tilemat/internal/lapack"
)

// view is a matrix where a job runs.
type view = lapack.View

// job is one attempt at a routine, on the device or on the host. After an error its steps
// do nothing, and the caller's matrices stay as they were.
type job struct {
	lapack.Workspace
	im       *Implementation
	transfer *gonumroute.Job
	// tests are those of the input that are yet to be made.
	tests []func() bool
}

// errDeclined ends a job whose input is gonum's to deal with, on any device.
var errDeclined = errors.New("left to gonum")

// run tries a routine on the device if its cost repays that, and then on the host.
// If it reports false, no input has changed, and the call is left to gonum.
func (im *Implementation) run(name string, cost gonumroute.Cost, routine func(*job)) bool {
	cost.Type = driver.Float64
	if im.strict || im.router.Repays(cost) {
		err := im.runOn(im.router.Device, name, routine)
		if err == nil || errors.Is(err, errDeclined) {
			return err == nil
		}
		if im.strict {
			panic(err)
		}
	}
	return im.runOn(im.router.Host, name, routine) == nil
}

func (im *Implementation) runOn(dev *core.Device, name string, routine func(*job)) error {
	j := &job{im: im, transfer: im.router.Begin(dev, name)}
	j.Call, j.Scheduler = j.transfer.Call, lapack.Unthrottled{Call: j.transfer.Call}
	if j.OK() {
		routine(j)
	}
	return j.transfer.End()
}

// decline leaves the call to gonum.
func (j *job) decline() { j.Call.Fail(errDeclined) }

// upload returns the whole rectangle of m, for reading.
func (j *job) upload(m matrix) *view { return &view{Operand: j.transfer.Upload(m.whole())} }

// uploadSafe is upload for package lapack, which does not scale what it is given. It
// declines the job if m holds NaN or an infinity, or has an extreme norm.
func (j *job) uploadSafe(m matrix) *view {
	j.require(func() bool { return safe(largest(j.im.survey(m).columnSums)) })
	return j.upload(m)
}

// require declines the job unless a test of its input passes. On a GPU the test is put off
// until the work is queued, when the host would only wait.
func (j *job) require(test func() bool) {
	j.tests = append(j.tests, test)
	if j.OnCPU() {
		j.checkInputs()
	}
}

func (j *job) checkInputs() {
	for _, test := range j.tests {
		if j.OK() && !test() {
			j.decline()
		}
	}
	j.tests = nil
}

// download has the job store v in m. It returns v where the host can read it, if the job is OK.
func (j *job) download(m matrix, v *view) *view {
	j.checkInputs()
	return &view{Operand: j.transfer.Download(m.part(&view{Operand: m.whole()}).Operand, v.Operand)}
}

// overwrite has the job store v in m, which is no input.
func (j *job) overwrite(m matrix, v *view) {
	j.checkInputs()
	j.transfer.Overwrite(m.whole(), v.Operand)
}

// diagonalHas reports whether a matrix from download has such an element on its diagonal.
func (j *job) diagonalHas(v *view, test func(float64) bool) bool {
	if !j.OK() {
		return false
	}
	data := cpu.Slice[float64](v.Buf)
	for i := range min(v.Rows, v.Cols) {
		if test(data[v.Index(i, i)]) {
			return true
		}
	}
	return false
}

// gatherRows returns the matrix whose row i is row order[i] of a.
func (j *job) gatherRows(a *view, order []int32) *view {
	dst := &view{Operand: j.Call.Scratch(a.Type, a.Rows, a.Cols)}
	indices := j.Call.Upload(driver.Int32, len(order), 1, core.Bytes(order))
	m := &driver.Map{Dst: dst.Operand}
	m.Expr.Take(a.Operand, m.Expr.Load(indices.Broadcast(a.Rows, a.Cols)), m.Expr.Apply(driver.Col))
	j.Run(m)
	return dst
}
