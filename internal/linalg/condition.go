package linalg

import (
	"math"
	"math/cmplx"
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

// probes is the count of vectors that estimateNorm follows at once.
const probes = 3

// estimateNorm returns a lower bound, as a rule within a factor of 3, on the
// 1-norm of m without the largest exponent on each side. It is the method of
// Hager and Higham, which it cuts short where the bound is far under limit.
func (j *job) estimateNorm(m *operator, limit float64) float64 {
	n := m.n
	x := make([]complex128, probes*n)
	share := 1 / float64(n)
	for i := range n {
		// Each has a 1-norm of at most 1: flat, alternating, and irregular.
		x[i] = complex(share, 0)
		x[n+i] = complex(float64(1-i%2*2)*share*(1+float64(i)*share)/1.5, 0)
		x[2*n+i] = complex(share*(float64(uint32((i+1)*(i+7))*2654435761)/(1<<31)-1), 0)
	}
	estimate := 0.0
	for range 4 {
		before := estimate
		x = j.applyScaled(m, x, false)
		for p := range probes {
			sum := 0.0
			for i := p * n; i < (p+1)*n; i++ {
				sum += cmplx.Abs(x[i])
				x[i] = phase(x[i])
			}
			estimate = max(estimate, sum)
		}
		if !finite(estimate) || estimate <= before {
			break
		}
		// The largest element of Mᴴ·x points to the column to try next.
		x = j.applyScaled(m, x, true)
		for p := range probes {
			column, best := x[p*n:(p+1)*n], 0
			for i, v := range column {
				if cmplx.Abs(v) > cmplx.Abs(column[best]) {
					best = i
				}
			}
			estimate = max(estimate, cmplx.Abs(column[best]))
			clear(column)
			column[best] = 1
		}
		if !finite(estimate) || estimate < limit/10 || estimate > limit && limit > 0 {
			break
		}
	}
	if !finite(estimate) {
		return math.Inf(1)
	}
	return estimate
}

// applyScaled returns m·x or mᴴ·x for the probes x.
func (j *job) applyScaled(m *operator, x []complex128, adjoint bool) []complex128 {
	scale := func(e exponents) {
		top := e.largest()
		for i, exponent := range e {
			factor := complex(math.Ldexp(1, exponent-top), 0)
			for p := range probes {
				x[p*m.n+i] *= factor
			}
		}
	}
	first, second := m.right, m.left
	if adjoint {
		first, second = second, first
	}
	scale(first)
	x = j.read(m.apply(j.upload(m.t, m.n, probes, x), adjoint))
	scale(second)
	return x
}

// condition estimates the condition number, in the 1-norm, of a matrix whose
// norm is norm·2^exponent. With a limit, it only settles on which side it lies.
func (j *job) condition(norm float64, exponent int, inverse *operator, limit float64) float64 {
	if inverse.n == 0 {
		return 1
	}
	norm = math.Ldexp(norm, exponent+inverse.left.largest()+inverse.right.largest())
	if !finite(norm) {
		return math.Inf(1)
	}
	return max(1, norm*j.estimateNorm(inverse, limit/norm))
}

// phase returns z/|z|, and 1 for 0.
func phase(z complex128) complex128 {
	size := cmplx.Abs(z)
	if !(size > 0x1p-1000) {
		return 1
	}
	return complex(real(z)/size, imag(z)/size)
}

// conditioning remembers whether a factorization is nearly singular, so that
// only its first solve pays to find out.
type conditioning struct{ bits atomic.Uint64 }

// check gives the job a warning if no digit of a solution can be trusted.
func (c *conditioning) check(j *job, t driver.DType, estimate func(j *job, limit float64) float64) {
	limit := 1 / t.Epsilon()
	cond := math.Float64frombits(c.bits.Load())
	if cond == 0 {
		if cond = estimate(j, limit); j.err != nil {
			return
		}
		c.bits.Store(math.Float64bits(cond))
	}
	if cond > limit {
		j.warn(cond, t)
	}
}
