package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// taylorPowers is the count of a's powers that are kept. The polynomial is evaluated as one
// in the highest of them, whose coefficients are sums of the others (Paterson and Stockmeyer).
const taylorPowers = 4

// taylorNorms returns the largest norms for the degrees 8, 12, 16 and so on. Higher
// degrees would lose more to cancellation than they save in squarings.
func taylorNorms(t driver.DType) []float64 {
	if t.Real() == driver.Float64 {
		return []float64{0.049, 0.29, 0.78, 1.43, 2.2}
	}
	return []float64{0.58, 1.46, 2.4}
}

// taylorDegree returns the count of halvings that a norm needs, and the least degree whose
// polynomial is then exact to t's rounding, by the bound of Al-Mohy and Higham (2011).
func taylorDegree(t driver.DType, norm float64) (degree, s int) {
	maxNorms := taylorNorms(t)
	degree, s = 2*taylorPowers, halvings(norm, maxNorms[len(maxNorms)-1])
	for _, maxNorm := range maxNorms[:len(maxNorms)-1] {
		if math.Ldexp(norm, -s) > maxNorm {
			degree += taylorPowers
		}
	}
	return degree, s
}

// highestTaylorDegree is that for the largest norms.
func highestTaylorDegree(t driver.DType) int { return (len(taylorNorms(t)) + 1) * taylorPowers }

// taylorPlan is how to compute an exponential: the matrix that was measured is multiplied by
// scale, the polynomial of that degree is taken, and the result squared so many times.
type taylorPlan struct {
	scale             float64
	degree, squarings int
}

// planTaylor takes the 1-norms of the powers of an n×n matrix, from the 0th on, which is a·2^−exponent.
// It reports false for a matrix whose result might deserve a warning.
func planTaylor(t driver.DType, n int, norms []float64, exponent int) (plan taylorPlan, ok bool) {
	// How fast high powers grow is bounded by the roots of the norms of the fourth and either the
	// third or the sixth. The lesser bound matters: far from normal, each needless squaring costs digits.
	third, fourth, sixth := math.Cbrt(norms[3]), math.Sqrt(math.Sqrt(norms[4])), math.Sqrt(math.Cbrt(norms[2]*norms[4]))
	root := math.Ldexp(max(fourth, min(third, sixth)), exponent)
	plan.degree, plan.squarings = taylorDegree(t, root)
	plan.scale = math.Ldexp(1, exponent-plan.squarings)
	weight, termNorms := 1.0, 1.0
	for k := 1; k <= taylorPowers; k++ {
		weight *= plan.scale / float64(k)
		termNorms += weight * norms[k]
	}
	// For a normal matrix, the terms add up to at most e^2.4, times √order in the 1-norm.
	// One that only just passes for normal by that may deserve a warning some squarings sooner.
	const spareSquarings = 5
	return plan, finite(root) && plan.squarings <= safeSquarings(t)-spareSquarings && termNorms <= 16*math.Sqrt(float64(max(n, 1)))
}

// powersOf returns those of a from the 0th up to taylorPowers.
func (j *job) powersOf(a *view) []*view {
	powers := []*view{j.identity(a.Type, a.Rows, a.Rows), a}
	for k := 2; k <= taylorPowers; k++ {
		powers = append(powers, j.Product(powers[k-1], a))
	}
	return powers
}

// taylorExponential returns e^a as a Taylor polynomial at a/2^s, squared s times, for
// a = scaled·2^exponent. It returns nil for a matrix whose result might deserve a warning.
func (j *job) taylorExponential(scaled *view, exponent int) *view {
	// The elements of scaled are near 1, so that its powers cannot overflow.
	powers := j.powersOf(scaled)
	defer j.Free(powers[0])
	defer j.Free(powers[2:]...)
	var sums []*view
	for _, power := range powers[1:] {
		sums = append(sums, j.columnSums(power))
	}
	norms := []float64{1}
	for _, read := range j.readAll(sums...) {
		norms = append(norms, largest(read.realParts()))
	}
	plan, ok := planTaylor(scaled.Type, scaled.Rows, norms, exponent)
	if !ok {
		return nil
	}
	x, spare := j.taylorPolynomial(powers, plan.scale, plan.degree)
	return j.squareRepeatedly(x, spare, plan.squarings, false)
}

// taylorPolynomial returns the exponential's polynomial at scale·powers[1], and scratch of the same shape.
func (j *job) taylorPolynomial(powers []*view, scale float64, degree int) (x, spare *view) {
	// weights[k] takes powers[k] to the kth power of the scaled matrix.
	weights, coefficients := []float64{1}, []float64{1}
	for k := 1; k <= degree; k++ {
		coefficients = append(coefficients, coefficients[k-1]/float64(k))
		if k <= taylorPowers {
			weights = append(weights, weights[k-1]*scale)
		}
	}
	x, spare = j.AllocLike(powers[1]), j.AllocLike(powers[1])
	j.sumOfTerms(x, powers, weights, coefficients[degree-taylorPowers:])
	for first := degree - 2*taylorPowers; first >= 0; first -= taylorPowers {
		j.sumOfTerms(spare, powers, weights, coefficients[first:][:taylorPowers])
		j.Gemm(spare, weights[taylorPowers], powers[taylorPowers], x, 1)
		x, spare = spare, x
	}
	return x, spare
}

// sumOfTerms sets dst to the sum of coefficients[k]·weights[k]·powers[k], the smallest first.
// Powers without a coefficient get one of 0, so that a GPU needs only one kernel.
func (j *job) sumOfTerms(dst *view, powers []*view, weights, coefficients []float64) {
	m := &driver.Map{Dst: dst.Operand}
	e := &m.Expr
	sum := e.Scalar(dst.Type, 0)
	for k := len(powers) - 1; k >= 0; k-- {
		factor := 0.0
		if k < len(coefficients) {
			factor = coefficients[k] * weights[k]
		}
		sum = e.Apply(driver.Add, sum, e.Apply(driver.Mul, e.Scalar(dst.Type, complex(factor, 0)), e.Load(powers[k].Operand)))
	}
	j.Run(m)
}
