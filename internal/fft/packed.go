package fft

import (
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// runPacked carries out a transform from or to real rows as a complex one of half the
// length, as cpu.PackedSpectrum describes. It reports whether their layout allowed that.
func (j *job) runPacked(whole driver.FourierPass) bool {
	n, op := whole.Length, whole
	reals, spectrum := &op.Src, &op.Dst
	if whole.HalfSpectrum {
		reals, spectrum = spectrum, reals
	}
	pairsUp := !reals.Type.IsComplex() && reals.ColStride == 1 && (n|reals.Offset|reals.RowStride|reals.BatchStride)%2 == 0
	plainSpectrum := spectrum.Type.IsComplex() && spectrum.ColStride == 1 && !spectrum.Conj && spectrum.Cols == n/2+1
	if !pairsUp || !plainSpectrum || j.inverse != whole.HalfSpectrum {
		return false
	}
	reals.Type, reals.Cols, reals.Conj = j.typ, n/2, false
	reals.Offset, reals.RowStride, reals.BatchStride = reals.Offset/2, reals.RowStride/2, reals.BatchStride/2
	op.Length, op.HalfSpectrum, spectrum.Cols = n/2, false, n/2

	step := cpu.PackedSpectrum{Dst: whole.Dst, Src: op.Dst, Inverse: j.inverse}
	j.table(&step.Roots, roots, n, n/4+1)
	if !j.inverse {
		j.runAnyLength(op)
		j.Run(&step)
		return true
	}
	j.scratch(&op.Src, j.typ, op.Dst.Rows, n/2, false)
	step.Dst, step.Src = op.Src, whole.Src
	j.Run(&step)
	j.runAnyLength(op)
	j.Release(op.Src)
	return true
}
