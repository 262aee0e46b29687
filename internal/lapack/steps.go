package lapack

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// leastBlockedRows is the height from which the CPU's blocked steps beat its panels.
const leastBlockedRows = 48

// Blocked reports that the device factors a in place, by the primitives that take
// several steps at a time.
func (ws *Workspace) Blocked(a *View) bool {
	return cpu.Native && a.Rows >= leastBlockedRows && a.Cols > 0 && a.Members() == 1 && !a.Type.IsComplex() && ws.OnCPU()
}

// runSteps factors a in panels of the given width. Each primitive gets as many as take
// about a tenth of a second, or a twentieth of a long job, so that the caller can stop it.
func (ws *Workspace) runSteps(a *View, width int, primitive func(cpu.Steps) driver.Op) {
	const workPerThread, longJobParts = 2e9, 20
	k := min(a.Rows, a.Cols)
	s := cpu.Steps{A: a.Operand, End: k, Width: width}
	budget := max(workPerThread*float64(ws.Call.Device().Info().Limits.ComputeUnits), primitive(s).Cost()/longJobParts)
	for ; s.Start < k && ws.OK(); s.Start = s.End {
		s.End = min(s.Start+width, k)
		for s.End < k && primitive(s).Cost() < budget {
			s.End = min(s.End+width, k)
		}
		ws.Run(primitive(s))
	}
}

// blockedWidth returns the width of a panel for a factorization of so many steps, as
// a multiple of unit. Wide panels make better products, and narrow ones keep
// the other threads waiting less.
func blockedWidth(steps, unit int) int {
	const leastPanels, widest = 24, 192
	width := min(steps/leastPanels, int(2*math.Sqrt(float64(steps))), widest)
	return max(unit, width/unit*unit)
}
