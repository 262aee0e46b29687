//go:build !js

package simd

// The largest radices that Butterflies takes. Beyond this prime, Bluestein's method is faster.
const (
	MaxEvenRadix      = 8
	MaxButterflyPrime = 127
)
