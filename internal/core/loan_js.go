package core

import (
	"context"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/driver"
)

// A Loan lets another wasm module, which cannot reach this one's memory, run one operation on a
// device. It offers what a back end does, on buffers that are known by number, and counts the
// work and the memory as the device's own. Whatever becomes of the borrower, Free releases all.
type Loan struct {
	dev     *Device
	name    string
	account *account
	// held has a handle on each buffer. Number 0 is never used.
	held   []*Matrix
	unused []int
	// pending lists the index checks that the matrices taken so far depend on.
	pending indexChecks
}

// Lend starts a loan for the named operation.
func (d *Device) Lend(name string) *Loan {
	l := &Loan{dev: d, name: name, account: d.profile.account(name), held: make([]*Matrix, 1)}
	l.account.calls.Add(1)
	return l
}

// begin starts a step of the operation, which depends on all that the loan has taken.
func (l *Loan) begin() *Call {
	c := l.dev.Begin(l.name)
	c.account = l.account
	joinChecks(&c.pending, &l.pending)
	return c
}

func (l *Loan) add(m *Matrix) int {
	if last := len(l.unused) - 1; last >= 0 {
		number := l.unused[last]
		l.unused, l.held[number] = l.unused[:last], m
		return number
	}
	l.held = append(l.held, m)
	return len(l.held) - 1
}

// Take adds the buffer of m to the loan, or of a copy that later writes to m do not reach, and
// returns its number.
func (l *Loan) Take(m *Matrix, snapshot bool) (int, error) {
	c := l.begin()
	o := c.inputBatch(m)
	if snapshot {
		o = c.Clone(o)
	}
	joinChecks(&l.pending, &c.pending)
	c.scope = nil
	held := c.Result(o)
	if err := held.Err(); err != nil {
		return 0, err
	}
	return l.add(held), nil
}

// Alloc adds a new buffer to the loan, and returns its number.
func (l *Loan) Alloc(size int) (int, error) {
	a := new(allocation)
	if err := l.dev.allocate(&a.storage, size); err != nil {
		return 0, err
	}
	a.node.store, a.node.view.Buf = &a.storage, a.storage.buf
	a.matrix.dev, a.matrix.node = l.dev, a.node.retain()
	a.storage.release() // The handle has a reference of its own.
	return l.add(&a.matrix), nil
}

// Taken returns the matrix for which Take gave the number.
func (l *Loan) Taken(number int) *Matrix { return l.held[number] }

// Buffer returns a buffer by its number.
func (l *Loan) Buffer(number int) driver.Buffer { return l.held[number].node.view.Buf }

// Release gives up a buffer.
func (l *Loan) Release(number int) {
	l.held[number].Free()
	l.held[number], l.unused = nil, append(l.unused, number)
}

// Run queues a primitive.
func (l *Loan) Run(op driver.Op) error {
	return l.dev.drv.Run(op, l.account.charge(op.Name(), op.Bytes()))
}

// Write is a back end's Write, from a Uint8Array.
func (l *Loan) Write(b driver.Buffer, offset int, src js.Value) error {
	l.account.transferred.Add(int64(src.Length()))
	if host, ok := b.(driver.HostBuffer); ok {
		js.CopyBytesToGo(host.Bytes()[offset:], src)
		return nil
	}
	return l.dev.drv.(driver.JSDevice).WriteJS(b, offset, src)
}

// Read is a back end's Read, into a Uint8Array. It also fails if a matrix that was taken depends on a bad index.
func (l *Loan) Read(ctx context.Context, b driver.Buffer, offset int, dst js.Value) error {
	c := l.begin()
	c.moved(dst.Length())
	if host, ok := b.(driver.HostBuffer); ok {
		js.CopyBytesToJS(dst, host.Bytes()[offset:][:dst.Length()])
	} else {
		c.Fail(l.dev.drv.(driver.JSDevice).ReadJS(ctx, b, offset, dst))
	}
	c.awaitIndexChecks(ctx)
	return c.End()
}

// Copy returns a new matrix with the elements of o. It is a batch unless count is negative.
func (l *Loan) Copy(o driver.Operand, count int) *Matrix {
	c := l.begin()
	c.batched, c.batchCount = count >= 0, count
	return c.Result(c.Clone(o))
}

// Free ends the loan.
func (l *Loan) Free() {
	for _, m := range l.held {
		m.Free()
	}
	releaseChecks(&l.pending)
}
