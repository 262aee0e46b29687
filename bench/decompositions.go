package main

import (
	"slices"

	"github.com/tilemat/tilemat/bench/benchmark"
)

// gpuDecompositions has the thin SVD as the measure of the truncated one. PyTorch's truncated
// SVD takes a fixed count of steps, and so does not solve the same problem.
func (s scale) gpuDecompositions() []trial {
	m, n := s.of(100_000), s.of(2000)
	k := min(20, n/2)
	return slices.Concat(
		trials(1, benchmark.Eig(s.of(500)), benchmark.Eig(n)),
		without("pytorch", trials(1, benchmark.Tall(f64, "svd", m, n),
			benchmark.TruncatedSVD(benchmark.Uniform, m, n, k), benchmark.TruncatedSVD(benchmark.Decaying, m, n, k))))
}
