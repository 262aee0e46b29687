package cpu

import (
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// Map and Gemm divide a whole batch among threads themselves. The other
// primitives are written for a single matrix, and the functions here run them
// once for each member.

// oneThread runs the members of a batch that is already divided among threads.
var oneThread = &Device{threads: 1}

// memberOverhead is the work of starting on a member, in the units of minThreadWork.
const memberOverhead = 256

// eachMember calls run for each member of dst, with the device to run it on.
// The work on one member covers about so many elements.
func (d *Device) eachMember(dst *driver.Operand, elements int, run func(d *Device, member int)) {
	members := dst.Members()
	workers := d.workers(float64(members) * float64(elements+memberOverhead))
	device := oneThread
	if members < 2*workers && elements > minThreadWork {
		// A few large members would leave threads idle, so each in turn gets them all.
		device, workers = d, 1
	}
	step := ceilDiv(members, 4*workers)
	parallelFor(workers, ceilDiv(members, step), func(_ *arena, task int) {
		for member := task * step; member < min(members, (task+1)*step); member++ {
			run(device, member)
		}
	})
}

// toMember replaces each operand by one of its members. It is Operand.Member
// without the copies, which would show in a batch of tiny matrices.
func toMember(member int, operands ...*driver.Operand) {
	for _, o := range operands {
		o.Offset += member * o.BatchStride
		o.Batch, o.BatchStride = 0, 0
	}
}

func (d *Device) reduceBatch(op *driver.Reduce) {
	d.eachMember(&op.Dst, op.Rows*op.Cols, func(d *Device, member int) {
		single := *op
		toMember(member, &single.Dst)
		single.Expr.Inputs = slices.Clone(op.Expr.Inputs)
		for i := range single.Expr.Inputs {
			toMember(member, &single.Expr.Inputs[i])
		}
		d.reduce(&single)
	})
}

func (d *Device) scanBatch(op *driver.Scan) {
	d.eachMember(&op.Dst, op.Src.Rows*op.Src.Cols, func(d *Device, member int) {
		single := *op
		toMember(member, &single.Dst, &single.Src)
		d.scan(&single)
	})
}

func (d *Device) softmaxBatch(op *driver.Softmax) {
	d.eachMember(&op.Dst, op.Src.Rows*op.Src.Cols, func(d *Device, member int) {
		single := *op
		toMember(member, &single.Dst, &single.Src)
		d.softmax(&single)
	})
}

func (d *Device) scatterBatch(op *driver.Scatter) {
	d.eachMember(&op.Dst, op.Src.Rows*op.Src.Cols, func(d *Device, member int) {
		single := *op
		toMember(member, &single.Dst, &single.Src, &single.Index)
		d.scatter(&single)
	})
}

func (d *Device) triangularSolveBatch(op *driver.TriangularSolve) {
	d.eachMember(&op.B, op.B.Rows*op.B.Cols, func(d *Device, member int) {
		single := *op
		toMember(member, &single.A, &single.B)
		d.triangularSolve(&single)
	})
}

func (d *Device) luPanelBatch(op *driver.LUPanel) {
	d.eachMember(&op.A, op.A.Rows*op.A.Cols, func(d *Device, member int) {
		single := *op
		toMember(member, &single.A, &single.Pivots)
		d.luPanel(&single)
	})
}

func (d *Device) choleskyPanelBatch(op *driver.CholeskyPanel) {
	d.eachMember(&op.L, op.L.Rows*op.L.Cols, func(d *Device, member int) {
		single := *op
		toMember(member, &single.L, &single.A)
		d.choleskyPanel(&single)
	})
}

func (d *Device) reflectBatch(op *driver.Reflect) {
	d.eachMember(&op.V, op.A.Rows*op.A.Cols, func(d *Device, member int) {
		single := *op
		toMember(member, &single.A, &single.X, &single.V, &single.Beta)
		d.reflect(&single)
	})
}
