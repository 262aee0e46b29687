package core

import (
	"sync/atomic"

	"github.com/tilemat/tilemat/internal/driver"
)

// Matrix is a handle on a view of storage, on a linked expression, or on an
// error. Its methods accept a nil receiver and nil arguments, as errors.
type Matrix struct {
	dev   *Device
	node  *node // holds one reference until freed; nil with an error
	err   error
	scope atomic.Pointer[Scope]
	freed atomic.Bool
	// linked makes element-wise operations on the handle lazy.
	linked bool
	// batched marks a batch, and empty one that has no members.
	batched, empty bool
	dtype          driver.DType
}

// Failed returns a matrix that carries err.
func Failed(d *Device, t driver.DType, err error) *Matrix {
	return &Matrix{dev: d, dtype: t, err: err}
}

// Layout returns the shape, type and strides, without a buffer to use. A failed
// matrix is 0×0.
func (m *Matrix) Layout() driver.Operand {
	if m == nil || m.node == nil {
		return driver.Operand{Type: m.Type()}
	}
	o := m.node.view
	o.Buf = nil
	return o
}

// Shape returns the counts of rows and columns.
func (m *Matrix) Shape() (rows, cols int) {
	if m == nil || m.node == nil {
		return 0, 0
	}
	return m.node.view.Rows, m.node.view.Cols
}

// Rows returns the count of rows.
func (m *Matrix) Rows() int {
	rows, _ := m.Shape()
	return rows
}

// Cols returns the count of columns.
func (m *Matrix) Cols() int {
	_, cols := m.Shape()
	return cols
}

// Strides returns the distances, in elements, between rows and between columns.
func (m *Matrix) Strides() (row, col int) {
	o := m.Layout()
	return o.RowStride, o.ColStride
}

// Type returns the element type.
func (m *Matrix) Type() driver.DType {
	if m == nil {
		return driver.Float32
	}
	return m.dtype
}

// Device returns the device, which may be nil if the matrix carries an error.
func (m *Matrix) Device() *Device {
	if m == nil {
		return nil
	}
	return m.dev
}

// IsLinked reports whether element-wise operations on m are lazy.
func (m *Matrix) IsLinked() bool { return m != nil && m.linked }

// Err returns the error that any use of m would give, without waiting.
func (m *Matrix) Err() error {
	switch {
	case m != nil && m.err != nil:
		return m.err
	case m == nil || m.node == nil:
		return driver.Errorf(ErrArgument, "the matrix is nil or was not made by a constructor")
	case m.freed.Load():
		return m.errFreed()
	case m.dev.closed.Load():
		return driver.ErrClosed
	}
	return nil
}

func (m *Matrix) errFreed() error {
	return driver.Errorf(ErrFreed, "a %s matrix was used after it was freed, or its scope closed: Keep lets a matrix outlive its scope", ShapeOf(m.node.view))
}

// Free drops the handle. A second Free does nothing.
func (m *Matrix) Free() {
	if m != nil && m.node != nil && !m.freed.Swap(true) {
		m.node.release()
	}
}

// String gives the shape, type and device.
func (m *Matrix) String() string {
	if m == nil || m.node == nil {
		return "failed matrix: " + m.Err().Error()
	}
	state := ""
	if m.freed.Load() {
		state = "freed "
	} else if m.linked {
		state = "linked "
	}
	if m.batched {
		return driver.Sprintf("%sbatch of %d %s %v matrices on %v", state, m.Count(), ShapeOf(m.node.view), m.dtype, m.dev)
	}
	return driver.Sprintf("%s%s %v matrix on %v", state, ShapeOf(m.node.view), m.dtype, m.dev)
}
