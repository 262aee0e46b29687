package gpu

import (
	"math/bits"

	"github.com/tilemat/tilemat/internal/driver"
)

// block is one allocation of the hardware. Blocks are never divided, as WebGPU
// forbids reading and writing one buffer through two bindings.
type block struct {
	memory Memory
	size   int
	// allocation tells whether the allocation itself has failed, or still may.
	allocation pendingErrors
	// pending lists the allocation, and the submissions that the contents depend on,
	// as far as their errors have not arrived yet. It belongs to the buffer that
	// holds the block, and is kept here so that the next buffer reuses its memory.
	pending pendingErrors
	// lastSubmission is the last one with a launch that uses the block.
	lastSubmission submissionID
	// lastHeld is the number of the last call in the backlog that uses the block.
	lastHeld int64
	// exposed is set once others have the memory, and may keep or destroy it.
	exposed bool
	// older and newer link the idle blocks in the order in which they were freed.
	older, newer *block
}

// resetPending is for new contents, which depend on no earlier work but the allocation.
func (b *block) resetPending() {
	b.pending.Reset()
	b.pending.Join(&b.allocation)
}

// pool keeps freed blocks for reuse, by size class.
type pool struct {
	blocks map[*block]struct{} // all, idle or not
	total  int64
	// used is the bytes that buffers hold, and peakUsed the most that they ever held.
	used, peakUsed int64

	idle           map[int][]*block // oldest first
	oldest, newest *block
	idleCount      int
	idleBytes      int64
	maxIdleBytes   int64

	// shortage is set when memory has run out. It counts down the allocations
	// during which no freed block is kept.
	shortage int
}

const (
	smallestClass = 256
	maxIdleCount  = 4096
	// spareBytes is how far the idle memory may exceed the most that was in use.
	spareBytes = 64 << 20
	// shortageLength is long enough for a program to recover from running out of
	// memory, which takes mostly frees, and short enough that a loop soon pools again.
	shortageLength = 256
)

func newPool(info *driver.Info) pool {
	// Memory that the host shares is given back sooner.
	limit := int64(512 << 20)
	if info.Kind == driver.DiscreteGPU {
		limit = 2 << 30
		if info.Limits.Memory > 0 {
			limit = info.Limits.Memory / 4
		}
	}
	return pool{blocks: map[*block]struct{}{}, idle: map[int][]*block{}, maxIdleBytes: limit}
}

// sizeClass rounds size up to one of eight steps between powers of two, which
// wastes at most an eighth, but never past largest.
func sizeClass(size, largest int) int {
	if size <= smallestClass {
		return smallestClass
	}
	step := max(1<<(bits.Len(uint(size-1))-4), smallestClass)
	last := (size - 1) &^ (step - 1)
	return last + min(step, largest-last)
}

// take returns the smallest idle block from a class up to most bytes, or nil. Of
// one class it prefers the newest, which is likeliest to have bind groups and to
// lie in a cache.
func (p *pool) take(class, most int) *block {
	for len(p.idle[class]) == 0 {
		if class >= most {
			return nil
		}
		class = sizeClass(class+1, most)
	}
	list := p.idle[class]
	return p.remove(list[len(list)-1])
}

// markUsed counts a block as in use.
func (p *pool) markUsed(b *block) {
	p.used += int64(b.size)
	p.peakUsed = max(p.peakUsed, p.used)
}

// takeOldest returns the block that has been idle longest, or nil.
func (p *pool) takeOldest() *block {
	if p.oldest == nil {
		return nil
	}
	return p.remove(p.oldest)
}

// remove takes out b, which must be the oldest or the newest of its class.
func (p *pool) remove(b *block) *block {
	list := p.idle[b.size]
	if last := len(list) - 1; list[last] == b {
		list[last] = nil
		p.idle[b.size] = list[:last]
	} else {
		list[0] = nil
		p.idle[b.size] = list[1:]
	}
	if b.older != nil {
		b.older.newer = b.newer
	} else {
		p.oldest = b.newer
	}
	if b.newer != nil {
		b.newer.older = b.older
	} else {
		p.newest = b.older
	}
	b.older, b.newer = nil, nil
	p.idleCount--
	p.idleBytes -= int64(b.size)
	return b
}

func (p *pool) put(b *block) {
	p.idle[b.size] = append(p.idle[b.size], b)
	b.older = p.newest
	if p.newest != nil {
		p.newest.newer = b
	} else {
		p.oldest = b
	}
	p.newest = b
	p.idleCount++
	p.idleBytes += int64(b.size)
}

// overfull reports whether idle blocks should be given back. Sizes that keep
// growing, as in appending rows, leave blocks behind that never fit again, so the
// bound follows what the program has really needed.
func (p *pool) overfull() bool {
	return p.idleBytes > min(p.maxIdleBytes, p.peakUsed+spareBytes) || p.idleCount > maxIdleCount
}
