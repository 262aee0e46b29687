package hostmem

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// leftByUlimit returns the bytes that ulimit -v and ulimit -d still let the process map,
// or math.MaxInt64 if they set no limit or that is unknown.
func leftByUlimit() int64 {
	addressLimit, dataLimit := ulimit(syscall.RLIMIT_AS), ulimit(syscall.RLIMIT_DATA)
	if min(addressLimit, dataLimit) == math.MaxInt64 {
		return math.MaxInt64
	}
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return math.MaxInt64
	}
	var allPages, dataPages, other int64
	if _, err := fmt.Sscan(string(statm), &allPages, &other, &other, &other, &other, &dataPages); err != nil {
		return math.MaxInt64
	}
	pageSize := int64(os.Getpagesize())
	return min(addressLimit-allPages*pageSize, dataLimit-dataPages*pageSize)
}

// ulimit returns the limit on a resource, or math.MaxInt64 if it has none.
func ulimit(resource int) int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}
