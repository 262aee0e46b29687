package core

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
)

// Call is one operation in progress, on one goroutine. It turns matrices into
// operands and keeps their storage alive, owns scratch buffers, runs primitives
// under the operation's name, and remembers the first error, after which its
// methods do nothing and return operands without a buffer.
//
//	c := a.Begin("Double")
//	src := c.Input(a)
//	dst := c.Scratch(src.Type, src.Rows, src.Cols)
//	c.Run(...)
//	return c.Result(dst)
//
// The packages blas, lapack and linalg queue their work on a Call too, and keep no
// error of their own. A Call ends with exactly one End or Result, and must not be
// used afterwards.
type Call struct {
	dev     *Device
	name    string
	account *account
	scope   *Scope
	err     error
	// linked reports that the call has taken a linked matrix.
	linked bool
	// dry is set during DryRun.
	dry bool
	// batched reports that the results are batches of batchCount members, and plainTarget
	// that the call writes to a matrix that is not one (batch.go).
	batched, plainTarget bool
	batchCount           int

	// pinned are the values of the matrices that the call has taken.
	pinned  []*node
	scratch []*allocation
	results []*Matrix
	targets []target
	// pending lists the index checks that the call's inputs depend on, and its own.
	pending indexChecks

	// What follows is kept between calls, to spare small operations the allocations.
	builder builder
	mapOp   driver.Map
	gemmOp  driver.Gemm
}

// allocation is a new buffer, with room for the first handle on it.
type allocation struct {
	storage storage
	node    node
	matrix  Matrix
}

// target is storage that the call writes.
type target struct {
	store *storage
	// replaced reports that nothing of the old contents remains.
	replaced bool
}

var calls = sync.Pool{New: func() any { return new(Call) }}

// Begin starts an operation on d. The name appears in its errors and the profile.
func (d *Device) Begin(name string) *Call {
	c := calls.Get().(*Call)
	c.dev, c.name = d, name
	if d == nil || d.drv == nil {
		c.Failf(ErrArgument, "the device is nil or was not opened")
	} else if d.closed.Load() {
		c.Fail(driver.ErrClosed)
	}
	return c
}

// Begin starts an operation on m's device, which has failed if m has. Its
// results join the scope of m, or of another matrix that it takes.
func (m *Matrix) Begin(name string) *Call {
	if m != nil && m.node != nil {
		c := m.dev.Begin(name)
		c.scope = m.scope.Load()
		return c
	}
	c := calls.Get().(*Call)
	c.dev, c.name = m.Device(), name
	c.hold(m)
	return c
}

// Device returns the device that the call runs on.
func (c *Call) Device() *Device { return c.dev }

// Err returns the first error.
func (c *Call) Err() error { return c.err }

// OK reports that there has been no error.
func (c *Call) OK() bool { return c.err == nil }

// Fail records err, if it is not nil, with the operation's name before it.
func (c *Call) Fail(err error) {
	if err != nil && c.err == nil {
		c.err = driver.Errorf(err, "%s: %v", c.name, err)
	}
}

// Failf records an error that matches cause. The format is driver.Sprintf's.
func (c *Call) Failf(cause error, format string, args ...any) {
	if c.err == nil {
		c.Fail(driver.Errorf(cause, format, args...))
	}
}

// NameArgument adds to the call's error the name of the argument that caused it.
func (c *Call) NameArgument(argument string) {
	if c.err != nil {
		c.err = driver.Errorf(c.err, "%v (argument %s)", c.err, argument)
	}
}

// adoptError records an error that already names the operation it came from.
func (c *Call) adoptError(err error) {
	if c.err == nil {
		c.err = err
	}
}

// Yield is the package's Yield for a call. It reports whether the call may go on.
func (c *Call) Yield(ctx context.Context) bool {
	if c.err == nil {
		c.Fail(Yield(ctx))
	}
	return c.err == nil
}

// pin is hold for a plain matrix.
func (c *Call) pin(m *Matrix) *node {
	if m.IsBatch() {
		c.RefuseBatch(m, "pass one Member at a time")
	}
	return c.hold(m)
}

