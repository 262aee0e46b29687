package linalg

import (
	"context"
	"sync"
	"time"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/small"
)

// On the CPU, the primitives of a small problem would cost far more than its
// arithmetic. So an operation first tries the direct path, which hands the whole
// problem to package small. That path gives no error or warning: at any doubt, about
// the arguments too, it declines, and the operation starts again on the general path.

// The direct path takes a matrix up to these sizes, about where the general one catches up.
const (
	maxDirectSide     = 128 // of the shorter side
	maxDirectElements = 128 * 128
)

// Small reports whether m is a matrix for the direct path. An operation that has one
// takes little time for such arguments, on either path, and waits for no device.
func Small(m *core.Matrix) bool {
	rows, cols := m.Shape()
	if t := m.Type(); t != driver.Float32 && t != driver.Float64 || m.IsBatch() || m.Device().Info().Backend != "cpu" {
		return false
	}
	return rows > 0 && cols > 0 && min(rows, cols) <= maxDirectSide && rows*cols <= maxDirectElements
}

// direct is an operation on the direct path.
type direct struct {
	small.Workspace
	call    *core.Call
	t       driver.DType
	limits  small.Limits
	factors small.Factors
	// bytes counts what has been read and written, for the profile.
	bytes int
}

var directs = sync.Pool{New: func() any { return new(direct) }}

// runDirect runs the algorithm of the named operation on m's device, and reports whether
// its results stand. The algorithm reports whether it could do the work.
func runDirect(ctx context.Context, name string, m *core.Matrix, options *Options, algorithm func(d *direct) bool) bool {
	return Small(m) && runDirectIn(ctx, name, m, m.Type(), options, algorithm)
}

// runDirectIn is runDirect for matrices of the type t, whatever m is.
func runDirectIn(ctx context.Context, name string, m *core.Matrix, t driver.DType, options *Options, algorithm func(d *direct) bool) bool {
	if !options.validTolerance() {
		return false
	}
	d := directs.Get().(*direct)
	d.call, d.t, d.limits, d.bytes = m.Begin(name), t, small.Double, 0
	if d.t == driver.Float32 {
		d.limits = small.Single
	}
	var start time.Time
	if m.Device().Info().Timestamps {
		start = time.Now()
	}
	done := ctx != nil && ctx.Err() == nil && d.call.OK() && algorithm(d)
	if done {
		d.call.Account("Direct", d.bytes, start)
		// In wasm the caller may free an argument during a yield, so none comes before
		// this path or the general one has taken them all.
		d.call.Yield(ctx)
	}
	done = d.call.End() == nil && done
	d.call = nil
	d.Reset()
	directs.Put(d)
	if done && options.Progress != nil {
		options.Progress(1)
	}
	return done
}

// load returns a copy of m or of its transpose, or nil if m is not for the direct path.
func (d *direct) load(m *core.Matrix, transpose bool) *small.Matrix {
	o := d.call.Input(m)
	memory := d.call.HostMemory(o.Buf)
	if memory == nil {
		return nil
	}
	if transpose {
		o = o.T()
	}
	a := d.Zeros(o.Rows, o.Cols)
	if d.t == driver.Float32 {
		small.Load(a, simd.Cast[float32](memory), o.Offset, o.RowStride, o.ColStride)
	} else {
		small.Load(a, simd.Cast[float64](memory), o.Offset, o.RowStride, o.ColStride)
	}
	d.bytes += o.Rows * o.Cols * d.t.Size()
	return a
}

// loadSymmetric is load for a square matrix, of which the options may name one triangle.
func (d *direct) loadSymmetric(m *core.Matrix, triangle Triangle) *small.Matrix {
	a := d.load(m, false)
	if a != nil && triangle != BothTriangles {
		a.Mirror(triangle == LowerTriangle)
	}
	return a
}

// output returns a result and its memory, which is nil if the call has failed.
func (d *direct) output(t driver.DType, rows, cols int) (*core.Matrix, []byte) {
	o := d.call.Scratch(t, rows, cols)
	d.bytes += rows * cols * t.Size()
	return d.call.Matrix(o), d.call.HostMemory(o.Buf)
}

// result rounds a to a matrix for the caller.
func (d *direct) result(a *small.Matrix) *core.Matrix {
	m, memory := d.output(d.t, a.Rows, a.Cols)
	switch {
	case memory == nil:
	case d.t == driver.Float32:
		small.Store(simd.Cast[float32](memory), a)
	default:
		small.Store(simd.Cast[float64](memory), a)
	}
	return m
}

// factor factors m into d.factors, and reports whether it is well behaved.
func (d *direct) factor(method small.Method, m *core.Matrix) bool {
	a := d.load(m, false)
	return a != nil && d.factors.Factor(&d.Workspace, method, a, &d.limits)
}

// solve returns the solution for the right-hand side m, or nil if that is doubtful.
func (d *direct) solve(f *small.Factors, m *core.Matrix) *core.Matrix {
	b := d.load(m, false)
	if b == nil || !d.SafeRightSide(b, &d.limits) {
		return nil
	}
	f.Solve(&d.Workspace, b)
	return d.result(b)
}

func isSquare(m *core.Matrix) bool {
	rows, cols := m.Shape()
	return rows == cols
}

// suitsRightSide reports whether the direct path can take b as the right-hand side for a.
func suitsRightSide(a, b *core.Matrix) bool {
	return Small(b) && b.Type() == a.Type() && b.Rows() == a.Rows()
}
