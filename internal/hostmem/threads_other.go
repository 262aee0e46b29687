//go:build !linux

package hostmem

// futureThreadBytes returns 0: the headroom covers threads here.
func futureThreadBytes() int64 { return 0 }