// hold keeps m's value alive until the call ends. After an error it returns a
// node that has only m's shape and type.
func (c *Call) hold(m *Matrix) *node {
	switch {
	case c.err != nil:
	case m == nil || m.node == nil:
		if m != nil {
			c.adoptError(m.err)
		}
		c.Fail(m.Err())
	case m.dev != c.dev:
		c.Failf(ErrDeviceMismatch, "a %v meets another device, %v: move it there with To", m, c.dev)
	case m.freed.Load() || !m.node.tryRetain():
		c.Fail(m.errFreed())
	default:
		c.pinned = append(c.pinned, m.node)
		c.linked = c.linked || m.linked
		if s := m.scope.Load(); s != nil && (c.scope == nil || s.serial > c.scope.serial) {
			c.scope = s
		}
		return m.node
	}
	return viewNode(m.Layout())
}

// Input returns the elements of m for reading, computing them if m is linked.
// It fails if m carries an error, is freed, lies on another device or is a batch.
func (c *Call) Input(m *Matrix) driver.Operand { return c.materialize(c.pin(m)) }

// materialize returns the elements of n. Those of a link are computed into scratch.
func (c *Call) materialize(n *node) driver.Operand {
	if n.stored() {
		c.inheritIndexChecks(n.store)
		return n.view
	}
	return c.evaluate(n)
}

// Output returns the elements of m for reading and writing. It also fails if m
// is linked, or shows one element in several places.
func (c *Call) Output(m *Matrix) driver.Operand { return c.target(m, c.pin(m), false) }

// Overwrite is Output for a call that sets every element of m and reads none.
func (c *Call) Overwrite(m *Matrix) driver.Operand { return c.target(m, c.pin(m), true) }

// target notes that the call writes m, whose node is n.
func (c *Call) target(m *Matrix, n *node, overwrite bool) driver.Operand {
	switch {
	case c.err != nil:
	case !m.linked && !n.stored() && n.window != nil:
		c.Failf(ErrReadOnly, "the target is Stacked or AsRows of members whose strides allow no view: write to the batch, or to a Copy")
	case m.linked || !n.stored():
		c.Failf(ErrReadOnly, "the target is a link or a constant: write to its source, or to a Copy")
	case repeatsElements(&n.view):
		c.Failf(ErrReadOnly, "the target is a %s view that shows one element in several places", ShapeOf(n.view))
	case n.store != nil && !m.empty:
		whole := overwrite && elementCount(&n.view) == int(n.store.elements)
		c.targets = append(c.targets, target{n.store, whole})
	}
	if !overwrite {
		c.inheritIndexChecks(n.store)
	}
	return n.view
}

// SameType fails the call unless a and b are one type.
func (c *Call) SameType(a, b driver.DType) {
	if a != b {
		c.Failf(ErrType, "%v and %v do not mix: convert one of them", a, b)
	}
}

// checkShape fails the call unless a matrix can have the shape.
func (c *Call) checkShape(rows, cols int) bool {
	if rows < 0 || cols < 0 {
		c.Failf(ErrShape, "%d×%d has a negative dimension", rows, cols)
	} else if max(rows, cols) > driver.MaxElements || int64(rows)*int64(cols) > driver.MaxElements {
		c.Failf(driver.ErrTooLarge, "%d×%d is too large: a matrix holds at most %d elements", rows, cols, driver.MaxElements)
	}
	return c.err == nil
}

// Scratch returns a row-major operand with any contents. It lasts until Release
// or the end of the call, unless Matrix or Result makes a matrix of it.
func (c *Call) Scratch(t driver.DType, rows, cols int) driver.Operand {
	return c.ScratchBatch(t, 1, rows, cols)
}

