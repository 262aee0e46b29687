package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilemat/tilemat/bench/benchmark"
	"github.com/tilemat/tilemat/internal/driver"
)

const (
	f16, f32, f64 = driver.Float16, driver.Float32, driver.Float64
	c64, c128     = driver.Complex64, driver.Complex128
)

// A section is one table of the document, or a few from the same measurements.
type section struct {
	name      string
	libraries []string
	trials    []trial
	// unit is that of the cells: a rate, or "ms" or "µs".
	unit string
	// ratios are the table's last columns.
	ratios []ratio
	// columns divides libraries that are too many for one table among several.
	columns [][]string
	// cold marks the section of first calls, which cold.go measures.
	cold bool
	// program measures a section that has a benchmark of its own.
	program func(context.Context, *settings) (*Section, error)
}

// trial is a row of a section.
type trial struct {
	benchmark.Case
	// spans is the length of a batch, in multiples of the run's span.
	spans int
	// without names the libraries that cannot do the case, or would take minutes.
	without []string
	// then are the cases that follow a cold one at once, in the same process.
	then []benchmark.Case
}

// series returns the cases of a trial's rows.
func (t trial) series() []benchmark.Case { return append([]benchmark.Case{t.Case}, t.then...) }

// ratio is how many times as fast one of ours is as the fastest of some peers.
type ratio struct {
	title string
	ours  string
	peers []string
}

func versus(title, ours string, peers ...string) ratio { return ratio{title, ours, peers} }

func trials(spans int, cases ...benchmark.Case) []trial {
	var all []trial
	for _, c := range cases {
		// Shrinking can make two cases one.
		if !slices.ContainsFunc(all, func(t trial) bool { return t.Label == c.Label && t.Type == c.Type }) {
			all = append(all, trial{Case: c, spans: spans})
		}
	}
	return all
}

// scale shrinks sizes, for a small device or a test.
type scale int

func (s scale) of(n int) int { return max(2, n/int(s)) }

func (s scale) square(t driver.DType, n int) benchmark.Case {
	return benchmark.Product(t, s.of(n), s.of(n), s.of(n))
}

func (s scale) products(t driver.DType) []trial {
	var cases []benchmark.Case
	for n := 64; n <= 2048; n *= 2 {
		cases = append(cases, s.square(t, n))
	}
	n := s.of(4096)
	all := trials(1, append(cases,
		s.square(t, 4096), benchmark.Transposed(t, n, true, false), benchmark.Transposed(t, n, false, true), benchmark.Transposed(t, n, true, true),
		s.square(t, 8192), s.square(t, 1000), benchmark.Product(t, n+1, n+1, n+1),
		benchmark.Product(t, 2*n, 1, 2*n), benchmark.Product(t, 16, n, n), benchmark.Product(t, 64, 64, s.of(s.of(1e6))),
		benchmark.Batched(t, s.of(s.of(16384)), 16), benchmark.Batched(t, s.of(s.of(4096)), 64),
	)...)
	for i, c := range all {
		if c.M == c.N && (c.N == n || c.N == n+1) {
			all[i].spans = 2
		}
	}
	return all
}

func (s scale) bandwidth() []trial {
	all := trials(2, benchmark.Bandwidth(f32, s.of(8192))...)
	for i, c := range all {
		// CLBlast stands for OpenCL's own copy, and PyTorch does not fuse.
		if c.Op != "copy" {
			all[i].without = []string{"clblast"}
		}
		if c.Op == "chain" {
			all[i].without = append(all[i].without, "pytorch")
		}
	}
	return all
}

func (s scale) sums() (all []trial) {
	long, side := s.of(s.of(10_000_000)), s.of(4096)
	for _, shape := range [][2]int{{1, long}, {long, 1}, {long / 10, 3}, {side, side}} {
		all = append(all, trials(1, benchmark.Sums(f32, shape[0], shape[1])...)...)
	}
	return all
}

