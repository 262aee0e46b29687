package drivertest

import (
	"math"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

func TestScatterWithRepeats(t *testing.T) {
	const rows = 9
	// Most rows go to one place, and a few to each other, some of which are out of range.
	places := func(member, i, _ int) complex128 {
		if x := real(scattered(driver.Float32)(member, i, 0)); x < -0.5 {
			return complex(math.Mod(math.Round(-1024*x), rows+3)-2, 0)
		}
		return complex(float64(member), 0)
	}
	// The sums of these small whole numbers are exact in any order.
	whole := func(typ driver.DType) func(member, i, j int) complex128 {
		return func(member, i, j int) complex128 {
			v := scattered(typ)(member, i, j+1)
			return complex(math.Round(2*real(v)), math.Round(2*imag(v)))
		}
	}
	types := []driver.DType{driver.Float32, driver.Int32, driver.Complex128, driver.Float16, driver.Float64, driver.Complex64}
	sampledTypes(t, 2, types, func(t *testing.T, dev driver.Device, typ driver.DType) {
		shapes := []batchShape{{1, 0, 3}, {1, 1, 1}, {3, 16, 3}, {2, 40, 1100}, {1, 700, 2}, {3, 5000, 1}}
		if Full() {
			shapes = append(shapes, batchShape{1, 400_000, 3}, batchShape{70000, 3, 2})
		}
		for n, s := range shapes {
			for _, repeats := range []driver.Repeats{driver.KeepLast, driver.AddUp} {
				index := inBuffer(1, someLayouts[(n+1)%5])
				index.Repeat = n == 3
				batchCase{s.members, []batchOperand{
					{typ: typ, shape: shape{s.rows, s.cols}, layout: someLayouts[n%5], value: whole(typ)},
					{typ: driver.Int32, shape: shape{s.rows, 1}, layout: index, value: places},
					{typ: typ, shape: shape{rows, s.cols}, layout: inBuffer(2, someLayouts[(n+3)%5]), value: whole(typ)},
				}, func(o []driver.Operand) driver.Op {
					return &driver.Scatter{Src: o[0], Index: o[1], Dst: o[2], Repeats: repeats}
				}}.checkValues(t, dev, func(a, b complex128) bool { return a == b || identical(a, b) }, func(o []driver.Operand, memory []*Shadow, member int) {
					for k := range s.rows * s.cols {
						i, j := int(real(memory[1].At(&o[1], member, k/s.cols, 0))), k%s.cols
						if v := memory[0].At(&o[0], member, k/s.cols, j); i >= 0 && i < rows {
							if repeats == driver.AddUp {
								v += memory[2].At(&o[2], member, i, j)
							}
							memory[2].Set(&o[2], member, i, j, v)
						}
					}
				})
			}
		}
	})
}

// A long segment is summed as accurately as a tree would, and a NaN spoils only its own.
func TestScatterAddIsAccurate(t *testing.T) {
	Each(t, func(t *testing.T, dev driver.Device) {
		const count, typ = 60000, driver.Float32
		term := rounded(typ, 0.1)
		src := newFixture(t, dev, typ, shape{count, 1}, Layout{}, func(i, _ int) complex128 {
			return complex(map[bool]float64{false: term, true: notANumber}[i == 1], 0)
		})
		index := newFixture(t, dev, driver.Int32, shape{count, 1}, Layout{}, func(i, _ int) complex128 { return complex(float64(i%3), 0) })
		dst := column(t, dev, typ, []float64{0, 0, 5, 7})
		mustRun(t, dev, &driver.Scatter{Dst: dst.Operand, Src: src.Operand, Index: index.Operand, Repeats: driver.AddUp})
		sum := count / 3 * term
		dst.expect(t, dev, func(i, _ int) (complex128, float64) {
			return complex([]float64{sum, notANumber, sum + 5, 7}[i], 0), math.Log2(count) * typ.Epsilon() * sum
		})
	})
}
