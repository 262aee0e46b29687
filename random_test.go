package tilemat_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// checkDistribution holds a sample to a distribution by Kolmogorov and Smirnov's test.
func checkDistribution(t *testing.T, values []complex128, part func(complex128) float64, cdf func(float64) float64) {
	t.Helper()
	sorted := make([]float64, len(values))
	for k, v := range values {
		sorted[k] = part(v)
	}
	slices.Sort(sorted)
	n := float64(len(sorted))
	for k, x := range sorted {
		if !(math.Abs(cdf(x)-float64(k)/n) < 2/math.Sqrt(n)) {
			t.Fatalf("%d of %v values are below %v, want %v", k, n, x, cdf(x)*n)
		}
	}
}

func testRandom[T tilemat.Element](t *testing.T, dev *tilemat.Device) {
	const rows, cols, seed = 100, 201, 1<<40 + 7
	dtype := devicetest.Type[T]()
	parts, spread := []func(complex128) float64{func(v complex128) float64 { return real(v) }}, math.Sqrt2
	if dtype.IsComplex() {
		parts, spread = append(parts, func(v complex128) float64 { return imag(v) }), 1
	}
	uniform, normal := tilemat.RandomUniform[T](dev, rows, cols, seed), tilemat.RandomNormal[T](dev, rows, cols, seed)
	for _, part := range parts {
		checkDistribution(t, devicetest.Values(t, uniform), part, func(x float64) float64 {
			if x < 0 || x >= 1 {
				return math.NaN()
			}
			return x
		})
		checkDistribution(t, devicetest.Values(t, normal), part, func(x float64) float64 { return (1 + math.Erf(x/spread)) / 2 })
	}
	exactly(t, uniform, devicetest.Values(t, tilemat.RandomUniform[T](cpu(t), rows, cols, seed))...)
	devicetest.Expect(t, normal, 64*dtype.Epsilon(), devicetest.Values(t, tilemat.RandomNormal[T](cpu(t), rows, cols, seed))...)
	if slices.Equal(devicetest.Values(t, uniform), devicetest.Values(t, tilemat.RandomUniform[T](dev, rows, cols, 7))) {
		t.Error("the upper half of the seed has no effect")
	}
}

func TestRandomValues(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		testRandom[float32](t, dev)
		testRandom[float64](t, dev)
		testRandom[complex64](t, dev)
		testRandom[complex128](t, dev)
		testRandom[tilemat.Float16](t, dev)
		// The first word of Threefry-2x32-20 for a key and counter of 0, as its authors publish it.
		exactly(t, tilemat.RandomUniform[int32](dev, 1, 1, 0), 0x6b200159)
		expectError(t, tilemat.RandomNormal[int32](dev, 1, 1, 0).Err(), tilemat.ErrUnsupported)
	})
}

func TestRandomPermutation(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, n := range []int{0, 1, 2, 1000} {
			shuffled := tilemat.RandomPermutation(dev, n, 5)
			exactly(t, shuffled, devicetest.Values(t, tilemat.RandomPermutation(cpu(t), n, 5))...)
			order, err := shuffled.Data(ctx)
			must(t, err)
			if n > 2 && slices.IsSorted(order) {
				t.Error("nothing was shuffled")
			}
			slices.Sort(order)
			for k := range n {
				if order[k] != int32(k) {
					t.Fatalf("%d is missing from a permutation of %d", k, n)
				}
			}
		}
	})
}
