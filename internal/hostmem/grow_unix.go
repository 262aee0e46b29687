//go:build unix

package hostmem

import (
	"math"
	"syscall"
)

// canGrow asks the system for size bytes as Go would, and gives them back untouched.
func canGrow(_ *heapStats, size int64) bool {
	if size > math.MaxInt {
		return false
	}
	region, err := syscall.Mmap(-1, 0, int(size), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	return err == nil && syscall.Munmap(region) == nil
}
