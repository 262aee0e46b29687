package hostmem

import (
	"runtime"
	"unsafe"
)

// Go never moves an object and never gives address space back. So a heap that
// cannot grow has room for an array only in a gap that freed ones have left, and
// Go does not tell where those are. But it puts each array in the lowest gap that
// fits, so small ones, which are safe to try, show the gaps by their addresses.

// probeSize is the size of those small arrays.
const probeSize = 1 << 20

// hasGap reports whether Go can allocate size bytes without growing its heap.
func hasGap(size int64) bool {
	runtime.GC()
	start := measureHeap()
	// The array after the last one allows for what is allocated before size is.
	wanted, idle := int(size/probeSize)+2, int(start.HeapIdle/probeSize)
	if idle < wanted {
		return false
	}
	defer runtime.GC()
	probes := make([]*[probeSize]byte, 0, idle)
	defer clear(probes[:idle])
	var end uintptr
	adjacent := 0
	for adjacent < wanted && adjacent+idle-len(probes) >= wanted {
		probe := new([probeSize]byte)
		probes = append(probes, probe)
		if measureHeap().Sys >= start.Sys+probeSize {
			return false
		}
		address := uintptr(unsafe.Pointer(probe))
		if address != end {
			adjacent = 0
		}
		adjacent, end = adjacent+1, address+probeSize
	}
	return adjacent == wanted
}

// gapSlack returns the bytes to add to a large array, so that hasGap will find
// the gap that it leaves wide enough for another of its size.
func gapSlack(size int64) int64 {
	if size < 4*checkInterval {
		return 0
	}
	return 4 * probeSize
}
