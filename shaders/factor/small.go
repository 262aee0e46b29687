package factor

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

var (
	smallLUSource       = kernel.NewSource(files, "small_lu")
	smallCholeskySource = kernel.NewSource(files, "small_cholesky")
	smallQRSource       = kernel.NewSource(files, "small_qr")
	smallJacobiSource   = kernel.NewSource(files, "small_jacobi")
)

// smallKernels has each method's kernel, its name there, and its count of results.
var smallKernels = [...]struct {
	source  *kernel.Source
	method  string
	results int
}{
	driver.SmallSolve:       {smallLUSource, "solve", 1},
	driver.SmallInverse:     {smallLUSource, "inverse", 1},
	driver.SmallDeterminant: {smallLUSource, "determinant", 3},
	driver.SmallLU:          {smallLUSource, "lu", 3},
	driver.SmallCholesky:    {smallCholeskySource, "cholesky", 1},
	driver.SmallQR:          {smallQRSource, "qr", 2},
	driver.SmallEigh:        {smallJacobiSource, "eigh", 2},
	driver.SmallSVD:         {smallJacobiSource, "svd", 3},
}

const (
	// maxSmallSide bounds the running sums of a lane, and so their rounding errors.
	maxSmallSide = 128
	// Past maxIteratedSide, the blocked methods beat a lane for each column of QR or Jacobi's method.
	maxIteratedSide = 64
	// Most problems take workgroups of smallLanes and smallElements, of which a compute unit
	// runs many. The others get twice the lanes, and all the memory that there is.
	smallLanes, smallElements = 64, 2560
	// jacobiSweeps is about twice what hard matrices take.
	jacobiSweeps = 24
	// tighteningGain is the seconds that a workgroup saves in a tightened layout.
	tighteningGain = 2e-8
)

// smallLayout is how a kernel of small.inc.wgsl lays a problem out.
type smallLayout struct {
	// A member has height rows in memory, stride apart, and takes room elements.
	height, stride, room int
	// steps counts the rounds of the loop around the barriers, and sides the right-hand sides.
	steps, sides, teamSize int
	// In Jacobi's method, a team has helpers lanes for each pair of columns.
	helpers int
	// These describe the workgroup. It has no teams if the problem does not fit.
	lanes, elements, teams int
}

// layOutSmall takes an op whose SVD is not wide.
func layOutSmall(info *driver.Info, op *driver.Small) smallLayout {
	m, n, t := op.A.Rows, op.A.Cols, op.A.Type
	l := smallLayout{helpers: 1, height: m, steps: min(m, n)}
	width, lanes, spareRows, most := n, n, 0, maxSmallSide
	switch op.Method {
	case driver.SmallCholesky:
	case driver.SmallQR:
		width, most = n+l.steps, maxIteratedSide
	case driver.SmallEigh, driver.SmallSVD:
		if op.Results[1].Rows > 0 {
			l.height += n
		}
		l.steps, lanes, spareRows, most = (n-1)|1, (n+1)/2, 1, maxIteratedSide
		if n > 16 { // Few such members fit a workgroup, whose other lanes would be idle.
			l.helpers = 2
		}
	default:
		if l.sides = op.B.Cols; op.Method == driver.SmallInverse {
			l.sides = n
		}
		width, lanes = n+l.sides+1, max(n, l.sides)
	}
	tallest := maxSmallSide
	if info.Kind == driver.SoftwareGPU { // lavapipe ends a kernel's loops after 65535 rounds in all
		most, tallest = most/4, tallest/4
	}
	l.stride, l.teamSize = width|1, l.helpers<<kernel.CeilLog2(lanes)
	l.room = (l.height + spareRows) * l.stride

	// Beside the members, a kernel keeps a few values and indices for each lane.
	available := func(lanes int) int { return (info.Limits.WorkgroupMemory - lanes*(3*t.Size()+28)) / t.Size() }
	l.lanes, l.elements = smallLanes, min(smallElements, available(smallLanes))
	if l.room > l.elements || l.teamSize > l.lanes {
		if info.Limits.MaxInvocations >= 2*smallLanes {
			l.lanes *= 2
		}
		l.elements = available(l.lanes)
	}
	// Direct3D's FXC takes minutes over these kernels in emulated complex numbers.
	compiles := !t.IsComplex() || !info.Emulates(t)
	if compiles && n <= most && m <= tallest {
		l.teams = min(l.lanes/l.teamSize, l.elements/l.room)
	}
	return l
}

// tightened drops the memory and the lanes that no team uses. It rounds up, so that near sizes share a kernel.
func (l smallLayout) tightened() smallLayout {
	const grain = 128
	l.elements = min(l.elements, kernel.RoundUp(l.teams*l.room, grain))
	l.lanes = min(l.lanes, kernel.RoundUp(l.teams*l.teamSize, smallLanes/2))
	return l
}

// upright returns op, or for a wide SVD that of the adjoint.
func upright(op *driver.Small) *driver.Small {
	if op.Method != driver.SmallSVD || op.A.Rows >= op.A.Cols {
		return op
	}
	turned := *op
	turned.A, turned.Results[1], turned.Results[2] = op.A.H(), op.Results[2], op.Results[1]
	return &turned
}

