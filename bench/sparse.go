package main

import (
	"slices"

	"github.com/tilemat/tilemat/bench/benchmark"
	"github.com/tilemat/tilemat/internal/driver"
)

// sparseProducts has a stencil and a power-law graph, each by a vector and by 16 columns.
func (s scale) sparseProducts(t driver.DType) []trial {
	grid, graph := benchmark.GridMatrix(s.of(2000)), benchmark.GraphMatrix(s.of(s.of(1_000_000)))
	return trials(1, benchmark.SparseProduct(t, grid, 1), benchmark.SparseProduct(t, grid, 16),
		benchmark.SparseProduct(t, graph, 1), benchmark.SparseProduct(t, graph, 16))
}

// gpuSparse has WebGPU only in float32, as it emulates float64.
func (s scale) gpuSparse() []trial {
	double := slices.Concat(s.sparseProducts(f64), trials(1, benchmark.ConjugateGradients(s.of(2000), s.of(200))))
	return slices.Concat(without("wasm", double), s.sparseProducts(f32))
}
