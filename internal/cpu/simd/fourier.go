package simd

import "github.com/tilemat/tilemat/internal/driver"

// The routines here work on whole vectors of a complex type t, and have no form in plain Go.

// HasButterflies reports whether Butterflies and MulComplex can run.
func HasButterflies() bool { return Active().width > 0 }

// Butterflies runs one stage of Stockham's transform, with a radix from driver.ButterflyRadix.
// It cuts src into radix·count equal runs. For each p below count, it transforms the runs
// p + r·count, multiplies output k by element p·k·step of roots, and stores it as run
// p·radix + k of dst. With inverse, all the roots are conjugated.
func Butterflies(t driver.DType, dst, src, roots []byte, radix, count, step int, inverse bool) {
	_, _ = dst[len(src)-1], roots[radix*count*step*t.Size()-1]
	r := [...]routine{2: radix2Routine, radix3Routine, radix4Routine, radix5Routine, 7: radix7Routine, radix8Routine}[radix]
	runComplex(r, t, inverse, &args{dst: pointer(dst), a: pointer(src), b: pointer(roots),
		length: len(src) / (radix * count), lines: count, aStride: len(src) / radix, bStride: step * t.Size()})
}

// MulComplex multiplies each element of x by that of y, or by its conjugate.
func MulComplex(t driver.DType, x, y []byte, conj bool) {
	runComplex(mulComplexRoutine, t, conj, &args{dst: pointer(x), a: pointer(y[:len(x)]), length: len(x)})
}

// runComplex passes the signs that turn an element, once its parts are swapped, into its
// product with i, or with −i.
func runComplex(r routine, t driver.DType, conj bool, p *args) {
	size := t.Size() / 2
	if p.alpha = 1 << (8*size - 1); conj {
		p.alpha, p.beta = 0, p.alpha
	}
	Active().run(r.sized(size), p)
}
