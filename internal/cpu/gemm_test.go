package cpu_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// eachSet runs a test with each instruction set that this processor has.
func eachSet(t *testing.T, test func(*testing.T)) {
	defer simd.Use(0)
	for n, s := range simd.Sets() {
		simd.Use(n)
		t.Run(s.Name, test)
	}
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func randomLayout(rng *rand.Rand, square bool) drivertest.Layout {
	l := drivertest.Layout{ColMajor: rng.IntN(2) == 0, Skew: rng.IntN(3), Pad: rng.IntN(3), Conj: rng.IntN(3) == 0}
	switch rng.IntN(10) {
	case 0:
		l.Gap, l.FlipRows, l.FlipCols = rng.IntN(2), rng.IntN(2) == 0, rng.IntN(2) == 0
	case 1, 2:
		l.Storage = &driver.Storage{Lo: pick(rng, 0, -3, -driver.Unbounded), Hi: pick(rng, 0, 70, driver.Unbounded)}
		if square {
			l.Storage = &driver.Storage{Lo: l.Storage.Lo, Mirror: driver.Mirror(rng.IntN(3))}
			l.Storage.Unit = l.Storage.Mirror == driver.Zeros && rng.IntN(2) == 0
		}
	}
	return l
}

// The sizes lie on each side of the kernels' tiles, the strips and the slices.
func TestProductsOfEachSet(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for done := 0; done < 400; {
			size := func() int { return pick(rng, 1, 1, 2, 3, 5, 6, 11, 16, 23, 49, 64, 67, 130, 300, 530, 2100) }
			p := drivertest.Product{Type: driver.DTypes[done%len(driver.DTypes)], M: size(), N: size(), K: size()}
			switch rng.IntN(5) {
			case 0:
				p.K = p.M
			case 1:
				p.N = p.M
			}
			if p.M*p.N*p.K > 600_000 || p.M*p.N+p.M*p.K+p.K*p.N > 120_000 {
				continue
			}
			p.A, p.B, p.C = randomLayout(rng, p.M == p.K), randomLayout(rng, p.K == p.N), randomLayout(rng, p.M == p.N)
			p.Alpha, p.Beta = pick[complex128](rng, 1, 1, -2, 3, 0), pick[complex128](rng, 0, 1, 2)
			if p.Type.IsComplex() {
				p.Alpha, p.Beta = p.Alpha*pick(rng, 1, 1+2i), p.Beta*pick(rng, 1, 1-1i)
			}
			p.Check(t, cpu.Open(driver.Options{Threads: 1 + done%5}))
			done++
		}
	})
}

func TestSmallProductsOfEachSet(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		rng, dev := rand.New(rand.NewPCG(3, 4)), cpu.Open(driver.Options{})
		for range 200 {
			l := drivertest.Layout{Skew: rng.IntN(2), Pad: rng.IntN(3)}
			drivertest.Product{
				Type: pick(rng, driver.Float32, driver.Float64), M: 1 + rng.IntN(16), N: pick(rng, 2, 3, 4, 8, 12, 16), K: 1 + rng.IntN(33),
				A: l, C: l, Alpha: pick[complex128](rng, 1, -2), Beta: pick[complex128](rng, 0, 3),
			}.Check(t, dev)
		}
	})
}

func TestProductsOfManyBlocks(t *testing.T) {
	lower := drivertest.Layout{Storage: &driver.Storage{Lo: -driver.Unbounded}}
	dev := cpu.Open(driver.Options{Threads: 3})
	for _, p := range []drivertest.Product{
		{Type: driver.Float64, M: 450, N: 450, K: 9, C: lower, Beta: 1},
		{Type: driver.Float32, M: 540, N: 20, K: 540, A: lower},
		{Type: driver.Complex64, M: 7, N: 400, K: 400, B: lower, Beta: 1},
		{Type: driver.Float32, M: 9, N: 13, K: 70000, Beta: 2},
		{Type: driver.Float64, M: 1, N: 1, K: 300000, Beta: 2},
		{Type: driver.Float32, M: 9, N: 9, K: 9, Batch: 2000, Table: true, Beta: 1},
	} {
		p.Alpha = 2
		p.Check(t, dev)
	}
}

func TestTinyProductDoesNotAllocate(t *testing.T) {
	dev := cpu.Open(driver.Options{})
	op := &driver.Gemm{C: random(driver.Float64, 4, 4), A: random(driver.Float64, 4, 4), B: random(driver.Float64, 4, 4), Alpha: 1}
	if n := testing.AllocsPerRun(10, func() { run(t, dev, op) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
