package gpu

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
)

// Upload is data on its way to a buffer.
type Upload interface {
	// Size returns its length in bytes.
	Size() int
	// WriteTo does the work of Hardware.Write.
	WriteTo(h Hardware, m Memory, offset int) error
	// Clone returns a copy that stays valid after the caller's data has changed.
	Clone() Upload
}

// goBytes is an Upload from Go's memory.
type goBytes []byte

func (b goBytes) Size() int                                      { return len(b) }
func (b goBytes) WriteTo(h Hardware, m Memory, offset int) error { return h.Write(m, offset, b) }
func (b goBytes) Clone() Upload                                  { return slices.Clone(b) }

// Write implements driver.Device.
func (d *Device) Write(b driver.Buffer, offset int, src []byte) error {
	return d.WriteWith(b, offset, goBytes(src))
}

// WriteWith is Write for data that may lie outside Go.
func (d *Device) WriteWith(b driver.Buffer, offset int, src Upload) error {
	size := src.Size()
	d.mu.Lock()
	defer d.mu.Unlock()
	buf, err := d.ownRange(b, offset, size)
	if err != nil || size == 0 {
		return err
	}
	if offset%4 != 0 || size%4 != 0 {
		return driver.Errorf(driver.ErrValidation, "a write of %d bytes at offset %d is not in whole words", size, offset)
	}
	if d.batch.names(buf.block) && !d.swapBlock(buf) {
		d.submit()
	}
	if d.backlog.names(buf.block) {
		d.limitBacklog(size)
		d.keepPace()
	}
	if err := d.verdict(&buf.block.origin); err != nil {
		return err
	}
	buf.used = true
	if offset == 0 && size >= buf.asked {
		buf.contents = buf.block.origin
	}
	if d.backlog.names(buf.block) {
		d.holdWrite(buf, offset, src.Clone())
	} else if err = d.write(buf.block, offset, src); err != nil {
		buf.contents.err = err
	}
	return err
}

func (d *Device) write(b *block, offset int, src Upload) error {
	if d.err != nil {
		return d.err
	}
	err := src.WriteTo(d.hardware, b.memory, offset)
	if d.madeRoom(err) {
		err = src.WriteTo(d.hardware, b.memory, offset)
	}
	return d.note(err)
}

// holdWrite puts a write in the backlog. Should it fail there, reads of the buffer say so.
func (d *Device) holdWrite(b *buffer, offset int, src Upload) {
	blk, t := b.block, d.checks.issue()
	b.contents.join(new(doubtOf(t)))
	d.backlog.hold(src.Size(), func() { d.checks.record(t, d.write(blk, offset, src)) }, blk)
}

// maxSwap is the largest block that is cheaper to have twice than to submit for.
const maxSwap = 64 << 10

// swapBlock moves a new buffer off a recycled block that the open batch still
// names. A write would overtake that batch, so without this a loop that uploads
// a little at each step would submit at each step.
func (d *Device) swapBlock(b *buffer) bool {
	if b.used || b.size > maxSwap {
		return false
	}
	var other *block
	if idle := d.pool.idle[b.size]; len(idle) > 0 && !d.batch.names(idle[0]) && d.checks.update(&idle[0].origin) == nil {
		other = d.pool.remove(idle[0])
	} else if other, _ = d.newBlock(b.size); other == nil {
		return false
	}
	d.free(b)
	d.pool.lend(other)
	b.block, b.contents = other, other.origin
	return true
}

// Read implements driver.Device.
func (d *Device) Read(ctx context.Context, b driver.Buffer, offset int, dst []byte) error {
	return d.ReadWith(ctx, b, offset, len(dst), func(part Download, skip, from, to int) error {
		return part.CopyTo(dst[from:to], skip)
	})
}

// Deliver fills bytes from to to of a read's destination from part, starting
// skip bytes into it.
type Deliver func(part Download, skip, from, to int) error

// ReadWith is Read for a destination that lies outside Go.
func (d *Device) ReadWith(ctx context.Context, b driver.Buffer, offset, size int, deliver Deliver) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r, err := d.startRead(b, offset, size)
	if err != nil {
		return err
	}
	defer r.finish()
	defer d.waits.record(time.Now())
	skip, from := offset%4, 0
	for i := range r.count {
		if err := r.await(ctx); err != nil {
			return err
		}
		to := min(from+MaxDownload-skip, size)
		if err := deliver(r.parts[i], skip, from, to); err != nil {
			return r.explain(err)
		}
		skip, from = 0, to
	}
	return r.judge(ctx)
}