func (s scale) routines() []trial {
	var cases []benchmark.Case
	for _, t := range []driver.DType{f32, f64} {
		for _, level := range []struct {
			n   int
			ops []string
		}{
			{s.of(s.of(1 << 25)), []string{"axpy", "dot", "nrm2"}},
			{s.of(8192), []string{"gemv", "ger"}},
			{s.of(4096), []string{"symm", "syrk", "trmm", "trsm"}},
		} {
			for _, op := range level.ops {
				cases = append(cases, benchmark.Routine(t, op, level.n))
			}
		}
		cases = append(cases, benchmark.Batched(t, s.of(s.of(4096)), 64))
	}
	return trials(1, cases...)
}

func (s scale) solvers(t driver.DType, n int, ops ...string) (all []trial) {
	for _, op := range ops {
		all = append(all, trials(1, benchmark.Solver(t, op, s.of(n)))...)
	}
	return all
}

// firstCalls has PyTorch, which takes seconds to start, only in some rows.
func (s scale) firstCalls() (all []trial) {
	for _, n := range []int{s.of(256), s.of(1024)} {
		product := benchmark.NewProduct(f32, n)
		product.Label = fmt.Sprintf("product, %d²", n)
		all = append(all, trial{Case: product})
	}
	solvers := slices.Concat(s.solvers(f32, 512, "solve"), s.solvers(f64, 512, "solve"), s.solvers(f32, 512, "svd"))
	all = append(all, without("chromium-tfjs", without("pytorch", solvers))...)

	// A program that goes on to other sizes needs other kernels.
	sizes := trial{Case: benchmark.Solver(f64, "solve", s.of(2000)), without: []string{"chromium", "chromium-tfjs", "chromium-serial", "webgpu"}}
	for _, n := range []int{100, 500, 8000} {
		next := benchmark.Solver(f64, "solve", s.of(n))
		next.Label = followUp + next.Label
		sizes.then = append(sizes.then, next)
	}
	return append(all, sizes)
}

func without(library string, all []trial) []trial {
	for i := range all {
		all[i].without = append(all[i].without, library)
	}
	return all
}

