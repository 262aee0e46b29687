package hostmem

import (
	"os"
	"runtime"
	"runtime/metrics"
	"strconv"
)

// To load a GPU's driver, Go starts its threads through the C library. That takes
// address space for each, and the program ends if there is none left.
const (
	// threadStack is the size of a thread's stack, at the usual ulimit -s.
	threadStack = 8 << 20
	// threadArena is what glibc's malloc reserves for a thread, for as many as $MALLOC_ARENA_MAX.
	threadArena = 64 << 20
)

// futureThreadBytes returns the address space of the threads that Go has yet to start.
// The first large array starts them all, since it starts the garbage collector.
func futureThreadBytes() int64 {
	started := []metrics.Sample{{Name: "/sched/threads/total:threads"}}
	metrics.Read(started)
	const helpers = 2 // the runtime's own
	threads := max(runtime.GOMAXPROCS(0)+helpers-int(started[0].Value.Uint64()), 0)
	arenas := threads
	if most, err := strconv.Atoi(os.Getenv("MALLOC_ARENA_MAX")); err == nil && most > 0 {
		arenas = min(arenas, most-1) // The main thread has the first.
	}
	return int64(threads)*threadStack + int64(arenas)*threadArena
}
