package shaders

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
	// Work estimates the cost in float32 operations. A back end submits before
	// the work of a batch passes Planner.MaxWork, which keeps display drivers'
	// watchdogs quiet.
	Work float64
}

// Planner turns primitives into launches for one device. It is not safe for
// concurrent use.
type Planner struct {
	// MaxWork is the Work above which a launch is split.
	MaxWork float64

	lang  Language
	info  *driver.Info
	queue Queue
	err   error
}

// NewPlanner returns a planner that sends its launches to queue.
func NewPlanner(lang Language, info *driver.Info, queue Queue) *Planner {
	return &Planner{MaxWork: 2e10, lang: lang, info: info, queue: queue}
}

// Plan queues the launches that carry out op.
func (p *Planner) Plan(op driver.Op) error {
	return driver.Errorf(driver.ErrUnsupported, "no kernel for %s", op.Name())
}
