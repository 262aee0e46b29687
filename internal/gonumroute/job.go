package gonumroute

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// Job is one of gonum's calls in progress, on the device or on the host. Nothing that
// the call reads is changed until End, and then only if all went well.
type Job struct {
	Call *core.Call

	router *Router
	// copies take the results to the caller's slices.
	copies []driver.Op
	staged [][]uint64
}

// Begin starts a job on dev, which is the router's Device or its Host.
func (r *Router) Begin(dev *core.Device, name string) *Job {
	return &Job{Call: dev.Begin(name), router: r}
}

// OnHost reports that the job reaches the caller's slices with no transfer.
func (j *Job) OnHost() bool { return j.Call.Device() == j.router.Host }

// Upload returns the elements of o, which lies in the caller's memory and is not empty,
// where the job can read them. On the device that is a copy, which the job may overwrite.
func (j *Job) Upload(o driver.Operand) driver.Operand {
	if j.OnHost() {
		return o
	}
	if !o.Contiguous() {
		packed := j.stage(o)
		if j.Call.OK() {
			j.Call.Fail(j.router.CPU.Run(driver.Copy(packed, o), nil))
		}
		o = packed
	}
	if !j.Call.OK() {
		return driver.Dense(nil, o.Type, o.Rows, o.Cols)
	}
	return j.Call.Upload(o.Type, o.Rows, o.Cols, elements(o))
}

// Download waits for src, and has End store it in dst, which lies in the caller's memory.
// It returns where the host can read the elements until then, if the call has not failed.
func (j *Job) Download(dst, src driver.Operand) driver.Operand {
	landing := src
	if !j.OnHost() {
		// A read that fails may have written in part, and the caller's padding may
		// be another goroutine's data: hence the detour.
		landing = j.stage(dst)
		j.read(landing, src)
	}
	j.copies = append(j.copies, driver.Copy(dst, landing))
	return landing
}

// Overwrite is Download for a dst that the call does not read, which can spare the detour.
func (j *Job) Overwrite(dst, src driver.Operand) {
	if j.OnHost() || !dst.Contiguous() {
		j.Download(dst, src)
		return
	}
	j.read(dst, src)
}

func (j *Job) read(dst, src driver.Operand) {
	if j.Call.OK() {
		j.Call.Read(context.Background(), src, elements(dst))
	}
}

// End stores the results, unless the job has failed, and returns its first error.
func (j *Job) End() error {
	for _, op := range j.copies {
		if !j.Call.OK() {
			break
		}
		// By now the input may be gone, so there is no other place to try.
		if err := j.router.CPU.Run(op, nil); err != nil {
			panic(err)
		}
	}
	for _, words := range j.staged {
		j.router.staging.keep(words)
	}
	return j.Call.End()
}

// stage returns contiguous memory on the host, for the type and the shape of o.
func (j *Job) stage(o driver.Operand) driver.Operand {
	var words []uint64
	if j.Call.OK() {
		var err error
		words, err = j.router.staging.take((o.Rows*o.Cols*o.Type.Size() + 7) / 8)
		j.Call.Fail(err)
		j.staged = append(j.staged, words)
	}
	return driver.Dense(cpu.Wrap(words), o.Type, o.Rows, o.Cols)
}

// elements returns the memory of a contiguous operand on the host.
func elements(o driver.Operand) []byte {
	return cpu.Slice[byte](o.Buf)[o.Offset*o.Type.Size():][:o.Rows*o.Cols*o.Type.Size()]
}
