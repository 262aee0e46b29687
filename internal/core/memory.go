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
	deviceBuffer
	refs     atomic.Int32
	elements int32
	// pending lists the index checks that the contents depend on, or is nil. A list
	// is replaced whole, and does not change while it is here.
	pending atomic.Pointer[indexChecks]
	// If every handle is dropped without Free, the garbage collector cleans up:
	// through cleanup for a GPU's buffer, and through group for one on the host.
	cleanup *runtime.Cleanup
	group   *cleanupGroup
	// attached, if not nil, is other storage on which this holds a reference (attach.go).
	attached *storage
}

// deviceBuffer is a buffer with the device that frees it.
type deviceBuffer struct {
	dev *Device
	buf driver.Buffer
}

// usage is an amount of device memory.
type usage struct{ bytes, buffers int64 }

func (u *usage) add(bytes, buffers int64) {
	u.bytes += bytes
	u.buffers += buffers
}

// pressure is the bytes plus a charge for each buffer, as many small ones burden a driver.
func (u *usage) pressure() int64 { return u.bytes + u.buffers*(16<<10) }

// A cleanupGroup lets several host buffers share one cleanup, as one for each would
// cost more than a small operation does. The collector frees such buffers by itself.
// Once all of a group are gone, the cleanup only subtracts from the device's count
// those that were never freed.
type cleanupGroup struct{ unfreed *usage }

// A cleanupGroup takes no more buffers once it reaches either bound.
const (
	maxGroupBuffers = 128
	maxGroupBytes   = 64 << 10
)

// memory counts the buffers that a device has in use.
type memory struct {
	mu    sync.Mutex
	live  usage
	peak  int64
	group *cleanupGroup
	// threshold is the pressure at which the collector is next prompted.
	threshold int64
}

// collectAfterBytes is how far a device's memory may grow before a garbage collection
// is run to find the matrices that were dropped without Free. If half of what is
// live is more, that is the bound.
const collectAfterBytes = 64 << 20

// allocate gives s a buffer, and one reference.
func (d *Device) allocate(s *storage, size int) error {
	buf, err := d.drv.Alloc(size)
	for try := 0; err != nil && try < 2 && errors.Is(err, driver.ErrOutOfMemory); try++ {
		d.dropTables()
		d.Collect()
		buf, err = d.drv.Alloc(size)
	}
	if err != nil {
		return err
	}
	s.deviceBuffer = deviceBuffer{d, buf}
	s.refs.Store(1)
	_, host := buf.(driver.HostBuffer)
	bytes := int64(buf.Size())

	m := &d.memory
	m.mu.Lock()
	m.live.add(bytes, 1)
	m.peak = max(m.peak, m.live.bytes)
	if host {
		s.group = d.joinGroup(bytes)
	}
	exceeded := m.live.pressure() > m.threshold
	if exceeded {
		m.threshold = 2 * m.live.pressure() // keeps other goroutines from collecting too
	}
	m.mu.Unlock()

	switch {
	case exceeded && host:
		// The collector sees host buffers by itself, but in wasm nothing preempts a
		// loop to run their cleanups.
		m.runCleanups(func() bool { return true })
	case exceeded:
		d.Collect()
	}
	return nil
}

// joinGroup adds a host buffer to a cleanupGroup. The caller holds memory.mu.
func (d *Device) joinGroup(bytes int64) *cleanupGroup {
	m := &d.memory
	g := m.group
	if g == nil || bytes >= maxGroupBytes {
		g = &cleanupGroup{new(usage)}
	}
	g.unfreed.add(bytes, 1)
	if g.unfreed.buffers < maxGroupBuffers && g.unfreed.bytes < maxGroupBytes {
		m.group = g
		return g
	}
	if g == m.group {
		m.group = nil
	}
	runtime.AddCleanup(g, m.subtract, g.unfreed)
	return g
}

func (m *memory) subtract(u *usage) {
	m.mu.Lock()
	m.live.add(-u.bytes, -u.buffers)
	m.mu.Unlock()
}

// addCleanup has the collector free the buffer once nothing refers to s. It is
// needed only when s outlives its call.
func (s *storage) addCleanup() {
	if s.group == nil && s.cleanup == nil {
		s.cleanup = new(runtime.AddCleanup(s, func(b deviceBuffer) { b.free(nil) }, s.deviceBuffer))
	}
}

func (s *storage) release() {
	if s.refs.Add(-1) > 0 {
		return
	}
	if s.cleanup != nil {
		s.cleanup.Stop()
	}
	s.free(s.group)
	if s.pending.Load() != nil {
		s.setPending(nil)
	}
	if s.attached != nil {
		s.attached.release()
	}
}

// free gives the buffer back to its device. The group is nil but for a host buffer.
func (b deviceBuffer) free(group *cleanupGroup) {
	bytes := int64(b.buf.Size())
	if !b.dev.closed.Load() {
		b.dev.drv.Free(b.buf)
	}
	m := &b.dev.memory
	m.mu.Lock()
	m.live.add(-bytes, -1)
	if group != nil {
		group.unfreed.add(-bytes, -1)
	}
	m.mu.Unlock()
	runtime.KeepAlive(group)
}

// Collect runs the garbage collector and lets it free the buffers of dropped matrices.
func (d *Device) Collect() {
	var swept atomic.Bool
	runtime.AddCleanup(new(*byte), func(b *atomic.Bool) { b.Store(true) }, &swept)
	runtime.GC()
	awaitCleanups()
	d.memory.runCleanups(swept.Load)
}

// runCleanups lets cleanups run until they have begun and free no more buffers, and
// sets the next threshold. It only yields, as a wasm export may not block.
func (m *memory) runCleanups(begun func() bool) {
	// These count the yields in a row during which nothing was freed.
	const leastYields, mostYields = 16, 1000
	last, quiet := int64(-1), 0
	for quiet < mostYields && (quiet < leastYields || !begun()) {
		runtime.Gosched()
		m.mu.Lock()
		now := m.live.pressure()
		m.threshold = now + max(now/2, collectAfterBytes)
		m.mu.Unlock()
		quiet++
		if last < 0 || now < last {
			last, quiet = now, 0
		}
	}
}
