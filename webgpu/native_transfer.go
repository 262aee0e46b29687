//go:build !js

package webgpu

import (
	"unsafe"

	"github.com/tilemat/tilemat/internal/gpu"
	"github.com/tilemat/tilemat/native/dynlib"
)

// mapping is a request to map the start of a buffer. The device's lock guards it.
type mapping struct {
	dev    *device
	id     uintptr
	buffer object
	size   int

	done bool
	err  error
	data []byte
}

func (d *device) mapForReading(buffer object, size int) *mapping {
	return d.startMapping(buffer, size, mapRead)
}

func (d *device) startMapping(buffer object, size int, mode uintptr) *mapping {
	m := &mapping{dev: d, buffer: buffer, size: size}
	if !d.healthy() {
		m.done, m.err = true, d.err
		return m
	}
	m.id = listen(m)
	callback := newCallbackInfo(callbacks().mapped, m.id)
	callWithStruct(wgpu.BufferMapAsync, callback[:], uintptr(buffer), mode, 0, uintptr(size))
	return m
}

// wait blocks until the buffer is mapped. It releases the device's lock after each
// submission that finishes, so that other goroutines can queue work.
func (m *mapping) wait() error {
	for ready := false; !ready; {
		if err := m.dev.try(func() { ready = m.advance() }); err != nil {
			return err
		}
	}
	return nil
}

// advance takes one step towards the mapping, and reports whether it is over.
// A failure is returned by the enclosing captureErrors.
func (m *mapping) advance() bool {
	d := m.dev
	if !m.done {
		d.finishOldest()
	}
	if m.err != nil {
		d.err = m.err
	}
	if m.done && d.healthy() {
		m.data = dynlib.Bytes(wgpu.BufferGetMappedRange.Call(uintptr(m.buffer), 0, uintptr(m.size)), m.size)
	}
	return m.done || !d.healthy()
}

func (m *mapping) copyTo(dst []byte, skip int) error {
	gpu.Copy(dst, m.data[skip:])
	return nil
}

func (m *mapping) unmap() { wgpu.BufferUnmap.Call(uintptr(m.buffer)) }

// uploads is the state of writes. The library's own write allocates staging
// memory each time and fills it on one thread, so large ones go through a ring
// of mapped buffers instead: the host fills one while the device drains others.
type uploads struct {
	ring [4]*mapping
	next int
	// unsubmitted estimates the staging memory that small writes hold until the
	// next submission.
	unsubmitted int
}

const (
	segmentSize    = 16 << 20
	largeWrite     = 1 << 20
	costOfWrite    = 16 << 10
	maxUnsubmitted = 16 << 20
)

func (d *device) write(dst object, offset int, src []byte) {
	for len(src) >= largeWrite && d.healthy() {
		size := min(len(src), segmentSize)
		d.writeSegment(dst, offset, src[:size])
		offset, src = offset+size, src[size:]
	}
	if len(src) == 0 || !d.healthy() {
		return
	}
	wgpu.QueueWriteBuffer.Call(uintptr(d.queue), uintptr(dst), uintptr(offset), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)))
	if d.uploads.unsubmitted += costOfWrite + len(src); d.uploads.unsubmitted > maxUnsubmitted {
		d.submit(d.newEncoder())
	}
}

func (d *device) writeSegment(dst object, offset int, src []byte) {
	u := &d.uploads
	slot := &u.ring[u.next]
	u.next = (u.next + 1) % len(u.ring)
	if *slot == nil {
		descriptor := &bufferDescriptor{usage: usageMapWrite | usageCopySrc, size: segmentSize, mapped: 1}
		*slot = &mapping{dev: d, buffer: d.create(wgpu.DeviceCreateBuffer, unsafe.Pointer(descriptor)), size: segmentSize, done: true}
	}
	m := *slot
	for ready := false; !ready; {
		ready = m.advance()
	}
	if d.healthy() {
		gpu.Copy(m.data, src)
		m.unmap()
		encoder := d.newEncoder()
		wgpu.CommandEncoderCopyBufferToBuffer.Call(uintptr(encoder), uintptr(m.buffer), 0, uintptr(dst), uintptr(offset), uintptr(len(src)))
		d.submit(encoder)
		*slot = d.startMapping(m.buffer, segmentSize, mapWrite)
	}
	if !d.healthy() {
		wgpu.BufferRelease.Call(uintptr(m.buffer))
		*slot = nil
	}
}
