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

// Planner turns primitives into launches for one device. It is not safe for
// concurrent use.
type Planner struct {
	lang     Language
	info     *driver.Info
	queue    Queue
	programs map[string]*Program
	// planned holds the kernels of the current Plan, and idle those to reuse.
	planned, idle []*kernel
	// peakSpeed is the highest measured speed of a kernel.
	peakSpeed float64
	// wentBackwards is set if the last kernel took its workgroups from last to first.
	wentBackwards bool

	tuning Tuning
	// tiles caches the choices for each type, without and with tensor cores.
	tiles        [len(driver.DTypes)][2][classes]Tile
	tensorBroken bool
	// choices remembers the tiles and splits of recent products.
	choices [61]choice

	// err is the first failure of the current Plan. Later steps do nothing, so
	// that planners need not check each one.
	err error
}

// NewPlanner returns a planner that sends its launches to queue.
func NewPlanner(lang Language, info *driver.Info, queue Queue) *Planner {
	return &Planner{lang: lang, info: info, queue: queue, programs: map[string]*Program{}}
}

// Plan queues the launches that carry out op. It queues none until all their
// kernels are compiled, so a refused kernel leaves the operands as they were.
func (p *Planner) Plan(op driver.Op) error {
	p.err = nil
	if p.run(op); p.err != nil {
		p.shrinkWorkgroups(op)
	}
	for _, k := range p.planned {
		k.dispatch()
	}
	p.discardPlanned()
	return p.err
}

func (p *Planner) discardPlanned() {
	for _, k := range p.planned {
		p.recycle(k)
	}
	p.planned = p.planned[:0]
}

func (p *Planner) recycle(k *kernel) {
	clear(k.pending.Buffers)
	p.idle = append(p.idle, k)
}

// forgetTiles drops the cached choices, which depend on the tuning and the device's limits.
func (p *Planner) forgetTiles() {
	clear(p.tiles[:])
	clear(p.choices[:])
}

// run plans op, which may be a step of another primitive.
func (p *Planner) run(op driver.Op) {
	switch op := op.(type) {
	case *driver.TriangularSolve:
		p.planTriangularSolve(op)
	case *driver.Map:
		p.planMap(op)
	case *driver.Reduce:
		p.planReduce(op)
	case *driver.Scan:
		p.planScan(op)
	case *driver.Softmax:
		p.planSoftmax(op)
	case *driver.Scatter:
		p.planScatter(op)
	case *driver.LUPanel:
		p.planLUPanel(op)
	case *driver.CholeskyPanel:
		p.planCholeskyPanel(op)
	case *driver.Reflect:
		p.planReflect(op)
	case *driver.Gemm:
		p.planGemm(op)
	case *Trial:
		p.planTrial(op)
	case *Tuning:
		p.tuning = *op
		p.forgetTiles()
	default:
		p.fail(driver.Errorf(driver.ErrUnsupported, "no kernel for %s", op.Name()))
	}
}

func (p *Planner) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// temp returns a row-major scratch matrix with any contents.
func (p *Planner) temp(t driver.DType, rows, cols int) driver.Operand {
	var buf driver.Buffer
	if p.err == nil {
		buf, p.err = p.queue.Temp(rows * cols * t.Size())
	}
	return driver.Dense(buf, t, rows, cols)
}

// tempBatch returns a batch of row-major scratch matrices, one after another.
func (p *Planner) tempBatch(t driver.DType, members, rows, cols int) driver.Operand {
	o := p.temp(t, members*rows, cols)
	o.Rows = rows
	return o.Batched(members, rows*cols)
}

// software reports a GPU emulated on the CPU, where compiling costs more than
// running, so that small kernels serve best.
func (p *Planner) software() bool { return p.info.Kind == driver.SoftwareGPU }

// emulated reports whether arithmetic on t is done in integers.
func (p *Planner) emulated(t driver.DType) bool { return emulated(p.info, t) }

// vectors reports whether T4 is a vector type for t, with operators of its own.
func (p *Planner) vectors(t driver.DType) bool { return !t.IsComplex() && !p.emulated(t) }

// lanes returns the workgroup size for kernels that have no reason to pick another.
func (p *Planner) lanes() int { return min(256, floorPow2(p.info.Limits.MaxInvocations)) }

// cost returns the Work of one operation on t.
func (p *Planner) cost(t driver.DType) float64 {
	cost := 1.0
	switch {
	case p.emulated(t):
		cost = 64
	case t.Real() == driver.Float64:
		cost = 2
	}
	if t.IsComplex() {
		cost *= 4
	}
	return cost
}
