package gpu

import "time"

// WrapHardware puts a stand-in between the executor and its hardware.
func (d *Device) WrapHardware(wrap func(Hardware) Hardware) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hardware = wrap(d.hardware)
}

// HoldBack makes the executor hold work back as in a browser, in so many bytes.
func (d *Device) HoldBack(maxBytes int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.backlog.throttles, d.backlog.maxBytes = true, maxBytes
}

// BacklogBytes returns the host memory that held work takes.
func (d *Device) BacklogBytes() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.backlog.bytes
}

// DueAt returns when the GPU is expected to have done what it was given.
func (d *Device) DueAt() time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.throttle.dueAt
}

// LimitMemory makes the device seem to have only so many bytes.
func (d *Device) LimitMemory(size int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.info.Limits.Memory = size
}

// LimitPool bounds the bytes that the pool keeps idle.
func (d *Device) LimitPool(size int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pool.maxIdleBytes = size
}
