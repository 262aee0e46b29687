package cpu_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// checkSort sorts the rows of values, for both their values and their indices.
func checkSort[T float32 | float64](t *testing.T, dev *cpu.Device, typ driver.DType, values []T, cols int) {
	t.Helper()
	rows, sorted, indices := len(values)/cols, make([]T, len(values)), make([]int32, len(values))
	src := driver.Dense(cpu.Wrap(values), typ, rows, cols)
	for _, op := range []*driver.Sort{
		{Dst: driver.Dense(cpu.Wrap(sorted), typ, rows, cols), Src: src},
		{Dst: driver.Dense(cpu.Wrap(indices), driver.Int32, rows, cols), Src: src, Indices: true},
	} {
		if err := dev.Run(op, nil); err != nil {
			t.Fatal(err)
		}
	}
	for at, index := range indices {
		line := values[at-at%cols:][:cols]
		if math.Float64bits(float64(sorted[at])) != math.Float64bits(float64(line[index])) {
			t.Fatalf("%d×%d: element %d is %v, and its index names %v", rows, cols, at, sorted[at], line[index])
		}
		// Strictly rising pairs of a value and its index are a stable permutation.
		if at%cols > 0 && cmp.Or(cmp.Compare(sorted[at-1], sorted[at]), cmp.Compare(indices[at-1], index)) >= 0 {
			t.Fatalf("%d×%d: element %d is out of order", rows, cols, at)
		}
	}
}

func checkSortInBothTypes(t *testing.T, dev *cpu.Device, rows, cols int, value func() float64) {
	t.Helper()
	singles, doubles := make([]float32, rows*cols), make([]float64, rows*cols)
	for at := range doubles {
		doubles[at] = value()
		singles[at] = float32(doubles[at])
	}
	checkSort(t, dev, driver.Float32, singles, cols)
	checkSort(t, dev, driver.Float64, doubles, cols)
}

// Each length has a sorting network of its own, and its own digits in a radix sort.
func TestSortAtEveryShortLength(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		dev, rng := cpu.Open(driver.Options{}), rand.New(rand.NewPCG(1, 1))
		for _, cols := range slices.Concat(rng.Perm(140), []int{510, 511, 512, 1023, 1024, 2046, 4200}) {
			checkSortInBothTypes(t, dev, 37, cols+1, rng.NormFloat64)
		}
	})
}

func TestSortOfALongLine(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 1))
	for _, value := range []func() float64{
		rng.NormFloat64,
		func() float64 { return 7 },
		func() float64 { return math.Exp(3 * rng.NormFloat64()) },
		func() float64 { return math.Round(100 * rng.NormFloat64()) },
		func() float64 { return float64(rng.IntN(3)) },
		// Nearly all fall into one bucket, again and again.
		func() float64 { return 1 + math.Ldexp(rng.Float64(), -50+rng.IntN(1000)/999*rng.IntN(90)) },
	} {
		checkSortInBothTypes(t, cpu.Open(driver.Options{Threads: 5}), 1, 300_007, value)
		eachSet(t, func(t *testing.T) { checkSortInBothTypes(t, cpu.Open(driver.Options{}), 1, 20_011, value) })
	}
}
