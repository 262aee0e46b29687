package core

import (
	"context"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/driver"
)

// FromJS is FromBytes from a Uint8Array, which makes no stop in Go's heap on
// its way to a GPU.
func FromJS(p Place, t driver.DType, rows, cols int, data js.Value) *Matrix {
	c := p.Begin("FromSlice")
	return c.Result(c.uploadJS(driver.Dense(nil, t, rows, cols), data))
}

// uploadJS returns scratch of the type, shape and count of like that holds data.
func (c *Call) uploadJS(like driver.Operand, data js.Value) driver.Operand {
	size := data.Length()
	c.checkLength(like, size)
	dst := c.scratchFor(&like, like.Type, like.Rows, like.Cols)
	if !c.OK() || size == 0 {
		return dst
	}
	if host, ok := dst.Buf.(driver.HostBuffer); ok {
		c.moved(js.CopyBytesToGo(host.Bytes(), data))
	} else if gpu, ok := c.dev.drv.(driver.JSDevice); ok && size%4 == 0 {
		c.moved(size)
		c.Fail(gpu.WriteJS(dst.Buf, 0, data))
	} else if staged := c.hostBytes(size); c.OK() {
		js.CopyBytesToGo(staged, data)
		c.write(dst, staged)
	}
	return dst
}

// SetDataJS is SetData from a Uint8Array of m's type.
func (m *Matrix) SetDataJS(data js.Value) error {
	c := m.Begin("SetData")
	dst := c.transferred(c.outputBatch(m, true))
	c.Copy(dst, c.uploadJS(dst, data))
	return c.End()
}

// ReadJS is ReadInto a Uint8Array.
func (m *Matrix) ReadJS(ctx context.Context, dst js.Value) error {
	c := m.Begin("Read")
	size := dst.Length()
	c.read(ctx, c.transferred(c.inputBatch(m)), size, func(b driver.Buffer, offset int) error {
		drv := c.dev.drv
		if gpu, ok := drv.(driver.JSDevice); ok {
			return gpu.ReadJS(ctx, b, offset, dst)
		}
		if host, ok := b.(driver.HostBuffer); ok {
			js.CopyBytesToJS(dst, host.Bytes()[offset:offset+size])
			return nil
		}
		staged := make([]byte, size)
		err := drv.Read(ctx, b, offset, staged)
		js.CopyBytesToJS(dst, staged)
		return err
	})
	return c.End()
}

// GPUBuffer submits the queued work and returns the GPUBuffer in which m's
// Layout locates its elements. It is valid while m is.
func (m *Matrix) GPUBuffer() (js.Value, error) {
	c := m.Begin("GPUBuffer")
	c.RefuseBatch(m, "take Stacked first")
	n := c.pin(m)
	buffer := js.Undefined()
	if !n.stored() {
		c.Failf(ErrArgument, "a link has no buffer: take a Copy first")
	}
	if !c.OK() {
		return buffer, c.End()
	}
	if gpu, ok := c.dev.drv.(driver.JSDevice); ok {
		var err error
		buffer, err = gpu.GPUBuffer(n.view.Buf)
		c.Fail(err)
	} else {
		c.Failf(driver.ErrUnsupported, "a matrix on %v has no GPUBuffer", c.dev)
	}
	return buffer, c.End()
}
