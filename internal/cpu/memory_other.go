//go:build !linux && !wasm

package cpu

// totalMemory returns 0, for unknown: these systems swap as far as they need.
func totalMemory() int64 { return 0 }
