package fft

import (
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	kernels "github.com/tilemat/tilemat/shaders/fft"
)

const (
	// maxDirectPrime is the largest prime that a GPU takes as direct products, and not by Bluestein's method.
	maxDirectPrime = 47
	// maxDirectRadix bounds a pass of small primes on a back end that has no butterflies.
	maxDirectRadix = 5
	// cachedPoints is the count of points up to which a GPU's cache hides the order of its reads.
	cachedPoints = 1 << 18
)

// runAnyLength carries out a whole transform, which is described as if it were one pass,
// without a radix.
func (j *job) runAnyLength(whole driver.FourierPass) {
	maxPrime := maxDirectPrime
	if j.onCPU() {
		maxPrime = j.maxButterflyPrime()
	}
	if withoutFactorsUpTo(maxPrime, whole.Length) == 1 {
		j.runPasses(whole)
	} else {
		j.bluestein(whole)
	}
}

func (j *job) maxButterflyPrime() int {
	if j.onCPU() && simd.HasButterflies() {
		return simd.MaxButterflyPrime
	}
	return driver.MaxButterflyPrime
}

// runPasses is runAnyLength for a length whose prime factors are small. Any Factors are a
// row with one for each output.
func (j *job) runPasses(whole driver.FourierPass) {
	n, op, onCPU := whole.Length, whole, j.onCPU()
	rows, columnMajor := op.Src.Rows, isColumnMajor(&op.Src)
	limit := cpu.MaxFourierRadix(j.members*rows, n)
	if !onCPU {
		limit = kernels.MaxRadix(j.Device().Info(), j.typ, false)
		if n > limit || columnMajor && float64(j.members*rows)*float64(n) > cachedPoints {
			limit = kernels.MaxRadix(j.Device().Info(), j.typ, true)
		}
	}
	for op.Done = 1; j.OK(); op.Done *= op.Radix {
		op.Radix = nextRadix(n/op.Done, max(limit, maxDirectRadix), j.maxButterflyPrime())
		kind := roots
		if limit == 0 || withoutFactorsUpTo(j.maxButterflyPrime(), op.Radix) > 1 {
			kind = rootMatrix
		}
		j.table(&op.Roots, kind, op.Radix, op.Radix)
		blocks := n / op.Done / op.Radix
		if blocks == 1 {
			op.Dst, op.Scale, op.Factors = whole.Dst, whole.Scale, whole.Factors
			op.Factors.Rows, op.Factors.Cols, op.Factors.RowStride = op.Radix, op.Done, op.Done
		} else {
			j.scratch(&op.Dst, j.typ, rows, n, columnMajor)
			op.Scale = 1
			// Each back end gets the twiddles in the order in which it reads them.
			if onCPU {
				j.table(&op.Factors, twiddles, op.Radix, blocks)
			} else {
				j.table(&op.Factors, twiddles, blocks, op.Radix)
				op.Factors.Rows, op.Factors.Cols, op.Factors.RowStride, op.Factors.ColStride = op.Radix, blocks, 1, op.Radix
			}
		}
		j.Run(&op)
		if op.Done > 1 {
			j.Release(op.Src)
		}
		if blocks == 1 {
			return
		}
		op.Src, op.HalfSpectrum = op.Dst, false
	}
}

// isColumnMajor reports whether the rows of o lie closer together than the points of one.
func isColumnMajor(o *driver.Operand) bool {
	return o.Rows > 1 && max(o.RowStride, -o.RowStride) < max(o.ColStride, -o.ColStride)
}

// nextRadix returns the radix of the first pass over n points. A prime above either bound
// takes a pass of its own. The others are shared evenly among as few as the limit allows.
func nextRadix(n, limit, maxPrime int) int {
	if rough := withoutFactorsUpTo(min(limit, maxPrime), n); rough > 1 {
		prime := 3
		for rough%prime != 0 {
			prime += 2
		}
		return prime
	}
	if n <= limit {
		return n
	}
	radix, fewest := 1, passCount(n, limit)
	for d := 2; d <= limit; d++ {
		if n%d == 0 {
			if radix = d; passCount(n, d) == fewest {
				break
			}
		}
	}
	return radix
}

// passCount returns the least power of radix that reaches n.
func passCount(n, radix int) (count int) {
	for rest := n - 1; rest > 0; rest /= radix {
		count++
	}
	return count
}

// withoutFactorsUpTo returns n > 0, divided by all its prime factors up to a bound.
func withoutFactorsUpTo(bound, n int) int {
	for d := 2; d <= bound && n > 1; d++ {
		for n%d == 0 {
			n /= d
		}
	}
	return n
}
