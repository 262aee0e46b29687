package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/cpu"
)

//go:embed pytorch.py
var pytorchWorker string

//go:embed scipy_worker.py
var scipyWorker string

type language int

const (
	inGo language = iota
	inJavaScript
	inChromium
	inPython
)

// library says how to start a contender, and what a table calls it.
type library struct {
	title    string
	ours     bool
	language language
	// compiles marks the libraries on a GPU, whose first calls say nothing of later ones.
	compiles bool
	// onCPU marks the libraries in Go that open tilemat's cpu device.
	onCPU bool
	// threads is the count that the library may use, or 0 for as many as the harness has.
	threads int
	// perType gives each element type its own process, to compile side by side.
	perType bool
	// sumsCompiling marks the library that builds its kernels one at a time. In place
	// of a first call's time, it reports theirs added up.
	sumsCompiling bool
	// environments are settings to try, each in its own process, where "" is the default. The fastest counts.
	environments []string
}

var libraries = map[string]library{
	"opencl":    {title: "OpenCL", ours: true, compiles: true, perType: true},
	"webgpu":    {title: "native WebGPU", ours: true, compiles: true},
	"wasm":      {title: "wasm build", ours: true, compiles: true, language: inJavaScript},
	"cpu":       {title: "cpu device", ours: true, onCPU: true},
	"wasm-cpu":  {title: "wasm build, CPU", ours: true, language: inJavaScript},
	"gonumblas": {title: "gonum on gonumblas", ours: true, compiles: true},

	"gonumlapack":   {title: "gonum on gonumlapack", ours: true, compiles: true},
	"cpu-1":         {title: "cpu device, 1 thread", ours: true, onCPU: true, threads: 1},
	"cpu-2":         {title: "cpu device, 2 threads", ours: true, onCPU: true, threads: 2},
	"cpu-product":   {title: "its product alone", ours: true, onCPU: true},
	"gonumblas-cpu": {title: "gonum on gonumblas, CPU", ours: true, onCPU: true},

	"chromium":        {title: "Chromium", ours: true, compiles: true, language: inChromium},
	"chromium-serial": {title: "Chromium's compile total", ours: true, compiles: true, language: inChromium, sumsCompiling: true},
	"chromium-tfjs":   {title: "TensorFlow.js in Chromium", compiles: true, language: inChromium},

	"pytorch":   {title: "PyTorch", compiles: true, language: inPython},
	"clblast":   {title: "CLBlast", compiles: true, perType: true},
	"tfjs":      {title: "TensorFlow.js", compiles: true, language: inJavaScript},
	"jax":       {title: "jax-js", compiles: true, language: inJavaScript},
	"tfjs-wasm": {title: "TensorFlow.js, wasm", language: inJavaScript},
	"jax-wasm":  {title: "jax-js, wasm", language: inJavaScript},
	"ml-matrix": {title: "ml-matrix", language: inJavaScript},
	"gonum":     {title: "gonum"},
	"openblas":  {title: "OpenBLAS", environments: append([]string{""}, openBLASKernels()...)},
	"lapack":    {title: "OpenBLAS's LAPACK", language: inPython, environments: openBLASKernels()},
	"lapack-2":  {title: "OpenBLAS's LAPACK, 2 threads", language: inPython, environments: openBLASKernels(), threads: 2},
	"scipy":     {title: "NumPy or SciPy", language: inPython},
	// With more threads, OpenBLAS takes several times as long to invert a tiny matrix.
	"numpy-1": {title: "NumPy", language: inPython, threads: 1},
}

// threadLimits gives Go and OpenBLAS the same count of threads.
func (lib library) threadLimits() []string {
	threads := cmp.Or(lib.threads, runtime.GOMAXPROCS(0))
	return []string{fmt.Sprint("GOMAXPROCS=", threads), fmt.Sprint("OPENBLAS_NUM_THREADS=", threads)}
}

// openBLASKernels names the kernels worth trying: OpenBLAS takes a slow one on
// a processor that is newer than itself.
func openBLASKernels() (kernels []string) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		kernels = append(kernels, "OPENBLAS_CORETYPE=Haswell")
	}
	if cpu.X86.HasAVX512 {
		kernels = append(kernels, "OPENBLAS_CORETYPE=SkylakeX")
	}
	return kernels
}

// commandLine starts a library's worker. The folder holds the inputs' cycles, and caches is empty.
func (s *settings) commandLine(name, folder, caches string) []string {
	self, _ := os.Executable() // starting "" reports the failure
	switch libraries[name].language {
	case inJavaScript:
		return []string{s.node, filepath.Join(s.kit, "worker.cjs"), name, folder}
	case inChromium:
		return []string{self, "worker", name, s.chromium, s.kit, folder, filepath.Join(caches, "profile")}
	case inPython:
		if name == "pytorch" {
			return []string{s.python, "-c", pytorchWorker, folder}
		}
		return []string{s.python, "-c", scipyWorker, folder, name}
	}
	device := s.opencl
	if name == "webgpu" {
		device = s.webgpu
	}
	return []string{self, "worker", name, device}
}

// coldCaches points the drivers' and tilemat's caches of compiled kernels at an
// empty folder, so that a first call is one. The tuner's file goes there too: the
// figures are those of the built-in tuning.
func coldCaches(folder string) (environment []string) {
	for _, name := range []string{"CUDA_CACHE_PATH", "__GL_SHADER_DISK_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "POCL_CACHE_DIR", "TILEMAT_CACHE_DIR", "TILEMAT_TUNING_DIR"} {
		environment = append(environment, name+"="+folder)
	}
	return environment
}
