package driver

import "math"

// The bounds by which the solvers, and the kernels of [Small], judge a matrix.
const (
	// UnevenSpan is the span of exponents from which rows or columns count as
	// being in different units.
	UnevenSpan = 8
	// ScalingGain is the factor by which scaling must lower a condition number for
	// the matrix to count as badly scaled. It lowers nearly any by a little.
	ScalingGain = 64
	// MaxGrowth is how many times an element of U may exceed the 1-norm of its column
	// of A. For a random matrix the ratio is about 1.
	MaxGrowth = 8
)

// RoundingAsymmetry is the relative asymmetry that is no larger than the rounding
// errors of a factorization of order n.
func RoundingAsymmetry(t DType, n int) float64 { return 32 * math.Sqrt(float64(n)) * t.Epsilon() }

// MaxAsymmetry is how far the triangles of a symmetric matrix may differ, relative to its
// largest element. A computed inverse, or a difference that cancels, is far less symmetric
// than one rounding would leave it, so half the digits may differ.
func MaxAsymmetry(t DType, n int) float64 {
	return max(math.Sqrt(t.Epsilon()), 4*RoundingAsymmetry(t, n))
}