// ScratchBatch is Scratch for count members, one after another. If the count is 0, the
// operand has no room for an element, and nothing may be run on it.
func (c *Call) ScratchBatch(t driver.DType, count, rows, cols int) driver.Operand {
	if !c.checkBatchShape(count, rows, cols) {
		return driver.Dense(nil, t, rows, cols)
	}
	size := int64(count) * int64(rows) * int64(cols) * int64(t.Size())
	if limit := c.dev.info.Limits.MaxBuffer; size > int64(limit) {
		c.Failf(driver.ErrTooLarge, "%s is too large: it takes %d bytes, and the largest buffer on %v has %d",
			describe(count, t.String()+" ", rows, cols), size, c.dev, limit)
		return driver.Dense(nil, t, rows, cols)
	}
	a := new(allocation)
	if err := c.dev.allocate(&a.storage, int(size)); err != nil {
		c.Failf(err, "allocating %s: %v", describe(count, t.String()+" ", rows, cols), err)
		return driver.Dense(nil, t, rows, cols)
	}
	a.storage.elements = int32(count * rows * cols)
	c.scratch = append(c.scratch, a)
	if count > 1 {
		return driver.Dense(a.storage.buf, t, rows, cols).Batched(count, rows*cols)
	}
	return driver.Dense(a.storage.buf, t, rows, cols)
}

// scratchIndex returns the position of b among the scratch buffers, or −1.
func (c *Call) scratchIndex(b driver.Buffer) int {
	i := len(c.scratch) - 1
	for i >= 0 && c.scratch[i].storage.buf != b {
		i--
	}
	return i
}

// Release gives up the scratch buffer behind o early. For any other it does nothing.
func (c *Call) Release(o driver.Operand) {
	if i := c.scratchIndex(o.Buf); i >= 0 {
		c.scratch[i].storage.release()
		c.scratch = slices.Delete(c.scratch, i, i+1)
	}
}

// Attempt runs f, and reports whether its outcome stands. If f fails the call with
// an error that matches retry, Attempt forgets that error, releases the scratch that
// f made, and returns false, so that the caller can try another way. f must write
// only its own scratch, release no other, and make no Matrix.
func (c *Call) Attempt(retry error, f func()) bool {
	before := len(c.scratch)
	f()
	if !errors.Is(c.err, retry) {
		return true
	}
	c.rollBack(before)
	return false
}

// rollBack forgets the error, and releases all but the first so many scratch buffers.
func (c *Call) rollBack(kept int) {
	for _, a := range c.scratch[kept:] {
		a.storage.release()
	}
	c.scratch, c.err = slices.Delete(c.scratch, kept, len(c.scratch)), nil
}

// Clone returns a row-major copy of o, with all its members, in scratch.
func (c *Call) Clone(o driver.Operand) driver.Operand { return c.evaluate(viewNode(o)) }

// CopyIfOverlapping returns src, or a copy of it if it overlaps dst.
func (c *Call) CopyIfOverlapping(src, dst driver.Operand) driver.Operand {
	if src.Buf == dst.Buf && Overlap(src, dst) {
		return c.Clone(src)
	}
	return src
}

// Run queues a primitive, whose shapes, types and bounds the caller has checked.
func (c *Call) Run(op driver.Op) {
	if c.err == nil && c.dry {
		c.dev.drv.Prepare(op)
	} else if c.err == nil && !c.noMembers() {
		c.Fail(c.dev.drv.Run(op, c.open().charge(op.Name(), op.Bytes())))
	}
}

// HostMemory returns the memory of an input or of scratch, for a caller that does the
// work itself. It returns nil if the host cannot address b, if the call has failed, or
// if an input may yet turn out to be wrong.
func (c *Call) HostMemory(b driver.Buffer) []byte {
	if host, ok := b.(driver.HostBuffer); ok && c.err == nil && c.pending.Empty() {
		return host.Bytes()
	}
	return nil
}

// Account enters work on HostMemory in the profile, as one run of the named primitive.
// The start is the zero time if the work was not timed.
func (c *Call) Account(primitive string, bytes int, start time.Time) {
	meter := c.open().charge(primitive, int64(bytes))
	meter.Launches.Add(1)
	if !start.IsZero() {
		meter.Nanos.Add(int64(time.Since(start)))
	}
}

