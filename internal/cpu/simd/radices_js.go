package simd

// The largest radices that Butterflies takes. Each routine adds to the download.
const MaxEvenRadix, MaxButterflyPrime = 4, 7
