package hostmem

import "runtime"

const addressSpace = "what is left of wasm's 4 GiB, where freed memory serves only arrays that are no larger: close every device to start afresh"

// Total returns what matrices may take of wasm's 4 GiB. The rest allows for gaps in the heap.
func Total() int64 { return 3 << 30 }

// Limit is Total.
func Limit() int64 { return Total() }

func canGrow(heap *heapStats, size int64) bool { return int64(heap.Sys)+size <= 4<<30 }

// liveBytes is the size of the heap after the last collection here, or less if it has shrunk since.
var liveBytes int64

// collectsEarly reports whether to collect sooner than Go would. Wasm's memory
// never shrinks, so garbage that makes the heap grow costs the page for good.
func collectsEarly(heap *heapStats, size int64) bool {
	liveBytes = min(liveBytes, int64(heap.HeapAlloc))
	return int64(heap.HeapAlloc)+size-liveBytes > max(liveBytes/2, 2*checkInterval)
}

func collect() {
	runtime.GC()
	liveBytes = int64(measureHeap().HeapAlloc)
}
