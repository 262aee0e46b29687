package main

import (
	"slices"

	"github.com/tilemat/tilemat/bench/benchmark"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file has the rows of the sections on sorting and Fourier transforms.

// shrunk returns a case of either kind on a shrunken m×n matrix. A single line stays one.
func (s scale) shrunk(t driver.DType, op string, m, n int) benchmark.Case {
	switch {
	case m == 1:
		n = s.of(s.of(n))
	case n == 1:
		m = s.of(s.of(m))
	default:
		m, n = s.of(m), s.of(n)
	}
	if t.IsComplex() {
		return benchmark.Fourier(t, op, m, n)
	}
	return benchmark.Ordering(t, op, m, n)
}

// gpuOrderings leaves out what a peer lacks: TensorFlow.js has only top-k, and jax-js no median.
func (s scale) gpuOrderings() []trial {
	const long = 10_000_000
	tops := trials(1, s.shrunk(f32, "rowTop", 1000, 50_000), s.shrunk(f32, "rowTop", 1, long))
	sorts := trials(1, s.shrunk(f32, "rowSort", 1, long), s.shrunk(f32, "rowArgSort", 1, long),
		s.shrunk(f32, "rowSort", 4096, 4096), s.shrunk(f32, "rowArgSort", 4096, 4096), s.shrunk(f32, "rowSort", 100_000, 100))
	medians := trials(1, s.shrunk(f32, "columnMedians", 4096, 4096))
	return slices.Concat(tops, without("tfjs", slices.Concat(sorts, without("jax", medians))))
}

// gpuTransforms has TensorFlow.js only along rows, as it has no 2-D transform.
func (s scale) gpuTransforms() []trial {
	planes := trials(1, s.shrunk(c64, "fft2", 4096, 4096), s.shrunk(c64, "fft2", 3000, 3000), s.shrunk(c64, "fft2", 512, 512))
	lines := trials(1, s.shrunk(c64, "rowFFT", 1, 1<<20), s.shrunk(c64, "rowFFT", 1, 1_000_003))
	return slices.Concat(trials(1, s.shrunk(c64, "rowFFT", 4096, 1024)), without("tfjs", slices.Concat(planes, lines)))
}

// cpuOrderings has each case in both precisions.
func (s scale) cpuOrderings() (all []trial) {
	for _, t := range []driver.DType{f32, f64} {
		all = append(all, trials(2,
			s.shrunk(t, "rowSort", 1, 10_000_000), s.shrunk(t, "rowSort", 1, 100_000), s.shrunk(t, "rowSort", 4096, 4096), s.shrunk(t, "rowSort", 100_000, 100),
			s.shrunk(t, "rowArgSort", 1, 1_000_000), s.shrunk(t, "rowTop", 1000, 50_000),
			s.shrunk(t, "columnMedians", 4096, 4096), s.shrunk(t, "columnMedians", 1_000_000, 1),
		)...)
	}
	return all
}

// cpuTransforms has gonum only in its one type, and not on the prime, which would take it hours.
func (s scale) cpuTransforms() (all []trial) {
	for _, t := range []driver.DType{c64, c128} {
		smooth := trials(2, s.shrunk(t, "fft2", 2048, 2048), s.shrunk(t, "fft2", 3000, 3000), s.shrunk(t, "rowFFT", 10_000, 256), s.shrunk(t, "rowFFT", 1, 1<<20))
		if t == c64 {
			without("gonum", smooth)
		}
		all = slices.Concat(all, smooth, without("gonum", trials(2, s.shrunk(t, "rowFFT", 1, 1_000_003))))
	}
	return all
}
