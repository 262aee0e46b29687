package cpu

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/small"
)

// smallTask solves some members of a driver.Small on one thread, in float64.
type smallTask struct {
	small.Workspace
	op      *driver.Small
	limits  small.Limits
	factors small.Factors
	// member is the one that is being solved.
	member int
}

func (d *Device) solveSmall(op *driver.Small) {
	members := op.Status.Members()
	elements := op.A.Rows * (op.A.Cols + op.B.Cols)
	work := float64(memberOverhead + elements*(op.A.Cols+16))
	if op.Method >= driver.SmallEigh { // which iterate
		work *= 4
	}
	interleaves, unit := suitsInterleaving(op), 1
	if interleaves {
		work, unit = work/4, simd.LaneCount
	}
	workers := d.workers(float64(members) * work)
	step := roundUp(ceilDiv(members, 4*workers), unit)
	parallelFor(workers, ceilDiv(members, step), func(mem *arena, task int) {
		if mem.small == nil {
			mem.small = new(smallTask)
		}
		t := mem.small
		t.op, t.limits = op, smallLimits(op)
		if first, end := task*step, min(members, (task+1)*step); interleaves {
			t.solveInterleaved(mem, first, end)
		} else {
			for member := first; member < end; member++ {
				t.setVerdict(member, t.solveMember(member))
			}
		}
		t.op = nil // It must not keep the operands alive.
	})
}

// smallLimits returns those of package small, without what the method does not need.
func smallLimits(op *driver.Small) small.Limits {
	limits := small.Double
	if op.A.Type == driver.Float32 {
		// Each result is checked for overflow, and float64 has 29 bits to spare for uneven rows.
		limits = small.Single
		limits.Magnitude, limits.RowRatio = small.Double.Magnitude, 0x1p20
		if op.Method == driver.SmallCholesky { // whose pivots need only stand clear of rounding errors
			limits.Condition = 1 / (4 * limits.Epsilon)
		}
	}
	switch op.Method {
	case driver.SmallLU: // The factors are those of partial pivoting, however it fares.
		limits.RowRatio, limits.Growth = math.Inf(1), math.Inf(1)
	case driver.SmallQR:
		limits.Condition = math.Inf(1)
	}
	return limits
}

// maxCondition bounds a condition number that was computed from the inverse. In double
// precision that has too few digits near 1/ε.
func (t *smallTask) maxCondition() float64 {
	if t.op.A.Type == driver.Float32 {
		return 1 / t.limits.Epsilon
	}
	return 1 / (16 * t.limits.Epsilon)
}

func (t *smallTask) setVerdict(member int, verdict driver.Verdict) {
	status := &t.op.Status
	Slice[int32](status.Buf)[status.Offset+member*status.BatchStride] = int32(verdict)
}

// load returns a copy of the member of o, or of its transpose.
func (t *smallTask) load(o *driver.Operand, transpose bool) *small.Matrix {
	rows, cols, rowStride, colStride := o.Rows, o.Cols, o.RowStride, o.ColStride
	if transpose {
		rows, cols, rowStride, colStride = cols, rows, colStride, rowStride
	}
	a, offset := t.Zeros(rows, cols), o.Offset+t.member*o.BatchStride
	if o.Type == driver.Float32 {
		small.Load(a, Slice[float32](o.Buf), offset, rowStride, colStride)
	} else {
		small.Load(a, Slice[float64](o.Buf), offset, rowStride, colStride)
	}
	return a
}

// loadA returns a copy of A, with the triangle that is read in place of the other.
func (t *smallTask) loadA() *small.Matrix {
	a := t.load(&t.op.A, false)
	if t.isSymmetric() && t.op.Triangle != driver.BothTriangles {
		a.Mirror(t.op.Triangle == driver.LowerTriangle)
	}
	return a
}

func (t *smallTask) isSymmetric() bool {
	return t.op.Method == driver.SmallCholesky || t.op.Method == driver.SmallEigh
}

// store rounds each matrix that is not nil into the result of its position. It returns
// the verdict, or NotFinite if an element overflows.
func (t *smallTask) store(verdict driver.Verdict, results ...*small.Matrix) driver.Verdict {
	for n, a := range results {
		o, finite := &t.op.Results[n], true
		switch offset := o.Offset + t.member*o.BatchStride; {
		case a == nil:
		case o.Type == driver.Float32:
			finite = storeRounded(Slice[float32](o.Buf), offset, o, a)
		default:
			finite = storeRounded(Slice[float64](o.Buf), offset, o, a)
		}
		if !finite {
			return driver.NotFinite
		}
	}
	return verdict
}

// storeRounded writes a with the strides of o, and reports whether it stayed finite.
func storeRounded[T simd.Float](dst []T, offset int, o *driver.Operand, a *small.Matrix) bool {
	finite, step := true, o.ColStride
	for i := range a.Rows {
		at := offset + i*o.RowStride
		for _, x := range a.Data[i*a.Stride:][:a.Cols] {
			rounded := T(x)
			if dst[at] = rounded; !(math.Abs(float64(rounded)) <= math.MaxFloat64) {
				finite = false
			}
			at += step
		}
	}
	return finite
}
