package core

import (
	"context"
	"errors"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
)

func elementCount(o *driver.Operand) int { return o.Members() * o.Rows * o.Cols }

func byteLen(o driver.Operand) int { return elementCount(&o) * o.Type.Size() }

// contiguous reports whether o's members are row-major, and follow each other with no gaps.
func contiguous(o *driver.Operand) bool {
	return o.Contiguous() && (o.Members() == 1 || o.BatchStride == o.Rows*o.Cols)
}

// transferred returns the part of o that is read or written: no rows of an empty batch.
func (c *Call) transferred(o driver.Operand) driver.Operand {
	if c.noMembers() {
		o.Rows = 0
	}
	return o
}

// checkLength fails the call unless a host array of so many bytes fills o.
func (c *Call) checkLength(o driver.Operand, bytes int) bool {
	if c.checkBatchShape(o.Members(), o.Rows, o.Cols) && bytes != byteLen(o) {
		c.Failf(ErrShape, "%s has %d elements, and the data has %d", describe(o.Members(), "", o.Rows, o.Cols), elementCount(&o), bytes/o.Type.Size())
	}
	return c.OK()
}

// hostBytes returns a new array in Go's heap, or fails the call if there is no room for it.
func (c *Call) hostBytes(size int) []byte {
	if !c.OK() {
		return nil
	}
	data, err := hostmem.Make[byte](size)
	c.Fail(err)
	return data
}

// Upload returns scratch that holds data, in row-major order.
func (c *Call) Upload(t driver.DType, rows, cols int, data []byte) driver.Operand {
	c.checkLength(driver.Dense(nil, t, rows, cols), len(data))
	dst := c.Scratch(t, rows, cols)
	c.write(dst, data)
	return dst
}

// write copies data to a contiguous dst that starts a word. If it ends inside
// one, the rest of that word is lost.
func (c *Call) write(dst driver.Operand, data []byte) {
	if !c.OK() || c.dry {
		return
	}
	c.moved(len(data))
	offset, whole := dst.Offset*dst.Type.Size(), len(data)&^3
	if whole > 0 {
		c.Fail(c.dev.drv.Write(dst.Buf, offset, data[:whole]))
	}
	if whole < len(data) && c.OK() {
		c.Fail(c.dev.drv.Write(dst.Buf, offset+whole, []byte{data[whole], data[whole+1], 0, 0}))
	}
}

// Write stores data, in row-major order and member after member, in any view.
func (c *Call) Write(dst driver.Operand, data []byte) {
	if !c.checkLength(dst, len(data)) {
		return
	}
	if contiguous(&dst) && !dst.Conj && (dst.Offset*dst.Type.Size()|len(data))%4 == 0 {
		c.write(dst, data)
		return
	}
	staged := c.scratchFor(&dst, dst.Type, dst.Rows, dst.Cols)
	c.write(staged, data)
	c.Copy(dst, staged)
	c.Release(staged)
}

// Read waits for any view and fills dst with it, in row-major order and member after
// member. It fails if what the call has taken depends on a bad index.
func (c *Call) Read(ctx context.Context, src driver.Operand, dst []byte) {
	c.read(ctx, src, len(dst), func(b driver.Buffer, offset int) error { return c.dev.drv.Read(ctx, b, offset, dst) })
}

// read has fetch copy so many bytes from a buffer where src is contiguous.
func (c *Call) read(ctx context.Context, src driver.Operand, bytes int, fetch func(b driver.Buffer, offset int) error) {
	if !c.checkLength(src, bytes) || !c.checkContext(ctx) {
		return
	}
	if !contiguous(&src) || src.Conj {
		src = c.Clone(src)
		defer c.Release(src)
	}
	// The elements are asked for first, so that they are those of the moment of the call.
	if c.OK() && bytes > 0 {
		c.moved(bytes)
		c.Fail(fetch(src.Buf, src.Offset*src.Type.Size()))
		if c.err != nil {
			c.dev.dropTables() // A table may be what failed, and would fail all its later users.
		}
		if errors.Is(c.err, driver.ErrOutOfMemory) {
			c.dev.Collect() // A browser reports this too late for allocate to have collected.
		}
	}
	c.awaitIndexChecks(ctx)
}

// checkContext is Yield without the pause, during which other work could be queued.
func (c *Call) checkContext(ctx context.Context) bool {
	if ctx == nil {
		c.Fail(errNoContext)
	} else {
		c.Fail(ctx.Err())
	}
	return c.OK()
}

// ReadInto waits for m and fills dst with its elements, which must be of type t.
func (m *Matrix) ReadInto(ctx context.Context, t driver.DType, dst []byte) error {
	c := m.Begin("Read")
	c.SameType(m.Type(), t)
	c.Read(ctx, c.transferred(c.inputBatch(m)), dst)
	return c.End()
}

// ReadWith is ReadInto an array that allocate makes for so many elements, once
// it is known that the matrix can be read.
func (m *Matrix) ReadWith(ctx context.Context, t driver.DType, allocate func(elements int) ([]byte, error)) error {
	c := m.Begin("Read")
	c.SameType(m.Type(), t)
	src := c.transferred(c.inputBatch(m))
	if !contiguous(&src) { // a broadcast view may be too large to hold
		src = c.Clone(src)
	}
	if c.OK() {
		dst, err := allocate(elementCount(&src))
		c.Fail(err)
		c.Read(ctx, src, dst)
	}
	return c.End()
}

