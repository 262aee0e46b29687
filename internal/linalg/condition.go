package linalg

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"sync/atomic"

	"github.com/tilemat/tilemat/internal/driver"
)

// operator is the square matrix 2^left·M·2^right, where M is known by its action.
// Either scaling may be nil.
type operator struct {
	t           driver.DType
	n           int
	left, right exponents
	// apply returns M·x or Mᴴ·x, and may overwrite x.
	apply func(x *view, adjoint bool) *view
}

// probeVectors is the count of vectors that estimateNorm follows at once.
const probeVectors = 3

// estimateNorm returns a lower bound, as a rule within a factor of 3, on the
// 1-norm of m without the largest exponent on each side. It is the method of
// Hager and Higham. A quick estimate stops after one round, which is close where
// it matters: the inverse of a nearly singular matrix is nearly of low rank.
func (j *job) estimateNorm(m *operator, quick bool) float64 {
	n := m.n
	x := make([]complex128, probeVectors*n)
	weight := 1 / float64(n)
	for i := range n {
		// Each has a 1-norm of at most 1: flat, alternating, and irregular.
		x[i] = complex(weight, 0)
		x[n+i] = complex(float64(1-i%2*2)*weight*(1+float64(i)*weight)/1.5, 0)
		x[2*n+i] = complex(weight*(float64(uint32((i+1)*(i+7))*2654435761)/(1<<31)-1), 0)
	}
	estimate := 0.0
	for range 5 {
		y := j.applyScaled(m, j.Upload(m.t, n, probeVectors, x), false)
		read := j.readAll(y, j.applyScaled(m, j.signs(y), true))
		if j.Call.Dry() {
			return 1 // as for an easy matrix
		}
		product, gradient := read[0].values(), read[1].values()
		before := estimate
		clear(x)
		for first := 0; first < len(x); first += n {
			// The largest element of mᴴ·sign(y) points to the column to try next.
			sum, best, size := 0.0, first, 0.0
			for i := first; i < first+n; i++ {
				sum += modulus(product[i])
				if z := modulus(gradient[i]); z > size || !finite(z) {
					best, size = i, z
				}
			}
			estimate, x[best] = max(estimate, sum, size), 1
		}
		if !finite(estimate) {
			return math.Inf(1)
		}
		if quick || estimate <= before*1.001 {
			break
		}
	}
	return estimate
}

// arbitraryValues returns the same values at each call, with no pattern, and moduli from 1 to 2.
func arbitraryValues(count int) []complex128 {
	source, values := rand.NewPCG(0, 0), make([]complex128, count)
	for i := range values {
		x := float64(int64(source.Uint64())) * 0x1p-63
		values[i] = complex(x+math.Copysign(1, x), 0)
	}
	return values
}

func (j *job) arbitraryColumn(t driver.DType, rows int) *view {
	return j.Upload(t, rows, 1, arbitraryValues(rows))
}

// plainlyWellConditioned reports that a condition number is far under 1/ε, given a
// matrix's 1-norm and its inverse. It makes one round of estimateNorm with a single
// vector, and leaves a margin for what the others might have found.
func (j *job) plainlyWellConditioned(norm float64, inverse *operator) bool {
	const margin = 16
	gradient := inverse.apply(j.signs(inverse.apply(j.arbitraryColumn(inverse.t, inverse.n), false)), true)
	return margin*norm*largest(j.columnMaxima(gradient))*inverse.t.Epsilon() <= 1 && j.OK()
}

// modulus is cmplx.Abs, but faster for a real number.
func modulus(z complex128) float64 {
	if imag(z) == 0 {
		return math.Abs(real(z))
	}
	return cmplx.Abs(z)
}

// applyScaled returns m·x or mᴴ·x, and may overwrite x.
func (j *job) applyScaled(m *operator, x *view, adjoint bool) *view {
	scale := func(e exponents) {
		if e = e.relative(); !e.zero() {
			j.scaleInto(x, x, e, nil)
		}
	}
	first, second := m.right, m.left
	if adjoint {
		first, second = second, first
	}
	scale(first)
	x = m.apply(x, adjoint)
	scale(second)
	return x
}

func (j *job) signs(a *view) *view {
	m := &driver.Map{Dst: j.AllocLike(a).Operand}
	m.Expr.Apply(driver.Sign, m.Expr.Load(a.Operand))
	j.Run(m)
	return &view{Operand: m.Dst}
}

// condition estimates the condition number, in the 1-norm, of a matrix whose
// norm is norm·2^exponent.
func (j *job) condition(norm float64, exponent int, inverse *operator, quick bool) float64 {
	if inverse.n == 0 {
		return 1
	}
	norm = math.Ldexp(norm, exponent+inverse.left.largest()+inverse.right.largest())
	if !finite(norm) {
		return math.Inf(1)
	}
	return max(1, norm*j.estimateNorm(inverse, quick))
}

// cachedCondition remembers whether a factorization is nearly singular, so that
// only its first solve pays to find out.
type cachedCondition struct{ bits atomic.Uint64 }

func (c *cachedCondition) set(cond float64) { c.bits.Store(math.Float64bits(cond)) }

func (c *cachedCondition) known() bool { return c.bits.Load() != 0 }

// get returns the condition number, from a quick estimate if it is not yet known.
func (c *cachedCondition) get(j *job, estimate func(j *job, quick bool) float64) float64 {
	cond := math.Float64frombits(c.bits.Load())
	if cond == 0 {
		if cond = estimate(j, true); j.OK() && !j.Call.Dry() {
			c.set(cond)
		}
	}
	return cond
}

// check gives the job a warning if no digit of a solution can be trusted.
func (c *cachedCondition) check(j *job, t driver.DType, estimate func(j *job, quick bool) float64) {
	if cond := c.get(j, estimate); cond*t.Epsilon() > 1 {
		j.warn(cond, t)
	}
}
