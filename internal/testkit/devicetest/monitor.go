package devicetest

import (
	"context"
	"reflect"
	"sync"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// Monitor stands between the matrix API and a back end. It counts buffers,
// fails calls on request, imposes smaller limits, and reports to the test any
// use of a freed buffer or of an expression past the contract's bounds. Its
// buffers are not host buffers, so it is treated as a GPU is.
type Monitor struct {
	driver.Device
	tb   testing.TB
	info driver.Info

	mu           sync.Mutex
	live         map[*monitored]bool
	bytes, peak  int64
	countdown    int
	fault        error
	faultReached bool
}

type monitored struct{ driver.Buffer }

// NewMonitor wraps drv. Limits that are not 0 replace its MaxBuffer, Memory and
// MaxBindings. Closing the monitor leaves drv open.
func NewMonitor(tb testing.TB, drv driver.Device, limits driver.Limits) *Monitor {
	m := &Monitor{Device: drv, tb: tb, info: *drv.Info(), live: map[*monitored]bool{}}
	if limits.MaxBuffer != 0 {
		m.info.Limits.MaxBuffer = limits.MaxBuffer
	}
	if limits.Memory != 0 {
		m.info.Limits.Memory = limits.Memory
	}
	if limits.MaxBindings != 0 {
		m.info.Limits.MaxBindings = limits.MaxBindings
	}
	return m
}

// FailAfter lets so many calls pass, and makes the next one return err.
func (m *Monitor) FailAfter(calls int, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.countdown, m.fault, m.faultReached = calls, err, false
}

// Disarm cancels FailAfter, and reports whether its call was reached.
func (m *Monitor) Disarm() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fault = nil
	return m.faultReached
}

// Usage returns the count of buffers not yet freed, and the most bytes there have been.
func (m *Monitor) Usage() (buffers int, peakBytes int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.live), m.peak
}

func (m *Monitor) inject() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.countdown--; m.fault == nil || m.countdown != -1 {
		return nil
	}
	m.faultReached = true
	return m.fault
}

func (m *Monitor) unwrap(b driver.Buffer) driver.Buffer {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.live[b.(*monitored)] {
		m.tb.Error("a freed buffer was used")
	}
	return b.(*monitored).Buffer
}

// Info implements driver.Device.
func (m *Monitor) Info() *driver.Info { return &m.info }

// Close implements driver.Device.
func (m *Monitor) Close() error { return nil }

// Alloc implements driver.Device.
func (m *Monitor) Alloc(size int) (driver.Buffer, error) {
	if err := m.inject(); err != nil {
		return nil, err
	}
	m.mu.Lock()
	full := m.info.Limits.Memory != 0 && m.bytes+int64(size) > m.info.Limits.Memory
	m.mu.Unlock()
	if full {
		return nil, driver.ErrOutOfMemory
	}
	inner, err := m.Device.Alloc(size)
	if err != nil {
		return nil, err
	}
	b := &monitored{inner}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.live[b] = true
	m.bytes += int64(b.Size())
	m.peak = max(m.peak, m.bytes)
	return b, nil
}

// Free implements driver.Device.
func (m *Monitor) Free(b driver.Buffer) {
	m.Device.Free(m.unwrap(b))
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.live, b.(*monitored))
	m.bytes -= int64(b.Size())
}

// Write implements driver.Device.
func (m *Monitor) Write(b driver.Buffer, offset int, src []byte) error {
	if offset%4 != 0 || len(src)%4 != 0 {
		m.tb.Errorf("a write of %d bytes at %d is not aligned", len(src), offset)
	}
	if err := m.inject(); err != nil {
		return err
	}
	return m.Device.Write(m.unwrap(b), offset, src)
}

// Read implements driver.Device.
func (m *Monitor) Read(ctx context.Context, b driver.Buffer, offset int, dst []byte) error {
	if err := m.inject(); err != nil {
		return err
	}
	return m.Device.Read(ctx, m.unwrap(b), offset, dst)
}

// Wait implements driver.Device.
func (m *Monitor) Wait(ctx context.Context) error {
	if err := m.inject(); err != nil {
		return err
	}
	return m.Device.Wait(ctx)
}

// Run implements driver.Device.
func (m *Monitor) Run(op driver.Op, meter *driver.Meter) error {
	if err := m.inject(); err != nil {
		return err
	}
	buffers := map[driver.Buffer]bool{}
	op = m.translate(reflect.ValueOf(op), buffers).Interface().(driver.Op)
	if len(buffers) > m.info.Limits.MaxBindings {
		m.tb.Errorf("a %s names %d buffers", op.Name(), len(buffers))
	}
	return m.Device.Run(op, meter)
}

// translate returns a deep copy of part of a primitive, on the inner buffers.
func (m *Monitor) translate(v reflect.Value, buffers map[driver.Buffer]bool) reflect.Value {
	switch part := v.Interface().(type) {
	case driver.Operand:
		if part.Buf != nil {
			part.Buf = m.unwrap(part.Buf)
			buffers[part.Buf] = true
		}
		return reflect.ValueOf(part)
	case driver.Expr:
		if len(part.Code) > driver.MaxInstrs || len(part.Inputs) > driver.MaxInputs || len(part.Scalars) > driver.MaxScalars {
			m.tb.Errorf("an expression has %d instructions, %d inputs and %d scalars", len(part.Code), len(part.Inputs), len(part.Scalars))
		}
	case []driver.Instr, []complex128:
		return v
	}
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil():
		copied := reflect.New(v.Type().Elem())
		copied.Elem().Set(m.translate(v.Elem(), buffers))
		return copied
	case v.Kind() == reflect.Struct:
		copied := reflect.New(v.Type()).Elem()
		for i := range v.NumField() {
			copied.Field(i).Set(m.translate(v.Field(i), buffers))
		}
		return copied
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		copied := reflect.New(v.Type()).Elem()
		if v.Kind() == reflect.Slice {
			copied.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		}
		for i := range v.Len() {
			copied.Index(i).Set(m.translate(v.Index(i), buffers))
		}
		return copied
	}
	return v
}
