// Package factor plans the steps that factorizations are built from: LUPanel,
// CholeskyPanel, Reflect and TriangularSolve. A factorization waits on each step
// before it can start the next, so these kernels are built for latency: they have
// few workgroups, and take as few launches and barriers as they can.
package factor

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl
var files embed.FS

// panelLanes returns the workgroup size for a step of a factorization, which
// has few workgroups and so wants all that a compute unit can run at once.
func panelLanes(p *kernel.Planner, t driver.DType) int {
	limits := &p.Info.Limits
	switch {
	case p.Software():
		return kernel.MinInvocations
	case p.Info.Kind != driver.DiscreteGPU || p.Emulated(t) || t.IsComplex() || limits.WorkgroupMemory < 32<<10:
		return p.Lanes()
	}
	return min(1024, kernel.FloorPow2(limits.MaxInvocations))
}
