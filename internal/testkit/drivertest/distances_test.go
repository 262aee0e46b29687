package drivertest

import (
	"math"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// The inner products are made up, so that the result shows which way each distance was taken.
func TestDistancesAreSummedAnewWhereTheyCancel(t *testing.T) {
	eachType(t, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		const depth, squares = 5, 256
		products := []float64{3, 126, 127, 128, 200, notANumber, -infinity}
		a := newFixture(t, dev, typ, shape{37, depth}, someLayouts[1], seeded(typ, 1))
		b := newFixture(t, dev, typ, shape{9, depth}, someLayouts[3], seeded(typ, 2))
		half := func(int, int) complex128 { return squares / 2 }
		for _, root := range []bool{false, true} {
			dst := newFixture(t, dev, typ, shape{a.Rows, b.Rows}, someLayouts[2], func(i, j int) complex128 {
				return complex(products[(i+j)%len(products)], 0)
			})
			mustRun(t, dev, &driver.Distances{
				Dst: dst.Operand, A: a.Operand, B: b.Operand, Root: root,
				SquaresA: newFixture(t, dev, typ, shape{a.Rows, 1}, someLayouts[3], half).Operand,
				SquaresB: newFixture(t, dev, typ, shape{b.Rows, 1}, someLayouts[4], half).Operand,
			})
			dst.expect(t, dev, func(i, j int) (complex128, float64) {
				want := squares - 2*real(dst.at(i, j))
				if (i+j)%len(products) >= 2 {
					want = 0
					for k := range depth {
						want += math.Pow(real(a.at(i, k)-b.at(j, k)), 2)
					}
				}
				if root {
					want = math.Sqrt(want)
				}
				return complex(want, 0), depth * typ.Epsilon() * want
			})
		}
	})
}
