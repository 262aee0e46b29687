package fft

// Real is a real type that the transforms take.
type Real interface{ float32 | float64 }

// Complex is a complex type that the transforms take.
type Complex interface{ complex64 | complex128 }

// Option adjusts an operation. One that has no use for it passes it over.
type Option struct {
	_           [0]func() // Options cannot be compared, so that a later one may hold anything.
	orthonormal bool
}

// Orthonormal scales a transform and its inverse alike, by 1/√n, so that both keep the 2-norm.
func Orthonormal() Option { return Option{orthonormal: true} }