// sections lists them in the order of a run. The CPU's come last, when the GPU's workers have ended.
func sections(gpu, host scale) []section {
	native, javaScript := []string{"opencl", "webgpu", "pytorch", "clblast"}, []string{"wasm", "chromium", "tfjs", "jax", "chromium-tfjs"}
	inBrowser := versus("Chromium ÷ TensorFlow.js", "chromium", "chromium-tfjs")
	cuBLAS, clblast := versus("OpenCL ÷ PyTorch", "opencl", "pytorch"), versus("OpenCL ÷ CLBlast", "opencl", "clblast")
	everyGPU := []string{"opencl", "webgpu", "chromium", "pytorch"}
	acrossGPUs := []ratio{cuBLAS, versus("WebGPU ÷ OpenCL", "webgpu", "opencl"), versus("Chromium ÷ OpenCL", "chromium", "opencl")}
	withJavaScript := []string{"opencl", "pytorch", "webgpu", "wasm", "tfjs", "jax"}
	withJavaScriptRatios := []ratio{cuBLAS, versus("wasm ÷ OpenCL", "wasm", "opencl"), versus("wasm ÷ best JavaScript", "wasm", "tfjs", "jax")}
	return []section{{
		name: "cold", cold: true, unit: "ms", trials: gpu.firstCalls(), ratios: []ratio{inBrowser},
		libraries: []string{"chromium", "chromium-serial", "opencl", "webgpu", "chromium-tfjs", "pytorch"},
	}, {
		name: "float32", unit: "TFLOP/s", libraries: slices.Concat(native, javaScript), columns: [][]string{native, javaScript}, trials: gpu.products(f32),
		ratios: []ratio{cuBLAS, clblast, versus("wasm ÷ best JavaScript", "wasm", "tfjs", "jax"), inBrowser},
	}, {
		name: "float64", unit: "TFLOP/s", libraries: []string{"opencl", "pytorch", "clblast"}, trials: gpu.products(f64),
		ratios: []ratio{cuBLAS, clblast},
	}, {
		name: "float16", unit: "TFLOP/s", libraries: []string{"opencl", "pytorch"}, trials: gpu.products(f16), ratios: []ratio{cuBLAS},
	}, {
		name: "other-products", unit: "TFLOP/s", libraries: everyGPU, trials: gpu.otherProducts(), ratios: acrossGPUs,
	}, {
		name: "bandwidth", unit: "GB/s", libraries: []string{"opencl", "webgpu", "wasm", "pytorch", "clblast"}, trials: gpu.bandwidth(),
	}, {
		name: "sums", unit: "µs", libraries: []string{"opencl", "webgpu", "pytorch"}, trials: gpu.sums(), ratios: []ratio{cuBLAS},
	}, {
		name: "blas", unit: "ms", libraries: []string{"opencl", "clblast"}, trials: gpu.routines(), ratios: []ratio{clblast},
	}, {
		name: "solvers", unit: "ms", libraries: everyGPU, trials: gpu.gpuSolvers(), ratios: acrossGPUs,
	}, {
		name: "decompositions", unit: "ms", libraries: []string{"opencl", "pytorch"}, trials: gpu.gpuDecompositions(), ratios: []ratio{cuBLAS},
	}, {
		name: "js-solvers", unit: "ms", libraries: []string{"wasm", "chromium", "jax"}, ratios: []ratio{versus("wasm ÷ jax-js", "wasm", "jax")},
		trials: slices.Concat(gpu.solvers(f32, 1024, "solve", "cholesky"), gpu.solvers(f32, 256, "eighValues")),
	}, {
		name: "batches", unit: "ms", libraries: []string{"opencl", "pytorch", "webgpu", "wasm", "chromium", "jax"}, trials: gpu.gpuBatches(),
		ratios: []ratio{cuBLAS, versus("wasm ÷ OpenCL", "wasm", "opencl"), versus("wasm ÷ jax-js", "wasm", "jax")},
	}, {
		name: "order", unit: "ms", libraries: withJavaScript, trials: gpu.gpuOrderings(), ratios: withJavaScriptRatios,
	}, {
		name: "fft", unit: "ms", libraries: withJavaScript, trials: gpu.gpuTransforms(), ratios: withJavaScriptRatios,
	}, {
		name: "sparse", unit: "ms", libraries: []string{"opencl", "pytorch", "wasm"}, trials: gpu.gpuSparse(),
		ratios: []ratio{cuBLAS, versus("wasm ÷ OpenCL", "wasm", "opencl")},
	}, {
		name: "js-float64", unit: "ms", libraries: []string{"wasm", "chromium", "jax-wasm", "ml-matrix"},
		trials: slices.Concat(trials(1, gpu.square(f64, 512)),
			without("jax-wasm", without("ml-matrix", trials(2, gpu.square(f64, 4096)))), gpu.solvers(f64, 2048, "solve")),
		ratios: []ratio{versus("wasm ÷ best peer", "wasm", "jax-wasm", "ml-matrix")},
	}, {
		name: "gonumblas", unit: "ms", libraries: []string{"gonumblas", "gonum"}, trials: trials(1, benchmark.NewProduct(f64, gpu.of(4096))),
		ratios: []ratio{versus("gain", "gonumblas", "gonum")},
	}, {
		name: "gonumlapack", unit: "ms", libraries: []string{"gonumlapack", "gonum"}, trials: gpu.solvers(f64, 2000, "solve", "eigh", "svd"),
		ratios: []ratio{versus("gain", "gonumlapack", "gonum")},
	}, {
		name: "cpu", unit: "GFLOP/s", libraries: []string{"cpu", "openblas", "gonum"},
		trials: slices.Concat(trials(3, host.square(f32, 1024), host.square(f64, 1024)),
			without("openblas", trials(1, benchmark.Product(f64, 4, 4, 4), benchmark.NewProduct(f64, 4)))),
		ratios: []ratio{versus("÷ OpenBLAS", "cpu", "openblas"), versus("÷ gonum", "cpu", "gonum")},
	}, {
		name: "wasm-cpu", unit: "GFLOP/s", libraries: []string{"wasm-cpu", "tfjs-wasm", "ml-matrix"},
		// The batches are long, as the engine optimizes wasm only once it has run for a while.
		trials: slices.Concat(without("ml-matrix", trials(10, host.square(f32, 512))), without("tfjs-wasm", trials(10, host.square(f64, 512)))),
		ratios: []ratio{versus("÷ peer", "wasm-cpu", "tfjs-wasm", "ml-matrix")},
	}, {
		name: "cpu-solvers", unit: "ms", libraries: []string{"cpu", "lapack", "gonum", "cpu-2", "lapack-2"}, trials: host.cpuSolvers(),
		columns: [][]string{{"cpu", "lapack", "gonum"}, {"cpu-2", "lapack-2"}},
		ratios:  []ratio{versus("÷ LAPACK", "cpu", "lapack"), versus("÷ gonum", "cpu", "gonum"), versus("÷ LAPACK", "cpu-2", "lapack-2")},
	}, {
		name: "small-solvers", unit: "µs", libraries: []string{"cpu", "gonum"}, trials: trials(1, host.ordered(commonSolvers, 3, 16, 64)...),
		ratios: []ratio{versus("÷ gonum", "cpu", "gonum")},
	}, {
		name: "wasm-solvers", unit: "µs", libraries: []string{"wasm-cpu", "ml-matrix"}, trials: host.wasmSolvers(),
		ratios: []ratio{versus("÷ ml-matrix", "wasm-cpu", "ml-matrix")},
	}, {
		name: "cpu-eig", unit: "ms", libraries: []string{"cpu", "gonum", "wasm-cpu", "ml-matrix"}, trials: trials(1, benchmark.Eig(host.of(100)), benchmark.Eig(host.of(500))),
		ratios: []ratio{versus("cpu ÷ gonum", "cpu", "gonum"), versus("wasm ÷ ml-matrix", "wasm-cpu", "ml-matrix")},
	}, {
		name: "cpu-batches", unit: "ms", libraries: []string{"cpu", "numpy-1", "wasm-cpu", "ml-matrix"}, trials: host.cpuBatches(),
		ratios: []ratio{versus("cpu ÷ NumPy", "cpu", "numpy-1"), versus("wasm ÷ ml-matrix", "wasm-cpu", "ml-matrix")},
	}, {
		name: "wasm-narrow", unit: "ms", libraries: []string{"wasm-cpu", "tfjs-wasm"}, trials: host.narrow(),
		ratios: []ratio{versus("÷ TensorFlow.js", "wasm-cpu", "tfjs-wasm")},
	}, {
		name: "cpu-operations", unit: "ms", libraries: []string{"cpu", "scipy", "openblas", "cpu-product"}, trials: host.operations(),
		ratios: []ratio{versus("÷ NumPy or SciPy", "cpu", "scipy"), versus("÷ OpenBLAS", "cpu", "openblas"), versus("÷ its product", "cpu", "cpu-product")},
	}, {
		name: "cpu-order", unit: "ms", libraries: []string{"cpu", "scipy"}, trials: host.cpuOrderings(), ratios: []ratio{versus("÷ NumPy", "cpu", "scipy")},
	}, {
		name: "cpu-fft", unit: "ms", libraries: []string{"cpu", "scipy", "gonum"}, trials: host.cpuTransforms(),
		ratios: []ratio{versus("÷ SciPy", "cpu", "scipy"), versus("÷ gonum", "cpu", "gonum")},
	}, {
		name: "cpu-sparse", unit: "ms", libraries: []string{"cpu-1", "scipy", "cpu"}, trials: host.sparseProducts(f64),
		ratios: []ratio{versus("1 thread ÷ SciPy", "cpu-1", "scipy")},
	}, {
		name: "gonum-switch", unit: "µs", libraries: []string{"gonumblas-cpu", "gonumblas", "gonum"},
		trials: trials(1, host.ordered(slices.Concat([]string{"gemm"}, commonSolvers, []string{"pca"}), 4, 16, 64, 200)...),
		ratios: []ratio{versus("gain on the CPU", "gonumblas-cpu", "gonum"), versus("gain with a GPU", "gonumblas", "gonum")},
	}, {
		name: "queue", unit: "µs", libraries: []string{"wasm", "tfjs"}, ratios: []ratio{versus("wasm ÷ TensorFlow.js", "wasm", "tfjs")}, program: measureQueue,
	}, {
		name: "csv", unit: "ms", libraries: []string{"matio", "numpy"}, ratios: []ratio{versus("matio ÷ numpy", "matio", "numpy")}, program: measureCSV,
	}}
}
