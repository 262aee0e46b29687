package gpu

import (
	"context"

	"github.com/tilemat/tilemat/internal/driver"
)

// Write implements driver.Device.
func (d *Device) Write(b driver.Buffer, offset int, src []byte) error {
	return d.WriteWith(b, offset, len(src), func(m Memory) error { return d.hardware.Write(m, offset, src) })
}

// WriteWith is Write for data that lies outside Go: write takes the place of
// Hardware.Write.
func (d *Device) WriteWith(b driver.Buffer, offset, size int, write func(Memory) error) error {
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
	if err := d.verdict(&buf.block.origin); err != nil {
		return err
	}
	buf.used = true
	if err = write(buf.block.memory); d.madeRoom(err) {
		err = write(buf.block.memory)
	}
	if err != nil {
		buf.contents.err = err
	} else if offset == 0 && size >= buf.asked {
		buf.contents = buf.block.origin
	}
	return d.note(err)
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
	skip, from := offset%4, 0
	for _, part := range r.parts {
		if err := r.await(ctx); err != nil {
			return err
		}
		to := min(from+MaxDownload-skip, size)
		if err := deliver(part, skip, from, to); err != nil {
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
	parts    []Download
	// arrivals receives the result of waiting for each part in turn.
	arrivals chan error
	arrived  int
}

// startRead queues every part at once, so that later calls cannot come between them.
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
	end := (offset + size + 3) &^ 3
	for at := offset &^ 3; at < end && size > 0 && err == nil; at += MaxDownload {
		var part Download
		length := min(MaxDownload, end-at)
		if part, err = d.hardware.Read(buf.block.memory, at, length); d.madeRoom(err) {
			part, err = d.hardware.Read(buf.block.memory, at, length)
		}
		if err == nil {
			r.parts = append(r.parts, part)
		}
	}
	// Waiting for the hardware cannot be interrupted, so a goroutine does it.
	r.arrivals = make(chan error, len(r.parts))
	d.waiters++
	go func() {
		for _, part := range r.parts {
			r.arrivals <- part.Wait()
		}
	}()
	if err != nil {
		go r.release()
		return nil, d.note(err)
	}
	return r, nil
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
	if r.arrived < len(r.parts) {
		go r.release()
	} else {
		r.release()
	}
}

func (r *read) release() {
	for ; r.arrived < len(r.parts); r.arrived++ {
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
	beacon, last, err := d.startWait()
	if err != nil {
		return err
	}
	if err := d.ReadWith(ctx, beacon, 0, 4, func(Download, int, int, int) error { return nil }); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.awaitTicket(ctx, last)
}

func (d *Device) startWait() (beacon *buffer, last ticket, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err == nil && d.beacon != nil && d.checks.update(&d.beacon.contents) != nil {
		d.free(d.beacon)
		d.beacon = nil
	}
	if d.beacon == nil {
		d.beacon, err = d.alloc(4)
	}
	return d.beacon, d.checks.last(), err
}
