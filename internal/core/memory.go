package core

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/tilemat/tilemat/internal/driver"
)

// storage is one buffer, shared by the views of it.
type storage struct {
	lease
	refs     atomic.Int32
	elements int32
	// checks are the index checks on which the contents depend.
	checks atomic.Pointer[[]*indexCheck]
	// One of cleanup and ledger answers for a storage whose handles are forgotten.
	cleanup *runtime.Cleanup
	ledger  *ledger
}

// lease is what it takes to give a buffer back.
type lease struct {
	dev *Device
	buf driver.Buffer
}

// usage is an amount of device memory.
type usage struct{ bytes, buffers int64 }

func (u *usage) add(bytes, buffers int64) {
	u.bytes += bytes
	u.buffers += buffers
}

// pressure also charges for each buffer, as many small ones burden a driver.
func (u *usage) pressure() int64 { return u.bytes + u.buffers*(16<<10) }

// A ledger stands in for the cleanups of a run of host buffers. The collector
// takes those by itself, so that only the accounts need putting right, and a
// cleanup for each would cost more than a small operation does.
type ledger struct{ unfreed *usage }

// A ledger is closed when it reaches either bound.
const (
	ledgerBuffers = 128
	ledgerBytes   = 64 << 10
)

// memory holds a device's accounts.
type memory struct {
	mu     sync.Mutex
	live   usage
	peak   int64
	ledger *ledger
	// threshold is the pressure at which the collector is next prompted.
	threshold int64
}

// forgottenBytes is how much forgotten memory may pile up on a device, or half
// of what is live if that is more. Each time costs a garbage collection.
const forgottenBytes = 64 << 20

// allocate gives s a buffer, and one reference.
func (d *Device) allocate(s *storage, size int) error {
	buf, err := d.drv.Alloc(size)
	for try := 0; err != nil && try < 2 && errors.Is(err, driver.ErrOutOfMemory); try++ {
		d.Collect()
		buf, err = d.drv.Alloc(size)
	}
	if err != nil {
		return err
	}
	s.lease = lease{d, buf}
	s.refs.Store(1)
	_, host := buf.(driver.HostBuffer)
	bytes := int64(buf.Size())

	m := &d.memory
	m.mu.Lock()
	m.live.add(bytes, 1)
	m.peak = max(m.peak, m.live.bytes)
	if host {
		s.ledger = d.enter(bytes)
	}
	pressed := m.live.pressure() > m.threshold
	if pressed {
		m.threshold = 2 * m.live.pressure() // keeps other goroutines from collecting too
	}
	m.mu.Unlock()

	switch {
	case pressed && host:
		// The collector sees host buffers by itself, but in wasm nothing preempts a
		// loop to run their cleanups.
		m.settle(func() bool { return true })
	case pressed:
		d.Collect()
	}
	return nil
}

// enter records a host buffer in a ledger. The accounts are locked.
func (d *Device) enter(bytes int64) *ledger {
	m := &d.memory
	l := m.ledger
	if l == nil || bytes >= ledgerBytes {
		l = &ledger{new(usage)}
	}
	l.unfreed.add(bytes, 1)
	if l.unfreed.buffers < ledgerBuffers && l.unfreed.bytes < ledgerBytes {
		m.ledger = l
		return l
	}
	if l == m.ledger {
		m.ledger = nil
	}
	runtime.AddCleanup(l, m.writeOff, l.unfreed)
	return l
}

func (m *memory) writeOff(u *usage) {
	m.mu.Lock()
	m.live.add(-u.bytes, -u.buffers)
	m.mu.Unlock()
}

// watch has the collector return the buffer once nothing refers to s. It is
// needed only when s outlives its call.
func (s *storage) watch() {
	if s.ledger == nil && s.cleanup == nil {
		s.cleanup = new(runtime.AddCleanup(s, func(l lease) { l.giveBack(nil) }, s.lease))
	}
}

func (s *storage) release() {
	if s.refs.Add(-1) > 0 {
		return
	}
	if s.cleanup != nil {
		s.cleanup.Stop()
	}
	s.giveBack(s.ledger)
	if s.checks.Load() != nil {
		s.dev.setChecks(s, nil)
	}
}

func (l lease) giveBack(entry *ledger) {
	bytes := int64(l.buf.Size())
	if !l.dev.closed.Load() {
		l.dev.drv.Free(l.buf)
	}
	m := &l.dev.memory
	m.mu.Lock()
	m.live.add(-bytes, -1)
	if entry != nil {
		entry.unfreed.add(-bytes, -1)
	}
	m.mu.Unlock()
	runtime.KeepAlive(entry)
}

// Collect runs the garbage collector and lets it return forgotten buffers.
func (d *Device) Collect() {
	var swept atomic.Bool
	runtime.AddCleanup(new(*byte), func(b *atomic.Bool) { b.Store(true) }, &swept)
	runtime.GC()
	awaitCleanups()
	d.memory.settle(swept.Load)
}

// settle lets cleanups run until they have begun and return no more buffers, and
// sets the next threshold. It yields and does not block, which a wasm export may not.
func (m *memory) settle(begun func() bool) {
	const patience = 1000
	last, quiet := int64(-1), 0
	for quiet < patience && (quiet < 16 || !begun()) {
		runtime.Gosched()
		m.mu.Lock()
		now := m.live.pressure()
		m.threshold = now + max(now/2, forgottenBytes)
		m.mu.Unlock()
		quiet++
		if last < 0 || now < last {
			last, quiet = now, 0
		}
	}
}
