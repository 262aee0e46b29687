package hostmem

import (
	"math"

	"golang.org/x/sys/windows"
)

// canGrow asks the system for size bytes as Go would, and gives them back untouched.
func canGrow(_ *heapStats, size int64) bool {
	if size > math.MaxInt {
		return false
	}
	region, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err == nil && windows.VirtualFree(region, 0, windows.MEM_RELEASE) == nil
}
