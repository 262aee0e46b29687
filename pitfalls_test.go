package tilemat_test

import (
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// TestKnownFaults holds tilemat to inputs on which other GPU matrix libraries have gone wrong.
func TestKnownFaults(t *testing.T) {
	half := tilemat.NewFloat16
	cases := []struct {
		name string
		test func(*testing.T, *tilemat.Scope)
	}{
		{"tanh of large arguments", func(t *testing.T, s *tilemat.Scope) {
			exactly(t, row[float32](s, 1000, 89, -89).Tanh(), 1, 1, -1)
			exactly(t, row(s, half(12)).Tanh(), 1)
		}},
		{"fused test for NaN", func(t *testing.T, s *tilemat.Scope) {
			exactly(t, row(s, nan, 1, nan, 2).Link().Scale(1).ReplaceNaN(0), 0, 1, 0, 2)
		}},
		{"powers", func(t *testing.T, s *tilemat.Scope) {
			exactly(t, row[float32](s, -3, -2, -2, 576).Pow(row[float32](s, 2, 3, 0.5, 0.5)), 9, -8, cNaN, 24)
		}},
		{"exact values of functions", func(t *testing.T, s *tilemat.Scope) {
			zeros := row(s, make([]float32, 37)...)
			everywhere(t, zeros.Cos(), 1)
			everywhere(t, zeros.Exp(), 1)
			everywhere(t, zeros.Cosh(), 1)
			everywhere(t, zeros.Sigmoid(), 0.5)
			exactly(t, row[float32](s, 1.5707964).Sin(), 1)
		}},
		{"whole powers of complex numbers", func(t *testing.T, s *tilemat.Scope) {
			z := row[complex64](s, -5, -501-1e20i)
			overflowing := complex(math.Inf(-1), float64(1002*float32(1e20)))
			exactly(t, z.PowScalar(2), 25, overflowing)
			exactly(t, z.Pow(row[complex64](s, 2, 2)), 25, overflowing)
			exactly(t, row[complex64](s, -2, 1+1i).PowScalar(-3), -0.125, -0.25-0.25i)
		}},
		{"exp just short of overflow", func(t *testing.T, s *tilemat.Scope) {
			exactly(t, row(s, 709.782712).Exp(), 1.7976915288326598e308)
		}},
		{"complex results that fit", func(t *testing.T, s *tilemat.Scope) {
			devicetest.Expect(t, row[complex64](s, 89+0.8i).Exp(), 1e33, 3.127943e38+3.220651e38i)
			devicetest.Expect(t, row[complex64](s, 1+1e-20i).Atanh(), 1e-5, 23.372424+0.785398i)
		}},
		{"complex inverse sine of infinity", func(t *testing.T, s *tilemat.Scope) {
			exactly(t, row(s, complex(math.Inf(1), 0)).Asin(), complex(math.Pi/2, math.Inf(1)))
		}},
		{"a cumulative sum never falls", func(t *testing.T, s *tilemat.Scope) {
			terms := tilemat.FromSlice(s, 20, 3, slices.Repeat([]float32{0.1, 0, 0}, 20))
			for _, m := range []*matrix32{
				terms.CumSum(tilemat.All), terms.Reshape(1, -1).CumSum(tilemat.PerRow), terms.Reshape(-1, 1).CumSum(tilemat.PerColumn),
			} {
				if sums, err := m.Data(ctx); err != nil || !slices.IsSorted(sums) {
					t.Errorf("got %v, %v", sums, err)
				}
			}
		}},
		{"a link keeps its brackets", func(t *testing.T, s *tilemat.Scope) {
			large := row[float32](s, 1e10)
			exactly(t, row[float32](s, 1).Link().Add(large).Sub(large), 0)
			devicetest.Expect(t, row[float32](s, -1e30, -1e30).LogSoftmax(), 1e-6, -math.Ln2, -math.Ln2)
		}},
		{"extremes past a stand-in for infinity", func(t *testing.T, s *tilemat.Scope) {
			exactly(t, row[float32](s, 32768, 32767).Min(tilemat.All), 32767)
			exactly(t, row[float32](s, -32768, -32767).Max(tilemat.All), -32767)
			exactly(t, row[float32](s, -math.MaxFloat32, -math.MaxFloat32).Softmax(), 0.5, 0.5)
		}},
		{"argmax at every index", func(t *testing.T, s *tilemat.Scope) {
			spikes := tilemat.Identity[float32](s, 88)
			for k := range 88 {
				exactly(t, spikes.Row(k).ArgMax(tilemat.All), complex(float64(k), 0))
			}
		}},
		{"int32 keeps its digits", func(t *testing.T, s *tilemat.Scope) {
			exactly(t, tilemat.Full[int32](s, 4194304, 1, 255).Sum(tilemat.All), 1069547520)
			const n = 4099
			data, err := tilemat.Generate(s, n, n, func(i, j int) int32 { return int32(n*i + j) }).T().Data(ctx)
			must(t, err)
			for k, v := range data {
				if v != int32(k%n*n+k/n) {
					t.Fatalf("element %d of the transpose is %d", k, v)
				}
			}
		}},
		{"more than 65535 workgroups", func(t *testing.T, s *tilemat.Scope) {
			everywhere(t, tilemat.Zeros[float32](s, 17000000, 1).AddScalar(1), 1)
			everywhere(t, tilemat.Ones[float32](s, 70000, 3).Sum(tilemat.PerRow), 3)
		}},
		{"just past 128 MiB", func(t *testing.T, s *tilemat.Scope) {
			if m := tilemat.Ones[float32](s, 528, 64000); !errors.Is(m.Err(), tilemat.ErrTooLarge) {
				everywhere(t, m, 1)
			}
		}},
		{"empty operands", func(t *testing.T, s *tilemat.Scope) {
			empty := tilemat.Zeros[float32](s, 0, 3)
			if m := empty.Select(empty, empty); m.Wait(ctx) != nil || m.Rows() != 0 || m.Cols() != 3 {
				t.Errorf("got %v", m)
			}
			exactly(t, tilemat.Zeros[float32](s, 2, 0).MatMul(empty), 0, 0, 0, 0, 0, 0)
		}},
		{"an odd count of halves", func(t *testing.T, s *tilemat.Scope) {
			m := row(s, half(0), half(1), half(2))
			exactly(t, m, 0, 1, 2)
			must(t, m.Set(0, 1, half(7)))
			exactly(t, m, 0, 7, 2)
			must(t, m.ColRange(0, 1).SetData([]tilemat.Float16{half(5)}))
			exactly(t, m, 5, 7, 2)
		}},
		{"half-precision mean", func(t *testing.T, s *tilemat.Scope) {
			exactly(t, tilemat.Ones[tilemat.Float16](s, 70000, 1).Mean(tilemat.All), 1)
		}},
		{"overlapping copies", func(t *testing.T, s *tilemat.Scope) {
			x := row[float32](s, 1, 2, 3, 4)
			must(t, x.ColRange(1, 4).Assign(x.ColRange(0, 3)))
			exactly(t, x, 1, 1, 2, 3)
			a := tilemat.FromRows(s, [][]float32{{1, 2}, {3, 4}})
			must(t, a.Assign(a.T()))
			exactly(t, a, 1, 3, 2, 4)
			large, want := counting(s, 300, 300), counting(s, 300, 300).T()
			must(t, large.Assign(large.T()))
			exactly(t, large, devicetest.Values(t, want)...)
		}},
		{"freeing what queued work uses", func(t *testing.T, s *tilemat.Scope) {
			a := row[float32](s, 1, 2, 3)
			doubled := a.Add(a)
			a.Free()
			row[float32](s, 7, 7, 7) // which may be given the same buffer
			exactly(t, doubled, 2, 4, 6)
		}},
	}
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				scope := dev.NewScope()
				defer scope.Close()
				c.test(t, scope)
			})
		}
	})
}

