//go:build js && wasm

package main

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/wasm/wire"
)

// job is one call of an operation. Its request is a Request of web/src/solvers.ts, which has
// checked the type of each argument and option.
type job struct {
	loan
	*devices
	request, args, options js.Value

	ctx    context.Context
	cancel context.CancelFunc
	// scope owns every matrix that the job makes.
	scope *core.Scope
}

// An operation returns its results, which may come with an error.
type operation func(j *job) ([]*core.Matrix, error)

var operations = map[string]operation{}

func newJob(request js.Value) *job {
	j := &job{request: request, args: request.Get("args"), options: request.Get("options")}
	j.send, j.start, j.mailbox, j.answers = request.Get("send"), request.Get("start"), request.Get("mailbox"), make(chan js.Value, 1)
	j.ctx, j.cancel = context.WithCancel(context.Background())
	return j
}

// run does the job, and tells JavaScript of its end.
func (j *job) run() {
	delivered, err := j.compute()
	j.cancel()
	j.ended = true
	var failure any
	if err != nil {
		described := map[string]any{"code": wire.ErrorCode(err), "message": err.Error()}
		if members, causes := wire.FailedMembers(err); members != nil {
			described["members"], described["causes"] = members, causes
		}
		failure = described
	}
	j.request.Call("finish", delivered, failure)
}

// compute runs the operation, and reports whether it has handed over all its results.
func (j *job) compute() (delivered bool, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			delivered, err = false, errors.New(driver.Sprintf("a fault in tilemat: %v", fault))
		}
	}()
	run := operations[j.request.Get("name").String()]
	if run == nil {
		return false, errors.New("tilemat-solvers.wasm is not of this version of the package")
	}
	if j.devices, err = borrowDevices(&j.loan, j.request.Get("device")); err != nil {
		return false, err
	}
	defer j.giveBack()
	j.scope = j.work.NewScope()
	defer j.scope.Close()

	results, err := run(j)
	if len(results) == 0 || results[0] == nil {
		return false, err
	}
	for _, m := range results {
		j.scope.Adopt(m)
		if failure := j.handOver(m); failure != nil {
			return false, failure
		}
	}
	return true, err
}

// int returns an argument that is an integer.
func (j *job) int(i int) int { return j.args.Index(i).Int() }

// matrix returns an argument that is a matrix.
func (j *job) matrix(i int) *core.Matrix { return j.input(j.int(i)) }

// input returns, on the device that the job computes on, the matrix that has a number in the loan.
func (j *job) input(number int) *core.Matrix {
	if j.work != j.library {
		return j.copyOf(number)
	}
	m, _ := j.view(number)
	return m
}

// copyOf is input for a matrix that the loan need not keep.
func (j *job) copyOf(number int) *core.Matrix {
	m, b := j.view(number)
	defer b.release()
	defer m.Free()
	return m.To(j.ctx, j.scope)
}

// view returns a matrix over a buffer that the loan has taken, and that buffer.
func (j *job) view(number int) (*core.Matrix, *buffer) {
	b := &buffer{loan: &j.loan, number: number}
	o, count := driver.Operand{Buf: b}, 0
	answer, err := j.ask(opDescribe, number)
	if err != nil {
		return core.Failed(j.library, o.Type, err), b
	}
	answer.Layout(&o)
	answer.Ints(&count, &b.size)

	var m *core.Matrix
	c := j.library.Begin("Take")
	if count < 0 {
		m = c.Matrix(o)
	} else {
		m = c.BatchMatrix(o, count)
	}
	_ = c.End() // m carries it
	j.scope.Adopt(m)
	return m, b
}

// handOver gives JavaScript a copy of m, as a matrix of the library's.
func (j *job) handOver(m *core.Matrix) error {
	if m.Device() != j.library {
		m = m.To(j.ctx, j.library)
		defer m.Free()
	}
	count := -1
	if m.IsBatch() {
		count = m.Count()
	}
	c := m.Begin("Copy")
	o := c.InputBatch(m)
	var err error
	if c.OK() {
		j.message.Write()
		j.message.Operands(&o)
		_, err = j.call(opCopy, j.post(), count)
	}
	return errors.Join(c.End(), err)
}

// countSteps returns the function that reports progress, or nil if the caller wants none.
func (j *job) countSteps() func(done, total int) {
	if report := j.request.Get("progress"); report.Truthy() {
		return func(done, total int) { report.Invoke(done, total) }
	}
	return nil
}

// progress is countSteps for a fraction.
func (j *job) progress() func(fraction float64) {
	if report := j.countSteps(); report != nil {
		return func(fraction float64) { report(int(fraction*wire.ProgressSteps), wire.ProgressSteps) }
	}
	return nil
}

// tolerance returns that option, or nil.
func (j *job) tolerance() *float64 {
	if t := j.options.Get("tolerance"); !t.IsUndefined() {
		return new(t.Float())
	}
	return nil
}

func (j *job) flag(option string) bool { return j.options.Get(option).Truthy() }

// one returns the one result of a function as a list.
func one(m *core.Matrix, err error) ([]*core.Matrix, error) { return []*core.Matrix{m}, err }
