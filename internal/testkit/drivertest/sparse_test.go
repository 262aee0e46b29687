package drivertest

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// sparseRowLengths returns patterns that meet each edge of a block of the given size.
func sparseRowLengths(block int) map[string][]int {
	powerLaw := make([]int, 300)
	for i := range powerLaw {
		powerLaw[i*7%300] = 3 * block / (1 + i*i/4 + i)
	}
	return map[string][]int{
		"no entries":   make([]int, block+3),
		"stencil":      slices.Repeat([]int{5}, 450),
		"single":       slices.Repeat([]int{1, 0, 1}, block/2+1),
		"power law":    powerLaw,
		"block's edge": {0, block, 0, block + 1, 2 * block, 0, block - 1, 1, 1, 16, 32, 33, 0},
		"many pieces":  {2, 65*block + 1},
	}
}

func TestSparseProduct(t *testing.T) {
	types := []driver.DType{driver.Float32, driver.Complex128, driver.Float64, driver.Complex64}
	sampledTypes(t, 2, types, func(t *testing.T, dev driver.Device, typ driver.DType) {
		const inner = 97
		for name, lengths := range sparseRowLengths(driver.SparseBlock(typ)) {
			rng := rand.New(rand.NewPCG(1, 2))
			starts, columns := []int32{0}, []int32{}
			for _, length := range lengths {
				for range length {
					columns = append(columns, rng.Int32N(inner))
				}
				starts = append(starts, int32(len(columns)))
			}
			pattern, tables := driver.NewSparsePattern(typ, starts, columns)
			words := &Shadow{Type: driver.Int32}
			for _, word := range tables {
				words.Values = append(words.Values, complex(float64(word), 0))
			}
			pattern.Tables = driver.Dense(words.Upload(t, dev), driver.Int32, len(tables), 1)
			values := newFixture(t, dev, typ, shape{len(columns), 1}, Layout{Skew: 1}, seeded(typ, 1))
			for _, cols := range []int{1, 2, 5, 19} {
				if name == "many pieces" && cols > 2 {
					break
				}
				src := newFixture(t, dev, typ, shape{inner, cols}, Layout{Skew: 3}, seeded(typ, 2))
				dst := newFixture(t, dev, typ, shape{len(lengths), cols}, Layout{Skew: 1}, nil)
				mustRun(t, dev, &driver.SparseProduct{Dst: dst.Operand, Src: src.Operand, Values: values.Operand, Pattern: pattern})
				dst.expect(t, dev, func(i, j int) (sum complex128, tolerance float64) {
					for k := int(starts[i]); k < int(starts[i+1]); k++ {
						term := values.at(k, 0) * src.at(int(columns[k]), j)
						sum, tolerance = sum+term, tolerance+4*typ.Epsilon()*cmplx.Abs(term)
					}
					return sum, tolerance
				})
			}
			dev.Free(pattern.Tables.Buf)
		}
	})
}

func TestCGStep(t *testing.T) {
	sampledTypes(t, 1, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		for _, c := range []struct {
			name            string
			n               int
			weighted, taken bool
			sign            complex128 // of Q
			state           []float64
		}{
			{"one element", 1, false, true, 1, []float64{1, 3, 2, 7}},
			{"weighted", 17001, true, true, 1, []float64{1, 3000, 2, 7}},
			{"more than one stride", 512*1024 + 5, false, true, 1, []float64{1, 3000, 2, 7}},
			{"stopped before", 1500, false, false, 1, []float64{0, 3, 2, 7}},
			{"converged", 1500, false, false, 1, []float64{1, 3, 0.5, 7}},
			{"diverged", 1500, false, false, 1, []float64{1, 3, 4, 7}},
			{"negative ρ", 1500, false, false, 1, []float64{1, -3, 2, 7}},
			{"negative curvature", 1500, false, false, -1, []float64{1, 3, 2, 7}},
			{"no curvature", 1500, false, false, 0, []float64{1, 3, 2, 7}},
		} {
			if c.n > 1<<16 && (typ != driver.Float32 || dev.Info().Kind == driver.SoftwareGPU) && !Full() {
				continue
			}
			vector := func(seed uint64, sign complex128) fixture {
				next := seeded(typ, seed)
				return newFixture(t, dev, typ, shape{c.n, 1}, Layout{Skew: 1}, func(i, j int) complex128 {
					return sign * complex(cmplx.Abs(next(i, j)), 0)
				})
			}
			x, r, p, q, state := vector(1, 1), vector(2, 1), vector(3, 1), vector(4, c.sign), column(t, dev, typ, c.state)
			op := &driver.CGStep{X: x.Operand, R: r.Operand, P: p.Operand, Q: q.Operand, State: state.Operand, Least: 0.5, Most: 4}
			weight := func(int) complex128 { return 1 }
			if c.weighted {
				w := vector(5, 1)
				op.Weights, weight = w.Operand, func(i int) complex128 { return w.at(i, 0) }
			}
			mustRun(t, dev, op)

			var alpha, beta, curvature, rho, squares complex128
			residual := func(i int) complex128 { return r.at(i, 0) - alpha*q.at(i, 0) }
			want, slack := []complex128{0, state.at(1, 0), state.at(2, 0), 7}, 0.0
			if c.taken {
				for i := range c.n {
					curvature += p.at(i, 0) * q.at(i, 0)
				}
				alpha = state.at(driver.CGRho, 0) / curvature
				for i := range c.n {
					rho, squares = rho+weight(i)*residual(i)*residual(i), squares+residual(i)*residual(i)
				}
				beta = rho / state.at(driver.CGRho, 0)
				want, slack = []complex128{alpha, rho, squares, 8}, (16+math.Sqrt(float64(c.n)))*typ.Epsilon()
			}
			near := func(v complex128) (complex128, float64) { return v, slack * (1 + cmplx.Abs(alpha) + cmplx.Abs(v)) }
			t.Log(c.name)
			state.expect(t, dev, func(i, _ int) (complex128, float64) { return near(want[i]) })
			r.expect(t, dev, func(i, _ int) (complex128, float64) { return near(residual(i)) })
			x.expect(t, dev, func(i, _ int) (complex128, float64) { return near(x.at(i, 0) + alpha*p.at(i, 0)) })
			p.expect(t, dev, func(i, _ int) (complex128, float64) {
				if !c.taken {
					return near(p.at(i, 0))
				}
				return near(weight(i)*residual(i) + beta*p.at(i, 0))
			})
		}
	})
}
