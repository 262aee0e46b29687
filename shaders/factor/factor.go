// Package factor plans the steps that factorizations are built from: LUPanel,
// CholeskyPanel, QRPanel, Reflect, TridiagonalStep and TriangularSolve. A factorization
// waits on each step before it can start the next, so these kernels are built for
// latency: they have few workgroups, and take as few launches and barriers as they can.
//
// It also plans Small, whose kernels take the whole of a small problem in one launch.
package factor

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl
var files embed.FS

// largestWorkgroup returns the workgroup size for a step of a factorization, which
// has few workgroups and so wants all that a compute unit can run at once.
func largestWorkgroup(p *kernel.Planner) int {
	limits := &p.Info.Limits
	switch {
	case p.Software():
		return kernel.MinInvocations
	case p.Info.Kind != driver.DiscreteGPU || limits.WorkgroupMemory < 32<<10:
		return p.Lanes()
	}
	return min(1024, kernel.FloorPow2(limits.MaxInvocations))
}

// panelLanes is largestWorkgroup for a kernel that keeps values of type t in workgroup memory for each lane.
func panelLanes(p *kernel.Planner, t driver.DType) int {
	if !p.Vectors(t) {
		return min(largestWorkgroup(p), p.Lanes())
	}
	return largestWorkgroup(p)
}

// sumsThatFit returns the SUMS of sums.inc.wgsl: as many as are wanted, or as workgroup memory holds.
func sumsThatFit(p *kernel.Planner, t driver.DType, lanes, wanted int) int {
	const otherValues = 3 // that a kernel keeps for each sum
	return min(wanted, p.Info.Limits.WorkgroupMemory/((lanes+otherValues)*t.Size()))
}
