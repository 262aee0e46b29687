//go:build unix && !linux

package hostmem

import "math"

// leftByUlimit returns math.MaxInt64, for unknown.
func leftByUlimit() int64 { return math.MaxInt64 }
