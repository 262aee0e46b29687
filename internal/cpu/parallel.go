package cpu

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tilemat/tilemat/internal/hostmem"
)

// minThreadWork is the least work that repays waking a thread, in units of about
// one element-wise addition.
const minThreadWork = 1 << 17

// workers returns how many threads should share so much work.
func (d *Device) workers(work float64) int {
	return int(max(1, min(float64(d.threads), work/minThreadWork)))
}

// Parallel calls do for each task in [0, tasks), in any order, on as many
// threads as repay it. The work, in all, is in units of one element-wise addition.
func (d *Device) Parallel(tasks int, work float64, do func(task int)) {
	parallelFor(d.workers(work), tasks, func(_ *arena, task int) { do(task) })
}

// parallelFor hands tasks out to workers, one of which is the caller. Each task gets
// an empty arena.
func parallelFor(workers, tasks int, do func(mem *arena, task int)) {
	if workers = min(workers, tasks); workers <= 1 {
		mem := newArena()
		for task := range tasks {
			mem.reset()
			do(mem, task)
		}
		mem.release()
		return
	}
	// Waiting for the tasks, not the workers, spares a wait for one that wakes late.
	var next atomic.Int64
	var pending sync.WaitGroup
	pending.Add(tasks)
	var failure atomic.Pointer[error]
	work := func() {
		mem := newArena()
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			mem.reset()
			if err := runTask(do, mem, task); err != nil {
				failure.Store(new(err))
			}
			pending.Done()
		}
		mem.release()
	}
	for range workers - 1 {
		go work()
	}
	work()
	pending.Wait()
	if err := failure.Load(); err != nil {
		hostmem.Raise(*err)
	}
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
}

const (
	cacheLine = 64
	// maxPooledArena is the size of the largest arena that is kept for reuse.
	maxPooledArena = 16 << 20
)

var arenas = sync.Pool{New: func() any { return new(arena) }}

func newArena() *arena { return arenas.Get().(*arena) }

func (a *arena) reset() { a.used = 0 }

func (a *arena) release() {
	a.reset()
	clear(a.values) // They may point into operands, which must not be kept alive.
	if len(a.bytes) <= maxPooledArena {
		arenas.Put(a)
	}
}

// take returns size bytes, with any contents, that start a cache line.
func (a *arena) take(size int) []byte {
	if a.used+size > len(a.bytes) {
		// Earlier results keep the old memory. The new has room for them next time.
		capacity := max(a.used+size, len(a.bytes)*3/2) + cacheLine
		if capacity > maxPooledArena {
			hostmem.Require(int64(capacity))
		}
		grown := allocate(capacity)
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
