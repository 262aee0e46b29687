package kernel

import "math/bits"

// CeilDiv returns a/b, rounded up.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// RoundUp returns the least multiple of b that is at least a.
func RoundUp(a, b int) int { return CeilDiv(a, b) * b }

// CeilLog2 returns the least s for which 2^s ≥ n.
func CeilLog2(n int) int { return bits.Len(uint(max(n, 1) - 1)) }

// FloorPow2 returns the largest power of two that is at most n, which is positive.
func FloorPow2(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

// Abs returns the magnitude of n.
func Abs(n int) int { return max(n, -n) }

// AsInt returns 1 for true and 0 for false.
func AsInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
