package hostmem

import (
	"math"
	"sync"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Total returns the machine's bytes of memory and swap, or 0 if that is unknown.
func Total() int64 {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return 0
	}
	return (int64(info.Totalram) + int64(info.Totalswap)) * int64(info.Unit)
}

// Limit returns the bytes that the heap may hold: Total, or less in a container.
func Limit() int64 { return limit() }

var limit = sync.OnceValue(func() int64 {
	container, err := memlimit.FromCgroup()
	if err != nil || container > math.MaxInt64 {
		return Total()
	}
	return withinContainer(Total(), int64(container))
})

// withinContainer leaves part of a container's memory for what is not Go's heap:
// code, stacks, page tables and drivers.
func withinContainer(total, container int64) int64 {
	if total > 0 && container >= total {
		return total
	}
	return container - min(container/2, 32<<20+container/32)
}
