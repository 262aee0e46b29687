package main

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// A goal is a figure that the project means to reach, on some rows of a section.
type goal struct {
	work, against string
	target        float64
	section       string
	// rows matches a row's label and type, and count is how many there are at full size.
	rows  string
	count int
	// value is 0 for a row that lacks a time. The lowest value counts, or the geometric mean.
	value func(*Section, Row) float64
	mean  bool
	// unit follows the figures, which are ratios if it is empty.
	unit string
}

// over is how many times as fast ours is as the fastest of peers, which must all have tried.
func over(ours string, peers ...string) func(*Section, Row) float64 {
	return func(_ *Section, row Row) float64 {
		if slices.ContainsFunc(peers, func(name string) bool { _, tried := row.Cells[name]; return !tried }) {
			return 0
		}
		return row.speedup(ours, peers...)
	}
}

// shareOf compares a row's rate with another, in the worst of some libraries.
func shareOf(whole func(s *Section, name string) float64, names ...string) func(*Section, Row) float64 {
	return func(s *Section, row Row) float64 {
		lowest := math.Inf(1)
		for _, name := range names {
			seconds, rate := row.fastest(name), whole(s, name)
			if seconds == 0 || rate == 0 {
				return 0
			}
			lowest = min(lowest, row.Work/seconds/rate)
		}
		return lowest
	}
}

func vendorCopy(s *Section, _ string) float64 { return s.vendorCopy() }
func teraflops(*Section, string) float64      { return 1e12 }

func rateAt4096(s *Section, name string) float64 { return s.rate("4096²", name) }

func scriptPeerRate(s *Section, _ string) float64 {
	if jax, ml := s.rate("512²", "jax-wasm"), s.rate("512²", "ml-matrix"); min(jax, ml) > 0 {
		return max(jax, ml)
	}
	return 0
}

// rate is a library's work a second in a row, or 0.
func (s *Section) rate(label, name string) float64 {
	for _, row := range s.Rows {
		if seconds := row.fastest(name); row.Label == label && seconds > 0 {
			return row.Work / seconds
		}
	}
	return 0
}

