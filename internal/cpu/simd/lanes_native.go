//go:build !js

package simd

// LaneCount is the count of matrices in an Interleaved.
const LaneCount = nativeLanes
