package main

import (
	"fmt"
	"math"
	"math/bits"
)

// These routines work on complex numbers, whose parts lie side by side in a vector.

func fourierRoutines() []routine {
	native := func(t traits, _ int) bool { return t.name != "simd128" }
	all := []routine{
		{name: "mulComplex", write: mulComplex},
		{name: "mirroredOutputs", write: mirroredOutputs, wanted: native},
		{name: "twiddleRuns", write: twiddleRuns, wanted: native},
	}
	for _, radix := range []int{2, 3, 4, 5, 7, 8} {
		r := routine{name: fmt.Sprint("radix", radix), write: func(b *builder) { butterflies(b, radix) }}
		if radix == 8 {
			r.wanted = native
		}
		all = append(all, r)
	}
	return all
}

// The points of a butterfly take the registers below these.
const (
	rotated     vec = 11
	coefficient vec = 12
	signs       vec = 13
)

// loadSigns fills the real lanes of signs from alpha, and the imaginary ones from beta.
func (b *builder) loadSigns() {
	b.splat(signs, arg("alpha"))
	b.splat(coefficient, arg("beta"))
	b.op(zipLow, signs, signs, coefficient)
}

// timesI sets d to i·a. With the signs of an inverse transform that is −i·a, which
// conjugates every complex factor that is applied through it.
func (b *builder) timesI(d, a vec) {
	b.shufflePairs(swapParts, d, a)
	b.op(xor, d, d, signs)
}

func (b *builder) setCoefficient(c float64) {
	if b.size == 4 {
		b.constant(coefficient, uint64(math.Float32bits(float32(c))))
	} else {
		b.constant(coefficient, math.Float64bits(c))
	}
}

// mulByElement multiplies each element of y by the one to which p points.
func (b *builder) mulByElement(y vec, p reg) {
	b.timesI(rotated, y)
	b.splat(coefficient, at(p, 0))
	b.op(mul, y, y, coefficient)
	b.splat(coefficient, at(p, b.size))
	b.mulAdd(y, rotated, coefficient)
}

// twiddleRuns multiplies each line of a by its element of b, into dst. The lines of a
// follow each other, and dstStride is the gap between those of dst.
func twiddleRuns(b *builder) {
	dst, a, twiddle, gap, bStride, left := b.arg("dst"), b.arg("a"), b.arg("b"), b.arg("dstStride"), b.arg("bStride"), b.newReg()
	b.loadSigns()
	b.loop(b.arg("lines"), 1, func() {
		b.loadArg(left, "length")
		b.sweep(left, 1, func(int, int) {
			b.load(0, at(a, 0))
			b.mulByElement(0, twiddle)
			b.store(at(dst, 0), 0)
		}, dst, a)
		b.add(dst, gap)
		b.add(twiddle, bStride)
	})
}

// mirroredOutputs computes two outputs of an odd radix as oddButterfly does, into dst and
// mask. It takes the points of a in so many pairs, from both ends, with a root from b for
// each pair. The last point lies bStride past the first.
func mirroredOutputs(b *builder) {
	const cosines, sines, x, y, term vec = 0, 1, 2, 3, 4
	dst, mirror, a, aStride, toLast := b.arg("dst"), b.arg("mask"), b.arg("a"), b.arg("aStride"), b.arg("bStride")
	low, high, root, pairs := b.newReg(), b.newReg(), b.newReg(), b.newReg()
	b.loadSigns()
	b.sweep(b.arg("length"), 1, func(int, int) {
		b.load(cosines, at(a, 0))
		b.constant(sines, 0)
		b.move(low, a)
		b.move(high, a)
		b.add(high, toLast)
		b.loadArg(root, "b")
		b.loadArg(pairs, "lines")
		b.loop(pairs, 1, func() {
			b.add(low, aStride)
			b.load(x, at(low, 0))
			b.load(y, at(high, 0))
			b.subtract(high, aStride)
			for part, series := range []vec{cosines, sines} {
				b.op([...]operation{add, sub}[part], term, x, y)
				b.splat(coefficient, at(root, part*b.size))
				b.mulAdd(series, term, coefficient)
			}
			b.advance(2*b.size, root)
		})
		b.timesI(sines, sines)
		b.op(sub, term, cosines, sines)
		b.store(at(mirror, 0), term)
		b.op(add, term, cosines, sines)
		b.store(at(dst, 0), term)
	}, dst, mirror, a)
}

// mulComplex multiplies dst by a.
func mulComplex(b *builder) {
	const x, y vec = 0, 1
	dst, a := b.arg("dst"), b.arg("a")
	b.loadSigns()
	b.sweep(b.arg("length"), 1, func(int, int) {
		b.load(x, at(dst, 0))
		b.load(y, at(a, 0))
		b.timesI(rotated, x)
		b.shufflePairs(realParts, coefficient, y)
		b.op(mul, x, x, coefficient)
		b.shufflePairs(imaginaryParts, coefficient, y)
		b.mulAdd(x, rotated, coefficient)
		b.store(at(dst, 0), x)
	}, dst, a)
}

