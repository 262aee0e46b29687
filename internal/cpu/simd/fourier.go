package simd

import "github.com/tilemat/tilemat/internal/driver"

// The routines here work on whole vectors of a complex type t, and have no form in plain Go.

// HasButterflies reports whether the routines here can run.
func HasButterflies() bool { return Active().width > 0 }

// Butterflies runs one stage of Stockham's transform, with a radix from driver.ButterflyRadix.
// It cuts src into radix·count equal runs. For each p below count, it transforms the runs
// p + r·count, multiplies output k by element p·k·step of roots, and stores it as run
// p·radix + k of dst. With inverse, all the roots are conjugated. It may overwrite src.
func Butterflies(t driver.DType, dst, src, roots []byte, radix, count, step int, inverse bool) {
	_, _ = dst[len(src)-1], roots[radix*count*step*t.Size()-1]
	if MaxButterflyPrime > 8 && radix > 8 {
		primeButterflies(t, dst, src, roots, radix, count, step, inverse)
		return
	}
	r := [...]routine{2: radix2Routine, radix3Routine, radix4Routine, radix5Routine, 7: radix7Routine, radix8Routine}[radix]
	runComplex(r, t, inverse, &args{dst: pointer(dst), a: pointer(src), b: pointer(roots),
		length: len(src) / (radix * count), lines: count, aStride: len(src) / radix, bStride: step * t.Size()})
}

// primeButterflies is Butterflies for a radix that has no routine of its own.
func primeButterflies(t driver.DType, dst, src, roots []byte, radix, count, step int, inverse bool) {
	size, stride := t.Size(), len(src)/radix
	table, words := Cast[uint64](roots), size/8
	var series [MaxButterflyPrime]uint64
	for k := 0; 2*k < radix; k++ {
		for r, power := 0, 0; r < radix/2; r++ {
			if power += k; power >= radix {
				power -= radix
			}
			at := power * count * step * words
			series[r*words], series[(r+1)*words-1] = table[at], table[at+words-1]
		}
		runComplex(mirroredOutputsRoutine, t, inverse, &args{dst: pointer(dst[k*stride:]), mask: pointer(dst[(radix-k)%radix*stride:]),
			a: pointer(src), b: pointer(series[:]), length: stride, lines: radix / 2, aStride: stride, bStride: (radix - 1) * stride})
	}
	if count == 1 {
		return
	}
	copy(src, dst)
	for k, run := 0, stride/count; k < radix; k++ {
		runComplex(twiddleRunsRoutine, t, inverse, &args{dst: pointer(dst[k*run:]), a: pointer(src[k*stride:]), b: pointer(roots),
			length: run, lines: count, dstStride: (radix - 1) * run, bStride: k * step * size})
	}
}

// MulComplex multiplies each element of x by that of y, or by its conjugate.
func MulComplex(t driver.DType, x, y []byte, conj bool) {
	runComplex(mulComplexRoutine, t, conj, &args{dst: pointer(x), a: pointer(y[:len(x)]), length: len(x)})
}

// MulRuns cuts x into count equal runs, and multiplies run k by element at + k·step of y,
// or by its conjugate. It does not run in wasm.
func MulRuns(t driver.DType, x []byte, count int, y []byte, at, step int, conj bool) {
	size := t.Size()
	_ = y[(at+(count-1)*step)*size+size-1]
	runComplex(twiddleRunsRoutine, t, conj, &args{dst: pointer(x), a: pointer(x), b: pointer(y[at*size:][:size]),
		length: len(x) / count, lines: count, bStride: step * size})
}

// runComplex passes the signs that turn an element, once its parts are swapped, into its
// product with i, or with −i.
//
//go:noinline
func runComplex(r routine, t driver.DType, conj bool, p *args) {
	size := t.Size() / 2
	if p.alpha = 1 << (8*size - 1); conj {
		p.alpha, p.beta = 0, p.alpha
	}
	Active().run(r.sized(size), p)
}
