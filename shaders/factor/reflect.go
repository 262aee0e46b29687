package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

var reflectSource = kernel.NewSource(files, "reflect")

const (
	// sectorBytes is the least that a GPU fetches from memory at once.
	sectorBytes = 32
	// softwareColumns is how many columns a workgroup takes on a software GPU,
	// where barriers cost more than arithmetic.
	softwareColumns = 32
	// largeReflection is the count of a workgroup's elements from which it can keep
	// the largest workgroup busy.
	largeReflection = 4096
)

// PlanReflect takes one launch.
func PlanReflect(p *kernel.Planner, op *driver.Reflect) {
	a := &op.A
	// across is the count of columns that a workgroup takes. Where rows are
	// contiguous, it is enough to use all of each sector that is fetched.
	across := 1
	if a.RowStride != 1 {
		across = sectorBytes / a.Type.Size()
	}
	if p.Software() && a.Cols > softwareColumns {
		across = softwareColumns
	}
	lanes := panelLanes(p, a.Type)
	if a.Rows*across < largeReflection {
		lanes = min(lanes, p.Lanes())
	}
	k := p.Kernel(reflectSource, a.Type)
	k.Out("a", a)
	k.In("x", &op.X)
	k.Out("v", &op.V)
	k.Out("beta", &op.Beta)
	k.Param("rows", a.Rows)
	k.Param("cols", a.Cols)
	k.Param("across", across)
	passNegligible(k, a.Type)
	// Even with no columns, one workgroup has to store V and Beta.
	groups := max(1, kernel.CeilDiv(a.Cols, across))
	k.LaunchBatch(op.V.Members(), groups, lanes, 16*float64(a.Rows)*float64(a.Cols))
}

// passNegligible declares what reflector.inc.wgsl needs.
func passNegligible(k *kernel.Kernel, t driver.DType) {
	k.Scalar("negligible", t.Real(), complex(driver.Negligible(t), 0))
}