// butterflies is the routine behind simd.Butterflies. Its first line needs no twiddles.
func butterflies(b *builder, radix int) {
	dst, a, roots, length, aStride, bStride := b.arg("dst"), b.arg("a"), b.arg("b"), b.arg("length"), b.arg("aStride"), b.arg("bStride")
	left, point, twiddle, twiddleStep := b.newReg(), b.newReg(), b.newReg(), b.newReg()
	b.loadSigns()
	b.move(twiddleStep, bStride)
	b.subtract(twiddleStep, bStride)
	b.loop(b.arg("lines"), 1, func() {
		b.move(left, length)
		b.sweep(left, 1, func(int, int) {
			b.move(point, a)
			for r := range vec(radix) {
				b.load(r, at(point, 0))
				b.add(point, aStride)
			}
			outputs := b.oddButterfly
			if radix%2 == 0 {
				outputs = b.evenButterfly
			}
			results := outputs(radix)
			b.ifNonzero(twiddleStep, func() {
				b.move(twiddle, roots)
				for _, y := range results[1:] {
					b.add(twiddle, twiddleStep)
					b.mulByElement(y, twiddle)
				}
			})
			b.move(point, dst)
			for _, y := range results {
				b.store(at(point, 0), y)
				b.add(point, length)
			}
		}, dst, a)
		b.skip(dst, length, radix-1)
		b.add(twiddleStep, bStride)
	})
}

// evenButterfly transforms the first registers, whose count n is a power of two, and
// returns those that hold the outputs.
func (b *builder) evenButterfly(n int) []vec {
	x, free := make([]vec, n), vec(n)
	for r := range x {
		x[r] = vec(r)
	}
	for gap := n / 2; gap > 0; gap /= 2 {
		for r := range n {
			if r&gap != 0 {
				continue
			}
			// The difference is turned back by so many eighths of a circle.
			low, high, eighths := x[r], x[r+gap], r%gap*4/gap
			if eighths == 2 {
				b.op(sub, free, high, low)
				b.timesI(free, free)
			} else {
				b.op(sub, free, low, high)
			}
			b.op(add, low, low, high)
			if eighths%2 == 1 {
				b.timesI(rotated, free)
				b.op([...]operation{1: sub, 3: add}[eighths], free, free, rotated)
				b.setCoefficient(float64(2-eighths) * math.Sqrt2 / 2)
				b.op(mul, free, free, coefficient)
			}
			x[r+gap], free = free, high
		}
	}
	outputs := make([]vec, n)
	for r := range x {
		outputs[bits.Reverse8(uint8(r))>>(9-bits.Len(uint(n)))] = x[r]
	}
	return outputs
}

// oddButterfly is evenButterfly for an odd n. Outputs k and n−k are the sum and the
// difference of two series: of cosines over the sums of points r and n−r, and of sines
// over their differences.
func (b *builder) oddButterfly(n int) []vec {
	half := n / 2
	series := func(d vec, k int, sines bool) {
		for r := 1; r <= half; r++ {
			root, term := unitRoots[n][min(r*k%n, n-r*k%n)-1], vec(r)
			c := real(root)
			if sines {
				c, term = math.Copysign(imag(root), float64(2*(r*k%n)-n)), vec(n-r)
			}
			if b.setCoefficient(c); r == 1 {
				b.op(mul, d, term, coefficient)
			} else {
				b.mulAdd(d, term, coefficient)
			}
		}
	}
	for r := vec(1); r <= vec(half); r++ {
		b.op(sub, rotated, r, vec(n)-r)
		b.op(add, r, r, vec(n)-r)
		b.timesI(vec(n)-r, rotated)
	}
	// The sines come first, which frees the registers of the differences.
	outputs := make([]vec, n)
	for k := 1; k <= half; k++ {
		outputs[k], outputs[n-k] = vec(n-k), vec(n-1+k)
		series(outputs[n-k], k, true)
	}
	for k := 1; k <= half; k++ {
		series(rotated, k, false)
		b.op(add, rotated, rotated, 0)
		b.op(add, outputs[k], rotated, outputs[n-k])
		b.op(sub, outputs[n-k], rotated, outputs[n-k])
	}
	for r := 1; r <= half; r++ {
		b.op(add, 0, 0, vec(r))
	}
	return outputs
}

// unitRoots has exp(2πi·k/n), from k = 1 on. As literals they are correctly rounded, and
// the same wherever the generator runs.
var unitRoots = map[int][]complex128{
	3: {-0.5 + 0.86602540378443864676i},
	5: {0.30901699437494742410 + 0.95105651629515357212i, -0.80901699437494742410 + 0.58778525229247312917i},
	7: {
		0.62348980185873353053 + 0.78183148246802980871i,
		-0.22252093395631440429 + 0.97492791218182360702i,
		-0.90096886790241912624 + 0.43388373911755812048i,
	},
}
