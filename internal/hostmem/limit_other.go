//go:build !linux && !wasm

package hostmem

// Total returns 0, for unknown: these systems swap as far as they need.
func Total() int64 { return 0 }

// Limit is Total.
func Limit() int64 { return 0 }
