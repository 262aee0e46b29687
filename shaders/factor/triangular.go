package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

var (
	triangularSource        = kernel.NewSource(files, "triangular")
	generalTriangularSource = kernel.NewSource(files, "triangular_general")
)

// triangularGain is that of unrolling and prefetching.
var triangularGain = &kernel.Gain{Seconds: 4e-5, Factor: 2}

// PlanTriangularSolve takes one launch, with a workgroup for every few columns of B.
func PlanTriangularSolve(p *kernel.Planner, op *driver.TriangularSolve) {
	a, b := &op.A, &op.B
	if b.Rows == 0 || b.Cols == 0 {
		return
	}
	t := b.Type.Compute()
	// Workgroup memory has room for so many columns of a panel of A and of the right-hand
	// sides. Two more are for padding, and for the reciprocals of the pivots.
	columns := p.Info.Limits.WorkgroupMemory/(driver.MaxTriangle*t.Size()) - 2
	step := min(16, kernel.FloorPow2(columns*2/3))
	if t != driver.Float32 { // The other types' registers run out sooner.
		step = min(step, 8)
	}
	widest := min(16, kernel.FloorPow2(columns-step))

	// A workgroup takes 2^shift right-hand sides.
	shift, lanes := min(kernel.CeilLog2(widest), kernel.CeilLog2(b.Cols)), p.Lanes()
	if p.Software() {
		// What is unrolled grows with the step, and takes seconds to compile.
		step, lanes = 4, min(lanes, 128)
	} else {
		// Narrow groups finish sooner, so they widen past 4 only to leave no compute unit a second one.
		units := max(p.Info.Limits.ComputeUnits, 64)
		shift = min(shift, max(2, kernel.CeilLog2(kernel.CeilDiv(b.Cols*b.Members(), units))))
	}

	launch := func(k *kernel.Kernel) bool {
		k.Out("b", b)
		k.Constant("ORDER", driver.MaxTriangle)
		k.Constant("STEP", step)
		k.Constant("STEP_SHIFT", kernel.CeilLog2(step))
		k.Constant("WIDEST", widest)
		k.Param("n", b.Rows)
		k.Param("cols", b.Cols)
		k.Param("shift", shift)
		k.BoolParam("unit", a.Storage.Unit)
		k.BoolParam("upper", a.Storage.Hi > 0)
		k.BoolParam("down_a", kernel.Abs(a.RowStride) == 1)
		k.BoolParam("down_b", kernel.Abs(b.RowStride) < kernel.Abs(b.ColStride))
		ops := float64(b.Rows) * float64(b.Cols) * float64(b.Rows+2*kernel.ElementWork)
		return k.LaunchBatch(b.Members(), kernel.CeilDiv(b.Cols, 1<<shift), lanes, ops)
	}
	if !p.Emulated(t) {
		k := p.Kernel(triangularSource, t)
		k.In("a", asLower(a))
		if k.Gain = triangularGain; launch(k) {
			return
		}
		shift = min(shift, kernel.CeilLog2(widest/2)) // The general kernel keeps a copy of the right-hand sides.
	}
	k := p.Kernel(generalTriangularSource, t)
	k.InMayAlias("a", a, b)
	launch(k)
}

// asLower returns a whole triangle as a plain matrix whose lower part it is, which a kernel
// indexes faster. An upper one is turned end for end. A banded or packed one stays as it is.
func asLower(a *driver.Operand) *driver.Operand {
	s, last := a.Storage, a.Rows-1
	if s.RowTri != 0 || s.ColTri != 0 || max(-s.Lo, s.Hi) < last {
		return a
	}
	lower := *a
	lower.Storage = nil
	if s.Hi > 0 {
		lower.Offset = a.Index(last, last)
		lower.RowStride, lower.ColStride = -a.RowStride, -a.ColStride
	}
	return &lower
}
