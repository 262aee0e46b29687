package sparse

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

var cgSource = kernel.NewSource(files, "cg_step")

// mostGroups bounds the workgroups of a pass. They are enough to keep any GPU's memory busy,
// and so few that each can afford to add up the partial sums of all.
const mostGroups = 512

// PlanCGStep plans the launches that carry out op.
func PlanCGStep(p *kernel.Planner, op *driver.CGStep) {
	const passes, elementsMoved = 3, 4
	t, n, lanes := op.X.Type, op.X.Rows, p.Lanes()
	groups := min(kernel.CeilDiv(n, lanes*loadsInFlight), mostGroups)
	partial := p.Temp(t, 4, mostGroups)
	for pass := range passes {
		k := p.Kernel(cgSource, t)
		k.Int("pass", pass)
		k.Bool("weighted", op.Weights.Buf != nil && pass > 0)
		if op.Weights.Buf != nil && pass > 0 {
			k.In("weights", &op.Weights)
		}
		if pass < 2 {
			k.In("q", &op.Q)
		} else {
			k.Out("x", &op.X)
		}
		if pass != 1 {
			k.Bind("direction", &op.P, pass == 2, false)
		}
		if pass > 0 {
			k.Bind("r", &op.R, pass == 1, false)
			k.Bind("state", &op.State, pass == 2, false)
		}
		k.Out("partial", &partial)
		k.Scalar("least", t, complex(op.Least, 0))
		k.Scalar("most", t, complex(op.Most, 0))
		k.Constant("UNROLL", unroll(p, t))
		k.Constant("ALPHA", driver.CGAlpha)
		k.Constant("RHO", driver.CGRho)
		k.Constant("SQUARES", driver.CGSquares)
		k.Constant("STEPS", driver.CGSteps)
		k.Param("length", n)
		k.Param("groups", groups)
		k.Launch(groups, lanes, elementsMoved*kernel.ElementWork*float64(n))
	}
}
