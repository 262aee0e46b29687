package shaders

import "math/bits"

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// ceilLog2 returns the least s for which 2^s ≥ n.
func ceilLog2(n int) int { return bits.Len(uint(max(n, 1) - 1)) }

// floorPow2 returns the largest power of two that is at most n, which is positive.
func floorPow2(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

func abs(n int) int { return max(n, -n) }

// flag returns b as a parameter or constant.
func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}
