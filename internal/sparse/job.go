package sparse

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
	"github.com/tilemat/tilemat/internal/lapack"
)

// view is a dense matrix on the device.
type view = lapack.View

// job is one operation in progress. Its Call keeps the first error, after which steps
// do nothing and reads give zeros.
type job struct {
	lapack.Workspace
	// t is the element type.
	t driver.DType
	// ctx is nil unless the operation may wait.
	ctx context.Context
}

func newJob(c *core.Call, t driver.DType) *job {
	j := &job{t: t}
	j.Call, j.Scheduler = c, lapack.Unthrottled{Call: c} // The solvers bound their queue by their reads.
	if t == driver.Int32 || t == driver.Float16 {
		c.Failf(driver.ErrUnsupported, "not defined for %v: convert to float32 or float64", t)
	}
	return j
}

// input takes a dense matrix of the job's type.
func (j *job) input(m *core.Matrix) *view {
	v := &view{Operand: j.Call.Input(m)}
	j.Call.SameType(j.t, v.Type)
	return v
}

// matrix returns row-major scratch of the job's type. Inlining it would add to the wasm download.
//
//go:noinline
func (j *job) matrix(rows, cols int) *view { return &view{Operand: j.Call.Scratch(j.t, rows, cols)} }

// vector returns a column that holds x.
func (j *job) vector(rows int, x term) *view { return j.set(j.matrix(rows, 1), x) }

// upload returns a column of indices.
func (j *job) upload(indices []int32) *view {
	return &view{Operand: j.Call.Upload(driver.Int32, len(indices), 1, core.Bytes(indices))}
}

// result ends the job with v.
//
//go:noinline
func (j *job) result(v *view) *core.Matrix { return j.Call.Result(v.Operand) }

// reserve reports whether the job may go on, and the host has room for so many bytes more.
func (j *job) reserve(bytes int64) bool {
	j.Call.Fail(func() (err error) {
		defer hostmem.Recover(&err)
		hostmem.Require(bytes)
		return nil
	}())
	return j.OK()
}

// read waits for v, and returns its elements by columns.
func (j *job) read(v *view) []complex128 {
	size := v.Type.Size()
	data, values := make([]byte, v.Rows*v.Cols*size), make([]complex128, v.Rows*v.Cols)
	if j.Call.Yield(j.ctx) {
		j.Call.Read(j.ctx, v.T(), data)
	}
	for i := 0; i < len(values) && j.OK(); i++ {
		values[i] = core.Decode(v.Type, data[i*size:])
	}
	return values
}

// readReal is read for the real parts.
func (j *job) readReal(v *view) (parts []float64) {
	for _, z := range j.read(v) {
		parts = append(parts, real(z))
	}
	return parts
}

// norms waits once, and returns the 2-norm of each column x.
func (j *job) norms(xs ...term) []float64 {
	norms := j.Alloc(j.t.Real(), len(xs), 1)
	defer j.Free(norms)
	for i, x := range xs {
		j.reduce(norms.SubRows(i, 1), driver.Norm, x)
	}
	return j.readReal(norms)
}
