package sparse

import (
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Matrix is a handle on compressed rows on a device, or on an error. Its methods accept a
// nil receiver and nil arguments, as errors.
type Matrix struct {
	// values is a column. The device's copy of the pattern is attached to its storage.
	values  *core.Matrix
	pattern *pattern
}

// Failed returns a matrix that carries err.
func Failed(d *core.Device, t driver.DType, err error) *Matrix {
	return &Matrix{values: core.Failed(d, t, err)}
}

// Handle returns the values of the entries, as a column that must not be written. It stands
// for the whole matrix: it has its error, type and device, and to free it frees all.
func (a *Matrix) Handle() *core.Matrix {
	if a == nil {
		return nil
	}
	return a.values
}

func (a *Matrix) layout() *pattern {
	if a == nil || a.pattern == nil {
		return noPattern
	}
	return a.pattern
}

// Shape returns the counts of rows and columns, which are 0 if a carries an error.
func (a *Matrix) Shape() (rows, cols int) { return a.layout().rows, a.layout().cols }

// Entries returns the count of stored elements.
func (a *Matrix) Entries() int { return len(a.layout().columns) }

// String gives the shape, the count of entries, the type and the device.
func (a *Matrix) String() string {
	m, p := a.Handle(), a.layout()
	if err := m.Err(); err != nil {
		return "failed sparse matrix: " + err.Error()
	}
	return driver.Sprintf("%d×%d sparse %v matrix with %d entries on %v", p.rows, p.cols, m.Type(), len(p.columns), m.Device())
}

// In returns a second handle on a that belongs to s.
func (a *Matrix) In(s *core.Scope) *Matrix { return withPattern(a.Handle().In(s), a.layout()) }

func withPattern(values *core.Matrix, p *pattern) *Matrix {
	if values.Err() != nil {
		p = nil
	}
	return &Matrix{values, p}
}

// Indices returns the row and the column of each entry, in the order of Handle's values.
func (a *Matrix) Indices() (i, j []int32, err error) {
	b, _, p := a.begin("Triplets")
	if b.reserve(8 * int64(len(p.columns))) {
		i, j = rowsOfEntries(p.starts), slices.Clone(p.columns)
	}
	return i, j, b.Call.End()
}

// begin starts an operation on a.
func (a *Matrix) begin(name string) (j *job, values *view, p *pattern) {
	j = newJob(a.Handle().Begin(name), a.Handle().Type())
	return j, j.input(a.Handle()), a.layout()
}

// finish ends the job with a matrix whose values are new scratch.
func (j *job) finish(p *pattern, values *view) *Matrix {
	j.Call.Attach(values.Operand, p.device.Tables)
	return withPattern(j.result(values), p)
}

// fail ends a job that has failed.
func (j *job) fail() *Matrix { return j.finish(noPattern, j.matrix(0, 1)) }
