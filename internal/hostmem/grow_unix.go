//go:build unix

package hostmem

import (
	"math"
	"syscall"
)

// canGrow asks the system for size bytes as Go would, and gives them back untouched.
func canGrow(_ *heapStats, size int64) bool {
	left := leftByUlimit()
	if size > min(left, math.MaxInt) {
		return false
	}
	// A thread may start while the region is held, so the headroom is only counted.
	size = min(size, left-headroom)
	region, err := syscall.Mmap(-1, 0, int(size), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	return err == nil && syscall.Munmap(region) == nil
}