func TestMoreInputsThanBindings(t *testing.T) {
	for _, name := range drivertest.Names() {
		t.Run(name, func(t *testing.T) {
			dev := devicetest.Over(drivertest.Open(t, name, driver.Options{DefaultLimits: true}))
			total := tilemat.Full[float32](dev, 64, 64, 1).Link()
			for k := 2; k <= 12; k++ {
				total = total.Add(tilemat.Full(dev, 64, 64, float32(k)))
			}
			everywhere(t, total, 78)
		})
	}
}

// Compiled kernels must not outlive their device, nor reach another.
func TestProductsOnDevicesOpenedInTurnAndAtOnce(t *testing.T) {
	for _, name := range drivertest.Names() {
		t.Run(name, func(t *testing.T) {
			open := func() *tilemat.Device { return devicetest.Over(drivertest.Open(t, name, drivertest.Options())) }
			multiplyAndClose := func(dev *tilemat.Device, k float32) {
				a := tilemat.FromRows(dev, [][]float32{{1, 2}, {3, k}})
				got, err := a.MatMul(a).Data(ctx)
				want := []float32{7, 2 + 2*k, 3 + 3*k, 6 + k*k}
				if err = errors.Join(err, dev.Close()); err != nil || !slices.Equal(got, want) {
					t.Errorf("got %v, %v, want %v", got, err, want)
				}
			}
			multiplyAndClose(open(), 4)
			var group sync.WaitGroup
			for i, dev := range []*tilemat.Device{open(), open()} {
				group.Go(func() { multiplyAndClose(dev, float32(5+i)) })
			}
			group.Wait()
		})
	}
}
