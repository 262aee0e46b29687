package main

import (
	"slices"

	"github.com/tilemat/tilemat/bench/benchmark"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file has the rows of the sections on batches of small matrices.

var (
	directSolvers   = []string{"solve", "inverse", "cholesky"}
	spectralSolvers = []string{"eigh", "svd"}
)

// batch shrinks the count and keeps the order, which decides the kernel.
func (s scale) batch(t driver.DType, count, n int, ops ...string) (cases []benchmark.Case) {
	for _, op := range ops {
		cases = append(cases, benchmark.BatchSolver(t, op, s.of(s.of(count)), n))
	}
	return cases
}

// gpuBatches leaves float64 to the libraries that have it in hardware.
func (s scale) gpuBatches() []trial {
	every := slices.Concat(directSolvers, spectralSolvers)
	inType := func(t driver.DType) []trial {
		return trials(1, slices.Concat(s.batch(t, 100_000, 4, every...), s.batch(t, 10_000, 32, every...), s.batch(t, 500, 128, directSolvers...))...)
	}
	return slices.Concat(inType(f32), without("wasm", without("jax", withoutWebGPU(inType(f64)))))
}

// cpuBatches has float32 only without ml-matrix, which lacks it.
func (s scale) cpuBatches() []trial {
	all := trials(3, slices.Concat(
		s.batch(f64, 100_000, 4, "inverse", "solve", "cholesky", "eigh", "svd"),
		s.batch(f64, 100_000, 3, "inverse", "solve"),
		s.batch(f64, 20_000, 8, "inverse", "solve"),
		s.batch(f64, 5000, 16, "inverse", "solve"),
	)...)
	all[0].spans = 15 // the engine optimizes wasm only once it has run for a while
	return append(all, without("ml-matrix", trials(3, s.batch(f32, 100_000, 4, "inverse", "solve")...))...)
}
