package cpu

import (
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/tilemat/tilemat/internal/hostmem"
)

// minThreadWork is the least work that repays waking a thread, in units of about
// one element-wise addition. A quarter of it repays a thread that is awake.
const minThreadWork = 1 << 17

// workers returns how many threads should share so much work.
func (d *Device) workers(work float64) int {
	least := float64(minThreadWork)
	if Native && helpersAwake() {
		least /= 4
	}
	return int(max(1, min(float64(d.threads), work/least)))
}

// Parallel calls do for each task in [0, tasks), in any order, on as many
// threads as repay it. The work, in all, is in units of one element-wise addition.
func (d *Device) Parallel(tasks int, work float64, do func(task int)) {
	parallelFor(d.workers(work), tasks, func(_ *arena, task int) { do(task) })
}

// ParallelFor is Parallel for work on the host that belongs to no cpu device, on so many
// threads. Its tasks may call it again.
func ParallelFor(threads, tasks int, do func(task int)) {
	parallelFor(threads, tasks, func(_ *arena, task int) { do(task) })
}

// parallelFor hands tasks out to workers, one of which is the caller. Each task gets
// an empty arena.
func parallelFor(workers, tasks int, do func(mem *arena, task int)) {
	if workers = min(workers, tasks); workers <= 1 || !Native {
		mem := newArena()
		for task := range tasks {
			mem.reset()
			do(mem, task)
		}
		mem.release()
		return
	}
	newLoop(workers, tasks, do).runWithHelpers()
}

// runTask returns an error if the task found no room for its scratch memory.
func runTask(do func(mem *arena, task int), mem *arena, task int) (err error) {
	defer hostmem.Recover(&err)
	do(mem, task)
	return nil
}

// arena is one thread's scratch memory.
type arena struct {
	bytes []byte
	used  int
	// values spares an evaluator an allocation.
	values [][]byte
	// small is kept for the memory of its workspace.
	small *smallTask
}

const (
	cacheLine = 64
	// maxPooledArena is the size of the largest arena that is kept for reuse.
	maxPooledArena = 16 << 20
)

var arenas = sync.Pool{New: func() any { return new(arena) }}

func newArena() *arena { return arenas.Get().(*arena) }

func (a *arena) reset() { a.used = 0 }

// rewind gives back what has been taken since used had that value.
func (a *arena) rewind(used int) { a.used = used }

func (a *arena) release() {
	a.reset()
	clear(a.values) // They may point into operands, which must not be kept alive.
	if len(a.bytes) <= maxPooledArena {
		arenas.Put(a)
	} else if Native {
		lastLargeArena.Store(new(weak.Make(&buffer{a.bytes})))
	}
}

// lastLargeArena has the memory of the last arena that was too large to keep, until the next
// garbage collection. Mapping it anew would take a third of the time of a long sort.
var lastLargeArena atomic.Pointer[weak.Pointer[buffer]]

// arenaMemory returns at least capacity bytes, with any contents.
func arenaMemory(capacity int) []byte {
	if capacity <= maxPooledArena {
		return allocate(capacity)
	}
	if last := lastLargeArena.Swap(nil); Native && last != nil {
		if b := last.Value(); b != nil && b.Size() >= capacity {
			return b.bytes
		}
	}
	hostmem.Require(int64(capacity))
	return allocate(capacity)
}

// take returns size bytes, with any contents, that start a cache line.
func (a *arena) take(size int) []byte {
	if a.used+size > len(a.bytes) {
		// Earlier results keep the old memory. The new has room for them next time.
		grown := arenaMemory(max(a.used+size, len(a.bytes)*3/2) + cacheLine)
		a.bytes = grown[-uintptr(unsafe.Pointer(&grown[0]))%cacheLine:]
	}
	taken := a.bytes[a.used : a.used+size : a.used+size]
	a.used += roundUp(size, cacheLine)
	return taken
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
func roundUp(a, b int) int { return ceilDiv(a, b) * b }

// equalPartLength returns the length of the fewest equal parts, none above limit, that cover n > 0.
func equalPartLength(n, limit int) int { return ceilDiv(n, ceilDiv(n, limit)) }

func abs(n int) int { return max(n, -n) }
