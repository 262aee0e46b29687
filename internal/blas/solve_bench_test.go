package blas_test

import (
	"fmt"
	"testing"

	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// BenchmarkSolveTriangular times the solves on which factorizations wait.
func BenchmarkSolveTriangular(b *testing.B) {
	for _, name := range drivertest.Names() {
		dev := core.NewDevice(drivertest.Device(b, name))
		for _, t := range []driver.DType{driver.Float32, driver.Float64} {
			for _, size := range [][2]int{{128, 1}, {128, 512}, {128, 4096}, {4096, 1}} {
				b.Run(fmt.Sprintf("%s/%v/%dx%d", name, t, size[0], size[1]), func(b *testing.B) {
					benchmarkSolve(b, dev, t, size[0], size[1])
				})
			}
		}
	}
}

func benchmarkSolve(b *testing.B, dev *core.Device, t driver.DType, n, cols int) {
	b.Helper()
	scope := dev.NewScope()
	defer scope.Close()
	a, x := core.Identity(scope, t, n), core.Ones(scope, t, n, cols)
	solve := func(times int) {
		op := scope.Begin("solve")
		lower, target := blas.Triangle(op.Input(a), true, false), op.Output(x)
		for range times {
			blas.SolveTriangular(op, lower, target)
		}
		op.Fail(dev.Wait(b.Context()))
		if err := op.End(); err != nil {
			b.Fatal(err)
		}
	}
	solve(1)
	b.ResetTimer()
	solve(b.N)
	b.StopTimer()
	if last, err := x.At(b.Context(), n-1, cols-1); last != 1 {
		b.Fatalf("the last unknown is %v (%v), want 1", last, err)
	}
}
