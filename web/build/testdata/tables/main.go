// This program does what needs the runtime's function tables: it grows its
// stack, collects garbage with pointers on that stack, recovers from a panic, and
// looks itself up.
package main

import "runtime"

type link struct {
	value int
	next  *link
}

// descend keeps a pointer alive in each frame, and collects garbage at the bottom.
func descend(depth int, list *link) int {
	if depth == 0 {
		runtime.GC()
		return 0
	}
	own := &link{depth, list}
	last = own
	return descend(depth-1, own) + own.value
}

// last makes the links escape to the heap.
var last *link

func recovers() (recovered bool) {
	defer func() { recovered = recover() != nil }()
	var empty []int
	return empty[len(empty)] == 0
}

func main() {
	pc, _, line, _ := runtime.Caller(0)
	println(descend(1000, nil), recovers(), runtime.FuncForPC(pc).Name(), line > 0)
}