// open enters the call in the profile. Calls that do no work, as views, stay out.
func (c *Call) open() *account {
	if c.account == nil {
		c.account = c.dev.profile.account(c.name)
		c.account.calls.Add(1)
	}
	return c.account
}

// moved accounts for a transfer between host and device.
func (c *Call) moved(bytes int) { c.open().transferred.Add(int64(bytes)) }

// Matrix returns a new handle on o, a general view of a scratch buffer or of a
// matrix that the call has taken. If the call fails, even later, the handle
// carries its error.
func (c *Call) Matrix(o driver.Operand) *Matrix {
	if c.err != nil {
		return Failed(c.dev, o.Type, c.err)
	}
	var m *Matrix
	var n *node
	if i := c.scratchIndex(o.Buf); i < 0 {
		m, n = new(Matrix), &node{store: c.pinnedStorage(o.Buf)}
	} else if a := c.scratch[i]; a.node.store != nil {
		m, n = new(Matrix), &node{store: &a.storage}
	} else {
		m, n = &a.matrix, &a.node
		n.store = &a.storage
		n.store.addCleanup()
		c.targets = append(c.targets, target{n.store, false})
	}
	n.view = o
	m.dev, m.dtype, m.node = c.dev, o.Type, n.retain()
	m.batched, m.empty = c.batched || o.Batch > 1, c.noMembers()
	c.results = append(c.results, m)
	return m
}

func (c *Call) pinnedStorage(b driver.Buffer) *storage {
	for _, n := range c.pinned {
		for s := n.store; s != nil; s = s.attached {
			if s.buf == b {
				return s
			}
		}
	}
	return nil
}

// StorageLength returns the count of elements in the storage behind o, which
// came from Input or Output. Of a computed input, only o's own are known.
func (c *Call) StorageLength(o driver.Operand) int {
	if s := c.pinnedStorage(o.Buf); s != nil {
		return int(s.elements)
	}
	return o.Rows * o.Cols
}

// Result ends the call and returns Matrix(o).
func (c *Call) Result(o driver.Operand) *Matrix {
	m := c.Matrix(o)
	_ = c.End() // m carries it
	return m
}

// handle ends the call and returns a new handle on n, which is not computed.
func (c *Call) handle(n *node, linked bool) *Matrix {
	m := Failed(c.dev, n.view.Type, c.err)
	if c.err == nil {
		m.node, m.linked = n.retain(), linked
		m.batched, m.empty = c.batched || n.view.Batch > 1, c.noMembers()
		c.results = append(c.results, m)
	}
	_ = c.End() // m carries it
	return m
}

// End finishes the call and returns its first error.
func (c *Call) End() error {
	c.batched, c.plainTarget = false, false // merging checks runs primitives, whatever the count
	if c.err == nil {
		c.propagateIndexChecks()
	}
	err := c.err
	for _, m := range c.results {
		if err != nil {
			m.Free()
			m.node, m.err = nil, err
		} else if c.scope != nil {
			c.scope.Adopt(m)
		}
	}
	if !c.pending.Empty() {
		releaseChecks(&c.pending)
	}
	for _, a := range c.scratch {
		a.storage.release()
	}
	for _, n := range c.pinned {
		n.release()
	}
	c.dev, c.account, c.scope, c.err, c.linked = nil, nil, nil, nil, false
	c.pinned, c.scratch, c.results = emptied(c.pinned), emptied(c.scratch), emptied(c.results)
	c.targets = emptied(c.targets)
	calls.Put(c)
	return err
}

// emptied returns s with no elements, and none left behind for the collector to keep.
func emptied[T any](s []T) []T {
	var zero T
	for i := len(s) - 1; i >= 0; i-- { // quicker than clear for the usual one or two
		s[i] = zero
	}
	return s[:0]
}

// Wrap returns a matrix over memory that the caller owns and keeps alive, such
// as a Go slice that the CPU back end has wrapped.
func Wrap(p Place, o driver.Operand) *Matrix { return p.Begin("Wrap").handle(viewNode(o), false) }
