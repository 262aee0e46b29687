package cpu

import (
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// The rows of a tiny matrix are too short for vectors, so tiny members are interleaved,
// and each takes one lane. All take the same steps and are judged afterwards, by the
// limits of package small. One that fails is solved again by solveMember.

// suitsInterleaving reports whether interleaving pays for members of this size. It ignores
// their count, so that one has the same bits alone.
func suitsInterleaving(op *driver.Small) bool {
	maxSide := 0
	switch op.Method {
	case driver.SmallSolve, driver.SmallInverse:
		maxSide = 16
	case driver.SmallDeterminant, driver.SmallCholesky:
		maxSide = 32
	}
	return max(op.A.Rows, op.B.Cols) <= maxSide && !op.A.Type.IsComplex() && simd.Active().CanInterleave()
}

// interleavedTask solves up to simd.LaneCount members at a time.
type interleavedTask struct {
	*smallTask
	// first is the member in lane 0.
	first int
	// system is [A I B], without the parts that the method has no use for. A solve has I too,
	// since the inverse gives the condition number.
	system simd.Interleaved
	// wide and narrow hold an operand on its way, in float64 and in float32.
	wide   []simd.Lanes
	narrow []byte
	// These are what simd.Interleaved has measured.
	rowNorms, columnNorms, measures []simd.Lanes
	// solved says which lanes have passed each check so far.
	solved [simd.LaneCount]bool
}

func takeLanes(mem *arena, count int) []simd.Lanes {
	return cast[simd.Lanes](mem.take(8 * simd.LaneCount * count))
}

// solveInterleaved solves the members from first up to end.
func (t *smallTask) solveInterleaved(mem *arena, first, end int) {
	op, n := t.op, t.op.A.Rows
	cols, longest := n, max(n, op.B.Cols)
	if op.Method <= driver.SmallInverse {
		cols += n + op.B.Cols
	}
	v := interleavedTask{
		smallTask: t,
		system:    simd.Interleaved{Data: takeLanes(mem, n*cols), Rows: n, Cols: cols, Stride: cols},
		wide:      takeLanes(mem, n*longest), narrow: mem.take(4 * simd.LaneCount * n * longest),
		rowNorms: takeLanes(mem, 2+n), columnNorms: takeLanes(mem, 2+n), measures: takeLanes(mem, 2+longest),
	}
	statuses, stride := Slice[int32](op.Status.Buf), op.Status.BatchStride
	for v.first = first; v.first < end; v.first += simd.LaneCount {
		v.system.Count = min(simd.LaneCount, end-v.first)
		v.gather(&op.A, 0)
		switch op.Method {
		case driver.SmallCholesky:
			v.cholesky()
		case driver.SmallDeterminant:
			v.determinants()
		default:
			v.solve()
		}
		for lane, solved := range v.solved[:v.system.Count] {
			member, verdict := v.first+lane, driver.Solved
			if !solved {
				verdict = t.solveMember(member)
			}
			statuses[op.Status.Offset+member*stride] = int32(verdict)
		}
	}
}

// eliminate takes A to U, and leaves the sign of the permutation in measures[0].
func (v *interleavedTask) eliminate() {
	a, limits := v.system.Columns(0, v.system.Rows), &v.limits
	a.RowNorms(v.rowNorms)
	a.ColumnNorms(v.columnNorms)
	v.system.Eliminate(&v.measures[0])
	growth := &v.measures[1]
	if float64(uint64(1)<<(a.Rows-1)) > limits.Growth { // Each step can at most double an element.
		a.Growth(growth, v.columnNorms[2:])
	} else {
		*growth = simd.Lanes{}
	}
	leastRow, mostRow, least, most := &v.rowNorms[0], &v.rowNorms[1], &v.columnNorms[0], &v.columnNorms[1]
	for lane := range v.solved[:v.system.Count] {
		v.solved[lane] = least[lane]*limits.Magnitude >= 1 && most[lane] <= limits.Magnitude &&
			mostRow[lane] < limits.RowRatio*leastRow[lane] && growth[lane] <= limits.Growth
	}
}

// determinants leaves unsolved a product that comes near overflow or underflow, and a pivot that
// may be the rounding error of a 0.
func (v *interleavedTask) determinants() {
	v.eliminate()
	solved := v.solved[:v.system.Count]
	product, sign, logarithm := &v.measures[0], &v.measures[1], &v.measures[2]
	for i := range v.system.Rows {
		pivots := &v.system.Data[i*(v.system.Stride+1)]
		for lane := range solved {
			if product[lane] *= pivots[lane]; !hasSafeExponent(product[lane]) || math.Abs(pivots[lane]) < 0x1p-40*v.columnNorms[2+i][lane] {
				solved[lane] = false
			}
		}
	}
	for lane := range solved {
		sign[lane], logarithm[lane] = math.Copysign(1, product[lane]), math.Abs(product[lane])
	}
	magnitudes := cast[byte](logarithm[:])
	simd.Apply(driver.Log, driver.Float64, magnitudes, magnitudes, nil)
	for n := range v.op.Results {
		v.scatter(&v.op.Results[n], &simd.Interleaved{Data: v.measures[n:]})
	}
}

var laneOnes = simd.Lanes(slices.Repeat([]float64{1}, simd.LaneCount))

// solve gives the solutions or the inverses.
func (v *interleavedTask) solve() {
	op, n, limits := v.op, v.system.Rows, &v.limits
	inverse := v.system.Columns(n, n)
	for i := range n {
		row := inverse.Data[i*inverse.Stride:][:n]
		clear(row)
		row[i] = laneOnes
	}
	// reach bounds the norm of a result over that of the inverse. It is NaN if B is not safe.
	result, reach := inverse, laneOnes
	if op.Method == driver.SmallSolve {
		result = v.system.Columns(2*n, op.B.Cols)
		v.gather(&op.B, 2*n)
		result.ColumnNorms(v.measures)
		reach = v.measures[1]
		for lane, least := range v.measures[0][:v.system.Count] {
			safe, zero := least*limits.Magnitude >= 1 && reach[lane] <= limits.Magnitude, least == 0 && reach[lane] == 0
			if !safe && !zero {
				reach[lane] = math.NaN()
			}
		}
	}
	v.eliminate()
	v.system.Substitute()
	inverse.ColumnNorms(v.measures)
	least, most, norm, maxCondition := &v.measures[0], &v.measures[1], &v.columnNorms[1], v.maxCondition()
	for lane := range v.solved[:v.system.Count] {
		v.solved[lane] = v.solved[lane] && least[lane] > 0 && most[lane]*norm[lane] < maxCondition && most[lane]*reach[lane] < limits.Largest/2
	}
	v.scatter(&op.Results[0], &result)
}

func (v *interleavedTask) cholesky() {
	a, limits := &v.system, &v.limits
	if triangle := v.op.Triangle; triangle != driver.BothTriangles {
		from, to := a.Stride, 1
		if triangle == driver.UpperTriangle {
			from, to = to, from
		}
		for i := range a.Rows {
			for j := range i {
				a.Data[i*to+j*from] = a.Data[i*from+j*to]
			}
		}
	}
	a.Cholesky(v.measures)
	diagonal, asymmetry, pivot := &v.measures[0], &v.measures[1], &v.measures[2]
	for lane := range v.solved[:v.system.Count] {
		v.solved[lane] = diagonal[lane]*limits.Magnitude >= 1 && asymmetry[lane] <= limits.Asymmetry*diagonal[lane] && pivot[lane]*limits.Condition > 1
	}
	v.scatter(&v.op.Results[0], a)
}

// gather reads the members of o into the system, from that column on.
func (v *interleavedTask) gather(o *driver.Operand, column int) {
	wide := v.wide[:o.Rows*o.Cols]
	if o.Type == driver.Float32 {
		v.transfer(o, v.narrow, true)
		simd.Widen(cast[float64](wide), cast[float32](v.narrow)[:len(wide)*simd.LaneCount])
	} else {
		v.transfer(o, cast[byte](wide), true)
	}
	for i := range o.Rows {
		copy(v.system.Data[i*v.system.Stride+column:], wide[i*o.Cols:][:o.Cols])
	}
}

// scatter rounds x into the members of o.
func (v *interleavedTask) scatter(o *driver.Operand, x *simd.Interleaved) {
	wide := v.wide[:o.Rows*o.Cols]
	for i := range o.Rows {
		copy(wide[i*o.Cols:][:o.Cols], x.Data[i*x.Stride:])
	}
	if o.Type == driver.Float32 {
		simd.Narrow(cast[float32](v.narrow), cast[float64](wide))
		v.transfer(o, v.narrow, false)
	} else {
		v.transfer(o, cast[byte](wide), false)
	}
}

// transfer copies between the members of o and their interleaved elements, which have o's type and no gaps.
func (v *interleavedTask) transfer(o *driver.Operand, interleaved []byte, reads bool) {
	// Each element is a line that runs across the members. Evenly spaced ones go together.
	runs, lines, step := o.Rows, o.Cols, o.ColStride
	if o.Cols == 1 {
		runs, lines, step = 1, o.Rows, o.RowStride
	} else if o.RowStride == o.Cols*o.ColStride {
		runs, lines = 1, o.Rows*o.Cols
	}
	for run := range runs {
		from := stridedLines{interleaved, run * lines * simd.LaneCount, simd.LaneCount, 1}
		to := stridedLines{bytesOf(o.Buf), o.Offset + v.first*o.BatchStride + run*o.RowStride, step, o.BatchStride}
		if reads {
			from, to = to, from
		}
		write(to, from, lines, v.system.Count, o.Type, false)
	}
}