// FitsSmall reports whether a GPU can run op. It looks only at the method, the type and the shapes.
func FitsSmall(info *driver.Info, op *driver.Small) bool {
	// Values are to be the same with and without vectors, so the method must be too.
	withVectors := *upright(op)
	withVectors.Results[1].Rows = 1
	return layOutSmall(info, &withVectors).teams > 0
}

// PlanSmall takes one launch.
func PlanSmall(p *kernel.Planner, op *driver.Small) {
	op = upright(op)
	l := layOutSmall(p.Info, op)
	if l.teams == 0 {
		p.Fail(driver.Errorf(driver.ErrUnsupported, "a %d×%d problem does not fit a workgroup", op.A.Rows, op.A.Cols))
		return
	}
	// Under Vulkan, NVIDIA runs as many workgroups at once as fit a fraction of the memory that
	// OpenCL gets. So a batch gains from a kernel that declares no more than its members need.
	groups := kernel.CeilDiv(op.Status.Members(), l.teams)
	if tight := l.tightened(); p.Lang == kernel.WGSL && !p.Software() && groups > 1 && tight != l {
		if launchSmall(p, op, tight, &kernel.Gain{Seconds: tighteningGain * float64(groups)}) {
			return
		}
	}
	launchSmall(p, op, l, nil)
}

// launchSmall with a gain launches a specialized kernel. Its result is that of [kernel.Kernel.Launch].
func launchSmall(p *kernel.Planner, op *driver.Small, l smallLayout, gain *kernel.Gain) bool {
	how := &smallKernels[op.Method]
	k := p.Kernel(how.source, op.A.Type)
	k.Text("METHOD", how.method)
	k.In("a", &op.A)
	if op.Method == driver.SmallSolve {
		k.In("b", &op.B)
	}
	for i, name := range []string{"first", "second", "third"}[:how.results] {
		if op.Results[i].Rows == 0 { // which is not wanted, and never written
			i = 0
		}
		k.Out(name, &op.Results[i])
	}
	k.Out("status", &op.Status)
	members := op.Status.Members()
	k.Param("members", members)
	k.Param("rows", op.A.Rows)
	k.Param("cols", op.A.Cols)
	k.Param("sides", l.sides)
	k.Param("height", l.height)
	k.Param("stride", l.stride)
	k.Param("room", l.room)
	k.Param("steps", l.steps)
	k.Param("team_size", l.teamSize)
	k.Param("helpers", l.helpers)
	k.Param("seats", l.teamSize/l.helpers)
	k.Param("teams", l.teams)
	k.Param("triangle", int(op.Triangle))
	k.Constant("MEMORY", l.elements)
	declareSmallLimits(k, op)
	k.WorstCase, k.Gain = how.source == smallJacobiSource, gain
	return k.Launch(kernel.CeilDiv(members, l.teams), l.lanes, op.Cost()/float64(op.A.Members())*float64(members))
}

// declareSmallLimits gives a kernel the contract's constants, and the bounds by which it judges a member.
func declareSmallLimits(k *kernel.Kernel, op *driver.Small) {
	for verdict, name := range []string{
		driver.Solved: "SOLVED", driver.Rescaled: "RESCALED", driver.IllConditioned: "ILL_CONDITIONED", driver.Undecided: "UNDECIDED",
		driver.NotFinite: "NOT_FINITE", driver.Singular: "SINGULAR", driver.NotDefinite: "NOT_DEFINITE", driver.NotSymmetric: "NOT_SYMMETRIC",
	} {
		k.Constant(name, verdict)
	}
	for triangle, name := range []string{driver.BothTriangles: "BOTH", driver.LowerTriangle: "LOWER", driver.UpperTriangle: "UPPER"} {
		k.Constant(name, triangle)
	}
	k.Constant("UNEVEN_SPAN", driver.UnevenSpan)
	k.Constant("MAX_GROWTH", driver.MaxGrowth)
	k.Constant("SCALING_GAIN", driver.ScalingGain)
	k.Param("most_sweeps", jacobiSweeps) // FXC would try to unroll a constant count.

	t := op.A.Type
	epsilon := t.Epsilon()
	pass := func(name string, value float64) { k.Scalar(name, t.Real(), complex(value, 0)) }
	switch op.Method {
	case driver.SmallQR:
		passNegligible(k, t)
	case driver.SmallCholesky, driver.SmallEigh:
		pass("asymmetry", driver.MaxAsymmetry(t, op.A.Rows))
		pass("tolerance", epsilon/2)              // of an element beside the diagonal
		pass("vanished", epsilon*epsilon*epsilon) // an element that is left alone
	case driver.SmallSVD:
		pass("tolerance", epsilon*(1+math.Sqrt(float64(op.A.Rows))/2)) // of the cosine between two columns
		pass("vanished", epsilon*epsilon*epsilon*epsilon)              // the square of a column that is left alone
	default:
		pass("condition", 1/epsilon)
	}
}
