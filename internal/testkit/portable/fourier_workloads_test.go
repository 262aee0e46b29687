package portable

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/fft"
)

// fourierPasses returns butterflies and direct sums in each type, and in complex64 each way to walk memory.
func fourierPasses(info *driver.Info) (ops []driver.Op) {
	add := func(t driver.DType, dst, src driver.Operand, length, radix, done, rootRows int) {
		if rootRows == 1 && radix > fft.MaxRadix(info, t, false) {
			return
		}
		op := &driver.FourierPass{Dst: dst, Src: src, Length: length, Radix: radix, Done: done, Roots: matrix(t, rootRows, radix), Scale: 1}
		op.Factors, op.HalfSpectrum = matrix(t, radix, length/radix/op.FactorRun()), !dst.Type.IsComplex()
		ops = append(ops, op)
	}
	for _, t := range []driver.DType{c64, c128} {
		add(t, matrix(t, 3, 840), matrix(t, 3, 840), 840, 840, 1, 1)
		add(t, matrix(t, 3, 66), matrix(t, 3, 66), 66, 11, 2, 11)
	}
	add(c64, matrix(c64, 2, 3360), matrix(c64, 2, 3360), 3360, 3360, 1, 1)          // the large tile
	add(c64, columnMajor(c64, 37, 120), columnMajor(c64, 37, 120), 120, 60, 1, 1)   // down columns
	add(c64, matrix(c64, 1, 48*37), matrix(f32, 1, 1001), 48*37, 48, 1, 1)          // a first pass, of a padded real row
	add(c64, batchOf(2, f32, 1, 1001), batchOf(2, c64, 1, 48*37), 48*37, 48, 37, 1) // a last pass, to a cut one
	add(c64, matrix(f32, 3, 11), matrix(c64, 3, 6), 11, 11, 1, 11)
	return ops
}
