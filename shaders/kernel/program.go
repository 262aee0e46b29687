package kernel

import "github.com/tilemat/tilemat/internal/driver"

// Language is a kernel language.
type Language uint8

// The languages.
const (
	WGSL Language = iota
	OpenCL
)

// Queue is what a Planner needs of a GPU back end.
type Queue interface {
	// Temp returns scratch memory, with any contents, that lasts until Plan returns.
	Temp(size int) (driver.Buffer, error)
	// Compile builds a program ahead of its first launch. It may fail with a
	// [WorkgroupError].
	Compile(p *Program) error
	// Launch queues a kernel, to run after all earlier ones. It is done with l
	// and its slices when it returns.
	Launch(l *Launch) error
}

// Program is the source of one kernel. A Planner renders each once, so a back
// end caches what it compiles by the pointer.
//
// In WGSL the entry point is main; group 0 has the storage buffers at bindings 0
// to len(Writes)−1 and the parameters, a uniform buffer, at the next. Text meant
// for OpenCL must first go through package clc; its kernel is tilemat_main, and
// takes the buffers and then the parameters as one struct by value.
type Program struct {
	Name   string
	Source string
	// Writes tells, for each storage buffer, whether it is read_write.
	Writes []bool
	// Invocations is the size of a workgroup, all along x.
	Invocations int

	elem driver.DType
	// speed is 0 until it is measured: see speed.go.
	speed float64
	// worstCase is set if Launch.Work is a bound that most data stays far below.
	worstCase bool
	compiled  bool
	refusal   *WorkgroupError
}

// MaxParams is the most 32-bit words that a launch's parameters take.
const MaxParams = 320

// Launch is one run of a Program.
type Launch struct {
	Program *Program
	// Buffers are distinct, and each is bound whole.
	Buffers []driver.Buffer
	// Params has the same length, a multiple of 4, in each launch of a Program.
	Params []uint32
	// Grid counts workgroups along x and y, within the device's limit.
	Grid [2]int
	// Work estimates the cost in float32 operations. [Planner.Speed] turns it into a time.
	Work float64
}
