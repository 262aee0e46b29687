//go:build !wasm

package hostmem

import "runtime/debug"

const addressSpace = "what the system still grants this process, as under ulimit -v"

func collectsEarly(*heapStats, int64) bool { return false }

// collect also gives freed memory back to the system, where it counts against a container.
func collect() { debug.FreeOSMemory() }
