package drivertest

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/fft"
)

// fourierCase is a FourierPass over rows of done·radix·blocks points.
type fourierCase struct {
	rows, done, radix, blocks int
	// missing is the count of columns that a first pass lacks in its source, or a last one in its destination.
	missing                  int
	direct, realSrc, realDst bool
}

func (c fourierCase) check(t *testing.T, dev driver.Device, typ driver.DType, variant int) {
	t.Helper()
	n, perRow := c.done*c.radix*c.blocks, c.done*c.blocks
	srcType, dstType, srcCols, dstCols := typ, typ, n, n
	if c.realSrc {
		srcType = typ.Real()
	}
	if c.realDst {
		dstType = typ.Real()
	}
	if c.done == 1 {
		srcCols -= c.missing
	}
	if c.blocks == 1 {
		dstCols -= c.missing
	}
	root := func(power int) complex128 {
		return cmplx.Rect(1, -2*math.Pi*math.Remainder(float64(power), float64(c.radix))/float64(c.radix))
	}
	roots, table := driver.Dense(nil, typ, 1, c.radix), Shadow{Type: typ}
	if c.direct {
		roots.Rows = c.radix
	}
	for at := range roots.Rows * c.radix {
		table.Values = append(table.Values, root([...]int{1, at / c.radix}[flagOf(c.direct)]*(at%c.radix)))
	}
	roots.Buf = table.Upload(t, dev)
	defer dev.Free(roots.Buf)
	src := newFixture(t, dev, srcType, shape{c.rows, srcCols}, someLayouts[variant%5], seeded(srcType, 1))
	dst := newFixture(t, dev, dstType, shape{c.rows, dstCols}, someLayouts[variant/2%5], nil)
	op := &driver.FourierPass{
		Dst: dst.Operand, Src: src.Operand, Length: n, Radix: c.radix, Done: c.done, Roots: roots,
		Scale: 0.75, Inverse: variant%2 == 1, HalfSpectrum: c.done == 1 && !c.realSrc && variant%3 == 0,
	}
	factors := newFixture(t, dev, typ, shape{c.radix, perRow / op.FactorRun()}, Layout{ColMajor: variant%4 == 1}, seeded(typ, 2))
	if variant%4 != 2 {
		op.Factors = factors.Operand
	}
	mustRun(t, dev, op)
	dst.expect(t, dev, func(i, col int) (complex128, float64) {
		j, k := col%c.done+col/(c.done*c.radix)*c.done, col/c.done%c.radix
		weight := func(w complex128) complex128 { return [...]complex128{w, cmplx.Conj(w)}[flagOf(op.Inverse)] }
		var sum complex128
		var size float64
		for r, at := 0, j; at < srcCols; r, at = r+1, at+perRow {
			x := src.at(i, at)
			if op.HalfSpectrum && (at == 0 || 2*at == n) {
				x = complex(real(x)/2, 0)
			}
			sum, size = sum+x*weight(root(r*k)), size+cmplx.Abs(x)
		}
		factor := complex(op.Scale, 0)
		if op.Factors.Buf != nil {
			factor *= weight(factors.at(k, j/op.FactorRun()))
		}
		if sum *= factor; c.realDst {
			sum = complex(real(sum), 0)
		}
		return sum, (4 + math.Log2(float64(c.radix))) * typ.Epsilon() * size * cmplx.Abs(factor)
	})
}

func TestFourierPass(t *testing.T) {
	sampledTypes(t, 1, []driver.DType{driver.Complex64, driver.Complex128}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		limit := fft.MaxRadix(dev.Info(), typ, false)
		if dev.Info().Kind == driver.CPU {
			limit = cpu.MaxFourierRadix(64, 4096)
		}
		cases := []fourierCase{
			{rows: 0, done: 1, radix: 4, blocks: 1},
			{rows: 37, done: 1, radix: 2, blocks: 1},
			{rows: 3, done: 1, radix: 210, blocks: 1, missing: 100},
			{rows: 2, done: 1, radix: 12, blocks: 37, missing: 50},
			{rows: 1, done: 9, radix: 16, blocks: 5},
			{rows: 2, done: 41, radix: 15, blocks: 1, missing: 300},
			{rows: 9, done: 1, radix: 1, blocks: 30, missing: 7, direct: true},
			{rows: 2, done: 3, radix: 11, blocks: 4, direct: true},
		}
		// Each radix and each real operand make another kernel. The tests of package fft run those too.
		if Full() || dev.Info().Kind != driver.SoftwareGPU {
			cases = append(cases,
				fourierCase{rows: 5, done: 1, radix: 20, blocks: 11, missing: 3, realSrc: true},
				fourierCase{rows: 5, done: 11, radix: 20, blocks: 1, missing: 3, realDst: true},
				fourierCase{rows: 5, done: 1, radix: 13, blocks: 1, direct: true, realSrc: true, realDst: true})
		}
		if Full() && dev.Info().Kind != driver.CPU {
			// The most stages, and the largest tiles.
			for variant, radix := range []int{729, 1024, 2048, 2916, 3000, 4096} {
				if radix <= limit {
					fourierCase{rows: 2, done: 1, radix: radix, blocks: 1}.check(t, dev, typ, variant)
				}
			}
		}
		for _, c := range cases {
			c.direct = c.direct || c.radix > limit
			for variant := range 10 {
				c.check(t, dev, typ, variant)
			}
		}
	})
}
