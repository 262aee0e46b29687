package opencl

import "github.com/tilemat/tilemat/internal/gpu"

// pinnedBuffer is host memory that the device reaches by DMA. Every transfer goes
// through some: it is several times as fast as pageable memory, and it lets a
// transfer outlive the call, which Go's memory may not.
type pinnedBuffer struct {
	owner *hardware
	mem   clMem
	data  []byte
	// event is the last transfer that uses data, or 0.
	event clEvent
}

func (h *hardware) pin(size int) (*pinnedBuffer, error) {
	p := &pinnedBuffer{owner: h}
	var s status
	if p.mem, s = h.context.newBuffer(memReadWrite|memAllocHostPtr, size); s == success {
		p.data, s = h.mapQueue.mapBuffer(p.mem, size)
	}
	if s != success {
		p.mem.release()
		return nil, s.err("allocate staging memory")
	}
	return p, nil
}

func (h *hardware) unpin(p *pinnedBuffer) {
	if p == nil {
		return
	}
	p.event.release()
	h.mapQueue.unmap(p.mem, p.data)
	h.mapQueue.flush()
	p.mem.release()
}

// uploadRing is the staging memory of writes. The host fills one segment while
// the device drains the others; small writes share a segment.
type uploadRing struct {
	segments [4]*pinnedBuffer
	current  int
	used     int // bytes of the current segment
}

const (
	segmentSize = 16 << 20
	cacheLine   = 64
)

func (h *hardware) Write(m gpu.Memory, offset int, src []byte) error {
	for len(src) > 0 {
		size := min(len(src), segmentSize)
		segment, stage, err := h.reserve(size)
		if err != nil {
			return err
		}
		gpu.Copy(stage, src)
		event, s := h.queue.transfer(cl.write, *m.(*clMem), offset, stage)
		if s != success {
			return s.err("write a buffer")
		}
		segment.event.release()
		segment.event = event
		offset, src = offset+size, src[size:]
	}
	return nil
}

// reserve returns size bytes of the ring that no transfer uses.
func (h *hardware) reserve(size int) (segment *pinnedBuffer, stage []byte, err error) {
	ring := &h.uploads
	if ring.used+size > segmentSize {
		next := (ring.current + 1) % len(ring.segments)
		s := h.queue.flush()
		if segment = ring.segments[next]; s == success && segment != nil && segment.event != 0 {
			s = segment.event.wait()
		}
		if s != success {
			return nil, nil, s.lost()
		}
		ring.current, ring.used = next, 0
	}
	if ring.segments[ring.current] == nil {
		if ring.segments[ring.current], err = h.pin(segmentSize); err != nil {
			return nil, nil, err
		}
	}
	segment = ring.segments[ring.current]
	stage = segment.data[ring.used : ring.used+size]
	ring.used += (size + cacheLine - 1) &^ (cacheLine - 1)
	return segment, stage, nil
}

func (h *hardware) Read(m gpu.Memory, offset, size int) (gpu.Download, error) {
	p, _ := h.downloads.Take(gpu.StagingSize(size)).(*pinnedBuffer)
	if p == nil {
		var err error
		if p, err = h.pin(gpu.StagingSize(size)); err != nil {
			return nil, err
		}
	}
	event, s := h.queue.transfer(cl.read, *m.(*clMem), offset, p.data[:size])
	if s != success {
		p.Release()
		if s == outOfResources { // how NVIDIA's driver reports a kernel that faulted earlier
			return nil, s.lost()
		}
		return nil, s.err("read a buffer")
	}
	p.event = event
	h.queue.flush() // a failure shows in Wait
	return p, nil
}

// Wait implements gpu.Download.
func (p *pinnedBuffer) Wait() error { return p.event.wait().lost() }

// CopyTo implements gpu.Download.
func (p *pinnedBuffer) CopyTo(dst []byte, skip int) error {
	gpu.Copy(dst, p.data[skip:])
	return nil
}

// Release implements gpu.Download.
func (p *pinnedBuffer) Release() {
	p.event.release()
	p.event = 0
	if !p.owner.downloads.Keep(p, len(p.data)) {
		p.owner.unpin(p)
	}
}
