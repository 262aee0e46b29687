package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// scan walks tiles in the order of the sums, and carries one running total for
// each lane: each row, each column, or the whole matrix.
func (d *Device) scan(op *driver.Scan) {
	if op.Dst.Members() > 1 {
		d.scanBatch(op)
		return
	}
	src, dst := op.Src, op.Dst
	if src.Rows == 0 || src.Cols == 0 {
		return
	}
	if op.Axis == driver.PerRow {
		src, dst = src.T(), dst.T()
	}
	length := tileSize
	if op.Axis != driver.All {
		length = laneCount(src.Rows, columnMajor(&src))
	}
	g := newTiling(src.Rows, src.Cols, false, tileSize, length)
	groups, steps := g.across, g.down
	if op.Axis == driver.All {
		groups, steps = 1, g.count()
	}
	compute := src.Type.Compute()
	parallelFor(d.workers(4*float64(src.Rows*src.Cols)), groups, func(mem *arena, group int) {
		scratch := mem.take(g.tileSize() * compute.Size())
		totals := cast[compensatedSum](mem.take(g.tileCols * realsPerElement(compute) * 16))
		clear(totals)
		for step := range steps {
			t, lanes := g.tile(step), 1
			if op.Axis != driver.All {
				t = g.at(step, group)
				lanes = t.cols
			}
			load(scratch, t.cols, &src, t)
			switch values, totals := scratch[:t.size()*compute.Size()], totals[:lanes*realsPerElement(compute)]; compute.Real() {
			case driver.Float32:
				accumulate(cast[float32](values), totals)
			case driver.Float64:
				accumulate(cast[float64](values), totals)
			default:
				accumulateInt(cast[int32](values), cast[int32](totals)[:lanes])
			}
			store(&dst, t, scratch, t.cols)
		}
	})
}

// compensatedSum is a running sum together with its rounding errors, so that its
// error does not grow with its length.
type compensatedSum struct{ sum, lost float64 }

func (t compensatedSum) plus(x float64) compensatedSum {
	sum := t.sum + x
	if sum*0 == 0 { // It is finite.
		kept := sum - t.sum
		t.lost += (t.sum - (sum - kept)) + (x - kept)
	}
	return compensatedSum{sum, t.lost}
}

func accumulate[T simd.Float](values []T, totals []compensatedSum) {
	for ; len(values) > 0; values = values[len(totals):] {
		for lane, t := range totals {
			t = t.plus(float64(values[lane]))
			totals[lane], values[lane] = t, T(t.sum+t.lost)
		}
	}
}

func accumulateInt(values, totals []int32) {
	for ; len(values) > 0; values = values[len(totals):] {
		for lane := range totals {
			totals[lane] += values[lane]
			values[lane] = totals[lane]
		}
	}
}
