package drivertest

import (
	"math"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

func checkSoftmax(t *testing.T, dev driver.Device, src fixture, dstLayout Layout) {
	t.Helper()
	typ := src.Type
	peaks, sums := make([]float64, src.Rows), make([]float64, src.Rows)
	for i := range src.Rows {
		row := src.line(driver.PerRow, i, 0)
		peaks[i] = -infinity
		for _, v := range row {
			peaks[i] = max(peaks[i], real(v))
		}
		// Kahan's sum keeps the reference well inside float64's tolerance.
		lost := 0.0
		for _, v := range row {
			term := math.Exp(real(v)-peaks[i]) - lost
			next := sums[i] + term
			sums[i], lost = next, next-sums[i]-term
		}
	}
	least, _ := exponents(typ)
	relative := (16+math.Log2(float64(src.Cols+1)))*typ.Compute().Epsilon() + typ.Epsilon()
	for _, log := range []bool{false, true} {
		dst := newFixture(t, dev, typ, shape{src.Rows, src.Cols}, dstLayout, nil)
		mustRun(t, dev, &driver.Softmax{Dst: dst.Operand, Src: src.Operand, Log: log})
		dst.expect(t, dev, func(i, j int) (complex128, float64) {
			shifted := real(src.at(i, j)) - peaks[i]
			if log {
				want := rounded(typ, shifted-math.Log(sums[i]))
				return complex(want, 0), relative * (1 + math.Abs(want))
			}
			want := math.Exp(shifted) / sums[i]
			return complex(want, 0), relative*want + math.Ldexp(typ.Epsilon(), least)
		})
	}
}

func TestSoftmax(t *testing.T) {
	sampledTypes(t, 2, realTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		shapes := []shape{{0, 3}, {3, 0}, {1, 1}, {300, 3}, {5, 129}}
		if typ == driver.Float32 || Full() {
			shapes = append(shapes, shape{3, 1024}, shape{5, 1025}, shape{2, 8192}, shape{2, 8193})
		}
		for n, s := range shapes {
			checkSoftmax(t, dev, newFixture(t, dev, typ, s, someLayouts[n%5], seeded(typ, 1)), someLayouts[n/2])
		}
		_, greatest := exponents(typ)
		huge := math.Ldexp(2-typ.Epsilon(), greatest)
		rows := [][2]float64{{-huge, -huge}, {huge, -huge}, {1000, 1001}, {-infinity, 3}, {-infinity, -infinity}, {infinity, 0}, {1, notANumber}, {notANumber, 1}}
		checkSoftmax(t, dev, newFixture(t, dev, typ, shape{len(rows), 2}, Layout{}, func(i, j int) complex128 { return complex(rows[i][j], 0) }), Layout{})
	})
}
