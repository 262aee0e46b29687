package cpu

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// cgStep makes three passes over the vectors, as each sum must be whole before the next
// pass starts. Within a pass, a stretch stays in the cache from one routine to the next.
func cgStep[T simd.Float](d *Device, op *driver.CGStep) {
	const stretch, stretchesPerTask = 1024, 16
	n, weighted := op.X.Rows, op.Weights.Buf != nil
	vector := func(o *driver.Operand) []T { return Slice[T](o.Buf)[o.Offset:] }
	x, r, p, q, state := vector(&op.X), vector(&op.R), vector(&op.P), vector(&op.Q), vector(&op.State)

	// pass returns the totals of two sums over each stretch, added in a fixed order.
	sums := make([][2]float64, ceilDiv(n, stretch*stretchesPerTask))
	pass := func(do func(lo, hi int, z []T) (T, T)) (T, T) {
		parallelFor(d.workers(2*float64(n)), len(sums), func(mem *arena, task int) {
			var sum [2]float64
			z := cast[T](mem.take(stretch * op.X.Type.Size()))
			for lo := task * stretch * stretchesPerTask; lo < min(n, (task+1)*stretch*stretchesPerTask); lo += stretch {
				a, b := do(lo, min(n, lo+stretch), z)
				sum[0], sum[1] = sum[0]+float64(a), sum[1]+float64(b)
			}
			sums[task] = sum
		})
		var a, b float64
		for _, sum := range sums {
			a, b = a+sum[0], b+sum[1]
		}
		return T(a), T(b)
	}
	// weigh returns a stretch of Z, in z if it is not that of R.
	weigh := func(lo, hi int, z []T) []T {
		if !weighted {
			return r[lo:hi]
		}
		for i, w := range vector(&op.Weights)[lo:hi] {
			z[i] = w * r[lo+i]
		}
		return z[:hi-lo]
	}

	rho, squares := state[driver.CGRho], state[driver.CGSquares]
	var alpha T
	if state[driver.CGAlpha] != 0 && rho > 0 && T(op.Least) < squares && squares < T(op.Most) {
		curvature, _ := pass(func(lo, hi int, _ []T) (T, T) { return simd.Dot(p[lo:hi], q[lo:hi]), 0 })
		if ratio := rho / curvature; curvature > 0 && float64(ratio) <= math.MaxFloat64 {
			alpha = ratio
		}
	}
	if state[driver.CGAlpha] = alpha; alpha == 0 {
		return
	}
	state[driver.CGRho], state[driver.CGSquares] = pass(func(lo, hi int, z []T) (T, T) {
		simd.Axpy(-alpha, q[lo:hi], r[lo:hi])
		return simd.Dot(r[lo:hi], weigh(lo, hi, z)), simd.Dot(r[lo:hi], r[lo:hi])
	})
	beta := state[driver.CGRho] / rho
	pass(func(lo, hi int, z []T) (T, T) {
		simd.Axpy(alpha, p[lo:hi], x[lo:hi])
		simd.Scale(beta, p[lo:hi])
		simd.Axpy(1, weigh(lo, hi, z), p[lo:hi])
		return 0, 0
	})
	state[driver.CGSteps]++
}