func goals() []goal {
	var all []goal
	var section string
	add := func(work, rows string, count int, against string, target float64, value func(*Section, Row) float64) *goal {
		all = append(all, goal{work: work, against: against, target: target, section: section, rows: rows, count: count, value: value})
		return &all[len(all)-1]
	}
	const square, awkward, ownRate = "^4096² ", "^4097²|^4096², ", "its own rate at 4096²"
	const scriptPeers, scriptPeer = "the faster of TensorFlow.js and jax-js", "the fastest float64 peer in JavaScript"

	section = "float32"
	add("float32 product, 4096², OpenCL", square, 1, "cuBLAS", 0.85, over("opencl", "pytorch"))
	add("float32 product, 4096², OpenCL", square, 1, "CLBlast", 1.4, over("opencl", "clblast"))
	add("float32 product, 4096², native WebGPU", square, 1, "cuBLAS", 0.75, over("webgpu", "pytorch"))
	add("float32 product, 4096², native WebGPU", square, 1, scriptPeers, 1.4, over("webgpu", "tfjs", "jax"))
	add("float32 product, 4096², wasm build", square, 1, "cuBLAS", 0.75, over("wasm", "pytorch"))
	add("float32 product, 4096², wasm build", square, 1, scriptPeers, 1.7, over("wasm", "tfjs", "jax"))
	add("float32 product, every shape, wasm build", "", len(scale(1).products(f32)), scriptPeers, 1, over("wasm", "tfjs", "jax"))
	add("float32 product, 4097² and transposes, every GPU back end", awkward, 4, ownRate, 0.8, shareOf(rateAt4096, "opencl", "webgpu", "wasm"))
	section = "float64"
	add("float64 product, 4096², OpenCL", square, 1, "cuBLAS", 0.65, over("opencl", "pytorch"))
	add("float64 product, 4096², OpenCL", square, 1, "CLBlast", 3, over("opencl", "clblast"))
	add("float64 product, 4097² and transposes, OpenCL", awkward, 4, ownRate, 0.8, shareOf(rateAt4096, "opencl"))
	section = "float16"
	add("float16 product, 4096², OpenCL", square, 1, "cuBLAS", 0.4, over("opencl", "pytorch"))
	add("float16 product, 4097² and transposes, OpenCL", awkward, 4, ownRate, 0.8, shareOf(rateAt4096, "opencl"))

	section = "bandwidth"
	for _, name := range []string{"opencl", "webgpu", "wasm"} {
		const against = "the vendor's copy"
		add("element-wise, reductions and A·x, 8192², "+title(name), "^(add|fused|sum|max|A).*8192²", 8, against, 0.85, shareOf(vendorCopy, name))
		add("transposed copy and softmax, 8192², "+title(name), "^(transposed|softmax).*8192²", 2, against, 0.7, shareOf(vendorCopy, name))
	}
	section = "blas"
	const fullSize = "33554432|8192²|4096"
	add("every BLAS routine, OpenCL", fullSize, 20, "CLBlast", 1, over("opencl", "clblast"))
	add("the routines' geometric mean", fullSize, 20, "CLBlast", 1.5, over("opencl", "clblast")).mean = true
	section = "gonumblas"
	add("a gonum product, 4096², with transfers", "^4096²", 1, "gonum alone", 10, over("gonumblas", "gonum"))

	section = "solvers"
	add("solve, 4096, OpenCL", "^solve, 4096", 2, "cuSOLVER", 1.0/3, over("opencl", "pytorch"))
	add("Cholesky, 4096, OpenCL", "^cholesky, 4096", 2, "cuSOLVER", 1.0/4, over("opencl", "pytorch"))
	add("eigh, 1024, OpenCL", "^eigh, 1024", 2, "cuSOLVER", 1.0/15, over("opencl", "pytorch"))
	add("SVD, 1024, OpenCL", "^svd, 1024", 2, "cuSOLVER", 1.0/5, over("opencl", "pytorch"))
	section = "js-solvers"
	add("solve, 1024, wasm build", "^solve, 1024", 1, "jax-js", 20, over("wasm", "jax"))
	add("Cholesky, 1024, wasm build", "^cholesky, 1024", 1, "jax-js", 3, over("wasm", "jax"))
	add("eigenvalues, 256, wasm build", "^eighValues, 256", 1, "jax-js", 10, over("wasm", "jax"))
	section = "js-float64"
	add("float64 product, 4096², wasm build", square, 1, "", 2, shareOf(teraflops, "wasm")).unit = " TFLOP/s"
	add("float64 product, 4096², wasm build", square, 1, scriptPeer+", at 512²", 50, shareOf(scriptPeerRate, "wasm"))
	add("float64 solve, 2048, wasm build", "^solve, 2048", 1, scriptPeer, 10, over("wasm", "jax-wasm", "ml-matrix"))

	section = "cpu"
	add("float32 and float64 product, 1024², cpu", "^1024²", 2, "OpenBLAS", 0.85, over("cpu", "openblas"))
	add("float32 and float64 product, 1024², cpu", "^1024²", 2, "gonum", 4, over("cpu", "gonum"))
	add("product, 4², cpu", "^4²", 2, "gonum", 0.5, over("cpu", "gonum"))
	section = "cpu-solvers"
	add("every solver, 1024, cpu", "1024", 5, "gonum", 2, over("cpu", "gonum"))
	section = "wasm-cpu"
	add("float32 product, 512², wasm on the CPU", "^512² float32", 1, "TensorFlow.js's wasm back end", 1, over("wasm-cpu", "tfjs-wasm"))
	add("float64 product, 512², wasm on the CPU", "^512² float64", 1, "ml-matrix", 15, over("wasm-cpu", "ml-matrix"))
	section = "queue"
	add("queuing from JavaScript", "", 2, "TensorFlow.js", 1, over("wasm", "tfjs"))
	section = "csv"
	add("reading 100 MB of CSV", "", 3, "numpy.loadtxt", 1, over("matio", "numpy"))
	return all
}

// reached returns the goal's figure and, where it is the lowest of several, its row. It is 0 if any part was not measured.
func (g goal) reached(r Results) (value float64, worst string) {
	measured, pattern := r[g.section], regexp.MustCompile(g.rows)
	if measured == nil {
		return 0, ""
	}
	count, logs := 0, 0.0
	for _, row := range measured.Rows {
		if name := row.Label + " " + row.Type; pattern.MatchString(name) {
			v := g.value(measured, row)
			if count, logs = count+1, logs+math.Log(v); count == 1 || v < value {
				value, worst = v, name
			}
		}
	}
	switch {
	case count != g.count:
		return 0, ""
	case g.mean:
		return math.Exp(logs / float64(count)), ""
	case count == 1:
		return value, ""
	}
	return value, worst
}

func (r Results) goalTable() string {
	var text strings.Builder
	text.WriteString("| work | against | goal | measured | |\n|---|---|--:|--:|---|\n")
	for _, g := range goals() {
		value, worst := g.reached(r)
		unit := cmp.Or(g.unit, "×")
		measured, verdict := figure(value)+unit, "met"
		switch {
		case value == 0:
			measured, verdict = "", "not measured"
		case value < g.target && worst != "":
			verdict = "**short**, most on " + worst
		case value < g.target:
			verdict = "**short**"
		}
		fmt.Fprintf(&text, "| %s | %s | %.2g%s | %s | %s |\n", g.work, g.against, g.target, unit, measured, verdict)
	}
	return text.String()
}
