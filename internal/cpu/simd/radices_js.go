package simd

// The largest radices that Butterflies takes. Each routine adds to the download.
const (
	MaxEvenRadix      = 4
	MaxButterflyPrime = 7
)