// read is one Read in progress.
type read struct {
	device   *Device
	contents doubt
	// parts is filled when the read's turn comes, and is complete by the first arrival.
	parts []Download
	count int
	// arrivals receives the result of waiting for each of count parts in turn.
	arrivals chan error
	arrived  int
}

// startRead queues a read behind all earlier work.
func (d *Device) startRead(b driver.Buffer, offset, size int) (*read, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	buf, err := d.ownRange(b, offset, size)
	if err != nil {
		return nil, err
	}
	buf.used = true
	d.submit()
	d.quota = firstQuota
	if err := d.verdict(&buf.contents); err != nil {
		return nil, err
	}
	r := &read{device: d, contents: buf.contents}
	d.waiters++
	if size == 0 {
		return r, nil
	}
	blk, from, to := buf.block, offset&^3, (offset+size+3)&^3
	r.count = (to - from + MaxDownload - 1) / MaxDownload
	r.arrivals = make(chan error, r.count)
	if d.backlog.pending() {
		d.backlog.hold(0, func() { r.download(blk, from, to) }, blk)
	} else {
		r.download(blk, from, to)
	}
	return r, nil
}

// download starts every part at once, so that later calls cannot come between them.
func (r *read) download(b *block, from, to int) {
	d := r.device
	startErr := d.err
	for at := from; at < to && startErr == nil; at += MaxDownload {
		var part Download
		length := min(MaxDownload, to-at)
		if part, startErr = d.hardware.Read(b.memory, at, length); d.madeRoom(startErr) {
			part, startErr = d.hardware.Read(b.memory, at, length)
		}
		if d.note(startErr) == nil {
			r.parts = append(r.parts, part)
		}
	}
	in := d.endInterval()
	// Waiting for the hardware cannot be interrupted, so a goroutine does it.
	go func() {
		for i := range r.count {
			err := startErr
			if i < len(r.parts) {
				err = cmp.Or(startErr, r.parts[i].Wait())
			}
			if i == 0 {
				d.mu.Lock()
				d.finishInterval(in, err)
				d.keepPace()
				d.mu.Unlock()
			}
			r.arrivals <- err
		}
	}()
}

// await returns nil once the next part has arrived and is known to be good.
func (r *read) await(ctx context.Context) error {
	select {
	case err := <-r.arrivals:
		r.arrived++
		if cause := r.judge(ctx); cause != nil {
			return cause
		}
		return r.explain(err)
	case <-r.device.ended:
		return r.judge(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// judge waits until the work that made the contents is known to be good or bad.
func (r *read) judge(ctx context.Context) error {
	d := r.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.awaitTicket(ctx, r.contents.newest); err != nil {
		return err
	}
	return d.verdict(&r.contents)
}

func (r *read) explain(err error) error {
	if err == nil {
		return nil
	}
	r.device.mu.Lock()
	defer r.device.mu.Unlock()
	return r.device.note(err)
}

// finish releases the parts, leaving behind those that are still on their way.
func (r *read) finish() {
	if r.arrived < r.count {
		go r.release()
	} else {
		r.release()
	}
}

func (r *read) release() {
	for ; r.arrived < r.count; r.arrived++ {
		<-r.arrivals
	}
	r.device.mu.Lock()
	defer r.device.mu.Unlock()
	for _, part := range r.parts {
		part.Release()
	}
	r.device.leave()
}

// awaitTicket waits until t is settled, letting go of the lock meanwhile.
func (d *Device) awaitTicket(ctx context.Context, t ticket) error {
	for d.err == nil && d.checks.settled < t {
		if err := ctx.Err(); err != nil {
			return err
		}
		if d.checks.advanced == nil {
			d.checks.advanced = make(chan struct{})
		}
		advanced := d.checks.advanced
		d.mu.Unlock()
		select {
		case <-advanced:
		case <-d.ended:
		case <-ctx.Done():
		}
		d.mu.Lock()
	}
	return d.err
}

// Wait implements driver.Device. It reads a word, because in WebGPU only a read
// tells a finished queue from a lost one.
func (d *Device) Wait(ctx context.Context) error {
	fence, last, err := d.startWait()
	if err != nil {
		return err
	}
	if err := d.ReadWith(ctx, fence, 0, 4, func(Download, int, int, int) error { return nil }); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.awaitTicket(ctx, last)
}

func (d *Device) startWait() (fence *buffer, last ticket, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	fence, err = d.fenceBuffer()
	return fence, d.checks.last(), err
}
