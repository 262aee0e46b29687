package fft

import (
	"math/bits"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// bluestein is runAnyLength for a length n with a large prime factor. With the chirp
// c(t) = exp(πi·t²/n), and as −2jk = j² + k² − (j+k)², output k is
//
//	c(k) · Σ x(j)·c(j) · conj c(j+k).
//
// That sum is a correlation. Two forward transforms of at least 2n−1 points give it, if
// the conjugate of the chirp's spectrum multiplies the points between them.
func (j *job) bluestein(whole driver.FourierPass) {
	n, rows, columnMajor := whole.Length, whole.Src.Rows, isColumnMajor(&whole.Src)
	padded := paddedLength(n)
	var chirps, spectrum driver.Operand
	j.table(&chirps, chirp, n, padded)
	j.Table(&spectrum, core.TableKey{chirpSpectrum, int(j.typ), n}, func() {
		single := job{Call: j.Call, typ: j.typ, members: 1}
		op := driver.FourierPass{Src: chirps, Length: padded, Scale: 1 / float64(padded), Inverse: true}
		op.Src.Conj = true
		single.scratch(&op.Dst, j.typ, 1, padded, false)
		single.runPasses(op)
		spectrum = op.Dst
	})

	// A transform of one point does nothing, so this pass only multiplies by the chirp.
	op := whole
	op.Radix, op.Done, op.Scale, op.Factors = 1, 1, 1, chirps
	j.table(&op.Roots, roots, 1, 1)
	j.scratch(&op.Dst, j.typ, rows, n, columnMajor)
	j.Run(&op)

	op.Src, op.Length, op.Factors, op.HalfSpectrum = op.Dst, padded, spectrum, false
	j.scratch(&op.Dst, j.typ, rows, padded, columnMajor)
	j.runPasses(op)
	j.Release(op.Src)

	op.Src, op.Dst, op.Factors, op.Scale = op.Dst, whole.Dst, chirps, whole.Scale
	j.runPasses(op)
	j.Release(op.Src)
}

// paddedLength returns a length of at least 2n−1 that is a power of two times at most 15,
// and has a butterfly for each of its factors.
func paddedLength(n int) int {
	shift := bits.Len(uint(n)) - 3
	leading := (2*n-2)>>shift + 1
	if leading == 11 || leading == 13 {
		leading++
	}
	return leading << shift
}