// Data waits for m and returns its elements in row-major order.
func (m *Matrix) Data(ctx context.Context) (data []byte, err error) {
	err = m.ReadWith(ctx, m.Type(), func(n int) (_ []byte, err error) {
		data, err = hostmem.Make[byte](n * m.Type().Size())
		return data, err
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// At waits for element (i, j) and returns it.
func (m *Matrix) At(ctx context.Context, i, j int) (complex128, error) {
	c := m.Begin("At")
	c.RefuseBatch(m, "use Member, or read a 1×1 Block with Data")
	c.checkElement(m, i, j)
	n := c.pin(m)
	if c.OK() {
		w := block(i, j, 1, 1)
		n = w.onto(n, m.Rows(), m.Cols())
	}
	return c.item(ctx, c.materialize(n))
}

func (c *Call) checkElement(m *Matrix, i, j int) {
	if i < 0 || j < 0 || i >= m.Rows() || j >= m.Cols() {
		c.failOutside(m, driver.Sprintf("element (%d, %d)", i, j))
	}
}

// Item waits for the one element of a 1×1 matrix and returns it.
func (m *Matrix) Item(ctx context.Context) (complex128, error) {
	c := m.Begin("Item")
	c.RefuseBatch(m, "use Member, or read all members with Data")
	if m.Rows() != 1 || m.Cols() != 1 {
		c.Failf(ErrShape, "the matrix is %s, not 1×1", ShapeOf(m.Layout()))
	}
	return c.item(ctx, c.Input(m))
}

// item ends the call with the element of a 1×1 operand.
func (c *Call) item(ctx context.Context, o driver.Operand) (complex128, error) {
	data := make([]byte, o.Type.Size())
	c.Read(ctx, o, data)
	if err := c.End(); err != nil {
		return 0, err
	}
	return Decode(o.Type, data), nil
}

// Wait returns when the work queued on m is done, with any error that it met.
func (m *Matrix) Wait(ctx context.Context) error {
	c := m.Begin("Wait")
	o := c.transferred(c.inputBatch(m)).Member(0)
	// Only a read reports what went wrong with a buffer.
	o.Rows, o.Cols, o.Conj = min(o.Rows, 1), min(o.Cols, 1), false
	c.Read(ctx, o, make([]byte, byteLen(o)))
	return c.End()
}

// Set stores v at (i, j).
func (m *Matrix) Set(i, j int, v complex128) error {
	c := m.Begin("Set")
	c.checkElement(m, i, j)
	dst := c.outputBatch(m, false)
	c.assign(dst.Block(i, j, 1, 1), constantNode(dst.Type, 1, 1, c.Scalar(dst.Type, v)))
	return c.End()
}

// SetData stores elements of type t, given in row-major order.
func (m *Matrix) SetData(t driver.DType, data []byte) error {
	c := m.Begin("SetData")
	c.SameType(m.Type(), t)
	c.Write(c.transferred(c.outputBatch(m, true)), data)
	return c.End()
}

// fetch is inputBatch for a matrix on any device. It waits if that is another one.
func (c *Call) fetch(ctx context.Context, m *Matrix) driver.Operand {
	if m.Device() == c.dev || !c.OK() {
		return c.inputBatch(m)
	}
	from := m.Begin(c.name)
	src := from.inputBatch(m)
	if from.batched {
		c.meet(from.batchCount)
	}
	o := c.transferFrom(ctx, from, c.transferred(src))
	o.Rows = src.Rows
	c.adoptError(from.End())
	return o
}

// transferFrom copies src, an operand of a call on another device, into scratch.
// A host buffer on either side spares a copy in between.
func (c *Call) transferFrom(ctx context.Context, from *Call, src driver.Operand) driver.Operand {
	c.adoptError(from.err)
	dst := c.scratchFor(&src, src.Type, src.Rows, src.Cols)
	if !c.OK() {
		return dst
	}
	size := byteLen(dst)
	if host, ok := dst.Buf.(driver.HostBuffer); ok {
		from.Read(ctx, src, host.Bytes()[:size])
	} else if _, ok := src.Buf.(driver.HostBuffer); ok {
		from.read(ctx, src, size, func(b driver.Buffer, offset int) error {
			err := from.dev.drv.Wait(ctx)
			if err == nil {
				c.write(dst, b.(driver.HostBuffer).Bytes()[offset:offset+size])
			}
			return err
		})
	} else if data := c.hostBytes(size); c.OK() {
		from.Read(ctx, src, data)
		c.adoptError(from.err)
		c.write(dst, data)
	}
	c.adoptError(from.err)
	return dst
}

// To returns a copy of m at p. It waits for m if that is on another device.
func (m *Matrix) To(ctx context.Context, p Place) *Matrix {
	c := p.Begin("To")
	if m.Device() == c.dev {
		return c.Result(c.evaluate(c.pinBatch(m)))
	}
	if m != nil && c.scope == nil {
		c.scope = m.scope.Load()
	}
	return c.Result(c.fetch(ctx, m))
}

// CopyFrom stores src, which has m's shape and may be on any device.
func (m *Matrix) CopyFrom(ctx context.Context, src *Matrix) error {
	c := m.Begin("CopyFrom")
	dst := c.outputBatch(m, true)
	o := c.fetch(ctx, src)
	c.SameType(dst.Type, o.Type)
	c.sameShape(dst, o)
	c.Copy(dst, o)
	return c.End()
}

func (c *Call) sameShape(a, b driver.Operand) {
	if a.Rows != b.Rows || a.Cols != b.Cols {
		c.Failf(ErrShape, "the shapes %s and %s differ", ShapeOf(a), ShapeOf(b))
	}
}
