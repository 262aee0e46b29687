package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/elementary"
)

// The logarithm of a triangular T is found by inverse scaling and squaring. Square roots
// take T to an R = T^(1/2^s) that is near I, and with Y = (R + I)⁻¹·(R − I),
//
//	log T = 2^(s+1)·(Y + Y³/3 + Y⁵/5 + ⋯).
//
// Unlike a Padé approximant, the series takes one solve, and otherwise only products.

// maxSeriesNorm is the largest ‖Yᵏ‖^(1/k), for a high k, at which logSeries is exact to rounding.
const maxSeriesNorm = 0.35

// triangularLog returns log T, given r = √T, which it overwrites, and the logarithms of T's diagonal.
func (j *job) triangularLog(r *blockedTriangle, logs []complex128) *view {
	// The eigenvalues of Y are about those of log T over 2^(s+1), and its norm is somewhat more.
	wanted := 1
	for _, log := range logs {
		wanted = max(wanted, halvings(modulus(log)/2, 0.7*maxSeriesNorm))
	}
	for s := 1; ; {
		for ; s < wanted && j.OK(); s++ {
			j.triangularRoot(r)
		}
		y := j.cayleyTransform(r.matrix(), logs, s)
		powers := j.powersOf(j.Product(y, y))
		read := j.readAll(j.columnSums(r.matrix()), j.columnSums(powers[3]), j.columnSums(powers[4]))
		// Far from normal, these are far under ‖Y‖, and save many roots (Al-Mohy and Higham, 2012).
		norm := math.Sqrt(max(math.Cbrt(largest(read[1].realParts())), math.Sqrt(math.Sqrt(largest(read[2].realParts())))))
		if !finite(largest(read[0].realParts())) || s >= maxExponent(y.Type) {
			j.failOverflow(y.Type)
		}
		if norm <= maxSeriesNorm || !j.OK() || j.Call.Dry() {
			series := j.logSeries(powers)
			j.Gemm(powers[0], math.Ldexp(1, s+1), y, series, 0)
			j.Free(append(powers[1:], y, series)...)
			return powers[0]
		}
		j.Free(append(powers, y)...)
		const rootsAfterOverflow = 8
		if wanted += rootsAfterOverflow; finite(norm) {
			wanted = s + halvings(norm, maxSeriesNorm)
		}
	}
}

// cayleyTransform returns (R + I)⁻¹·(R − I), where R's diagonal is that of the logs after s roots.
func (j *job) cayleyTransform(r *view, logs []complex128, s int) *view {
	// Subtracting 1 from R's own diagonal would cancel s of its bits.
	minus, plus := make([]complex128, len(logs)), make([]complex128, len(logs))
	for i, log := range logs {
		minus[i] = elementary.ComplexExpm1(log * complex(math.Ldexp(1, -s), 0))
		plus[i] = minus[i] + 2
	}
	y, denominator := j.Clone(r), j.Clone(r)
	j.setDiagonal(y, minus)
	j.setDiagonal(denominator, plus)
	j.Trsm(denominator.Upper(false), y)
	j.Free(denominator)
	return y
}

// logSeries returns I + W/3 + W²/5 + ⋯ from the powers of W, in the manner of taylorPolynomial.
func (j *job) logSeries(powers []*view) *view {
	degree := 2 * taylorPowers
	if powers[0].Type.Real() == driver.Float64 {
		degree *= 2
	}
	weights, coefficients := make([]float64, degree+1), make([]float64, degree+1)
	for k := range coefficients {
		weights[k], coefficients[k] = 1, 1/float64(2*k+1)
	}
	x, spare := j.AllocLike(powers[0]), j.AllocLike(powers[0])
	j.sumOfTerms(x, powers, weights, coefficients[degree-taylorPowers:])
	for first := degree - 2*taylorPowers; first >= 0; first -= taylorPowers {
		j.sumOfTerms(spare, powers, weights, coefficients[first:][:taylorPowers])
		j.Gemm(spare, 1, powers[taylorPowers], x, 1)
		x, spare = spare, x
	}
	j.Free(spare)
	return x
}
