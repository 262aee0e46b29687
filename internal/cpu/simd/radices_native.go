//go:build !js

package simd

// The largest radices that Butterflies takes. Beyond this prime, Bluestein's method is faster.
const MaxEvenRadix, MaxButterflyPrime = 8, 127
