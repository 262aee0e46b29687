package shaders

import (
	"errors"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/distances"
	"github.com/tilemat/tilemat/shaders/elementwise"
	"github.com/tilemat/tilemat/shaders/factor"
	"github.com/tilemat/tilemat/shaders/fft"
	"github.com/tilemat/tilemat/shaders/gemm"
	"github.com/tilemat/tilemat/shaders/kernel"
	"github.com/tilemat/tilemat/shaders/reduce"
	"github.com/tilemat/tilemat/shaders/scan"
	"github.com/tilemat/tilemat/shaders/scatter"
	"github.com/tilemat/tilemat/shaders/softmax"
	"github.com/tilemat/tilemat/shaders/sort"
	"github.com/tilemat/tilemat/shaders/sparse"
)

type (
	// Language is WGSL or OpenCL.
	Language = kernel.Language
	// Queue is what a Planner needs of a back end.
	Queue = kernel.Queue
	// Program is the source of one kernel.
	Program = kernel.Program
	// Launch is one run of a Program.
	Launch = kernel.Launch
	// WorkgroupError is a back end's refusal of a workgroup size.
	WorkgroupError = kernel.WorkgroupError
	// Urgency says how soon a Program is needed.
	Urgency = kernel.Urgency
)

// The languages, the urgencies, and the bounds that a back end may rely on. Package kernel documents each.
const (
	WGSL           = kernel.WGSL
	OpenCL         = kernel.OpenCL
	WhenIdle       = kernel.WhenIdle
	Now            = kernel.Now
	NowAndWait     = kernel.NowAndWait
	MaxParams      = kernel.MaxParams
	MinInvocations = kernel.MinInvocations
	LaunchSeconds  = kernel.LaunchSeconds
)

// Planner turns primitives into launches for one device. It is not safe for
// concurrent use.
type Planner struct {
	kernels *kernel.Planner
	// products is the one family with a state of its own: the tuning.
	products *gemm.Planner
}

// NewPlanner returns a planner that sends its launches to queue.
func NewPlanner(lang Language, info *driver.Info, queue Queue) *Planner {
	kernels := kernel.NewPlanner(lang, info, queue)
	return &Planner{kernels, gemm.NewPlanner(kernels)}
}

// Forced is a primitive that runs on the specialized kernels, or on the general ones,
// whichever have been compiled. It serves to check that they give the same bits.
type Forced struct {
	driver.Op
	Specialized bool
}

// Plan queues the launches that carry out op. It queues none until all are planned,
// so an error that it finds leaves the operands as they were.
func (p *Planner) Plan(op driver.Op) error {
	if forced, ok := op.(*Forced); ok {
		return p.planForced(forced)
	}
	if p.planFamily(op); p.kernels.Err != nil {
		p.shrinkWorkgroups(op)
	}
	return p.kernels.Dispatch()
}

func (p *Planner) planForced(op *Forced) error {
	usual := p.kernels.Policy
	if p.kernels.Policy = kernel.General; op.Specialized {
		p.kernels.Policy = kernel.Specialized
	}
	err := p.Plan(op.Op)
	p.kernels.Policy = usual
	return err
}

// Prepare starts to compile the kernels that Plan would launch for op.
func (p *Planner) Prepare(op driver.Op) {
	p.kernels.DryRun = true
	p.planFamily(op)
	p.kernels.Discard()
	p.kernels.DryRun = false
}

// FitsSmall reports whether a GPU can run op. It looks only at the method, the type and the shapes.
func FitsSmall(info *driver.Info, op *driver.Small) bool { return factor.FitsSmall(info, op) }

// Speed returns how much Work a program is taken to do in a second.
func (p *Planner) Speed(program *Program) float64 { return p.kernels.Speed(program) }

// SetSpeed records a program's measured speed, by which its later launches are sized.
func (p *Planner) SetSpeed(program *Program, speed float64) { p.kernels.SetSpeed(program, speed) }

// planFamily hands op to the family of kernels that carries it out.
func (p *Planner) planFamily(op driver.Op) {
	switch op := op.(type) {
	case *driver.Map:
		elementwise.Plan(p.kernels, op)
	case *driver.Reduce:
		reduce.Plan(p.kernels, op)
	case *driver.Distances:
		distances.Plan(p.kernels, op)
	case *driver.Scan:
		scan.Plan(p.kernels, op)
	case *driver.Softmax:
		softmax.Plan(p.kernels, op)
	case *driver.Scatter:
		scatter.Plan(p.kernels, op)
	case *driver.Sort:
		sort.Plan(p.kernels, op)
	case *driver.Search:
		sort.PlanSearch(p.kernels, op)
	case *driver.FourierPass:
		fft.Plan(p.kernels, op)
	case *driver.SparseProduct:
		sparse.PlanProduct(p.kernels, op)
	case *driver.CGStep:
		sparse.PlanCGStep(p.kernels, op)
	case *driver.TriangularSolve:
		factor.PlanTriangularSolve(p.kernels, op)
	case *driver.LUPanel:
		factor.PlanLUPanel(p.kernels, op)
	case *driver.CholeskyPanel:
		factor.PlanCholeskyPanel(p.kernels, op)
	case *driver.QRPanel:
		factor.PlanQRPanel(p.kernels, op)
	case *driver.TridiagonalStep:
		factor.PlanTridiagonalStep(p.kernels, op)
	case *driver.Small:
		factor.PlanSmall(p.kernels, op)
	case *driver.Reflect:
		factor.PlanReflect(p.kernels, op)
	case *driver.Gemm:
		p.products.Plan(op)
	case *gemm.Trial:
		p.products.PlanTrial(op)
	case *gemm.Tuning:
		p.products.SetTuning(op)
	default:
		p.kernels.Fail(driver.Errorf(driver.ErrUnsupported, "no kernel for %s", op.Name()))
	}
}

// shrinkWorkgroups plans op again, as for a device with a lower limit, for as
// long as a kernel is refused for its workgroup size. The limit holds for this
// op alone, so that no result depends on which ops came before it.
func (p *Planner) shrinkWorkgroups(op driver.Op) {
	kernels := p.kernels
	device := kernels.Info
	for {
		refusal, refused := errors.AsType[*WorkgroupError](kernels.Err)
		if !refused || refusal.Limit < MinInvocations || refusal.Limit >= kernels.Info.Limits.MaxInvocations {
			break
		}
		smaller := *device
		smaller.Limits.MaxInvocations = kernel.FloorPow2(refusal.Limit)
		kernels.Info = &smaller
		kernels.Discard()
		p.products.ForgetTiles()
		p.planFamily(op)
	}
	if kernels.Info != device {
		kernels.Info = device
		p.products.ForgetTiles()
	}
}
