package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

var tridiagonalSource = kernel.NewSource(files, "tridiagonal")

// tridiagonalBytes is how much of a row a workgroup takes. Its columns share the loads of the vectors.
const tridiagonalBytes = 16

// PlanTridiagonalStep takes one launch.
func PlanTridiagonalStep(p *kernel.Planner, op *driver.TridiagonalStep) {
	a := &op.A
	lanes := min(p.Lanes(), largestWorkgroup(p))
	width := sumsThatFit(p, a.Type, lanes, max(2, tridiagonalBytes/a.Type.Size())+1) - 1
	if p.Emulated(a.Type) { // whose arithmetic is too long to unroll
		width = 1
	}
	k := p.Kernel(tridiagonalSource, a.Type)
	k.Out("a", a)
	k.In("lastv", &op.LastV)
	k.In("lasty", &op.LastY)
	k.Out("v", &op.V)
	k.Out("y", &op.Y)
	k.Out("beta", &op.Beta)
	k.Param("rows", a.Rows)
	k.BoolParam("updates", op.LastV.Rows > 0)
	// Every second step starts at the columns that the step before left in the cache.
	k.BoolParam("backwards", a.Rows%2 == 1)
	k.Constant("SUMS", width+1)
	passNegligible(k, a.Type)
	k.LaunchBatch(a.Members(), kernel.CeilDiv(a.Rows-1, width), lanes, kernel.ElementWork*float64(a.Rows)*float64(a.Rows))
}
