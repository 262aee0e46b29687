package cpu

import (
	"github.com/tilemat/tilemat/internal/driver"
)

// softmax works on a block of whole rows at a time. Short rows are laid side
// by side, so that each step is still one long loop.
func (d *Device) softmax(op *driver.Softmax) {
	if op.Dst.Members() > 1 {
		d.softmaxBatch(op)
		return
	}
	rows, cols := op.Src.Rows, op.Src.Cols
	if rows == 0 || cols == 0 {
		return
	}
	block := min(rows, laneCount(cols, true))
	parallelFor(d.workers(8*float64(rows*cols)), ceilDiv(rows, block), func(mem *arena, task int) {
		softmaxRows(op, tile{i: task * block, rows: min(block, rows-task*block), cols: cols, byColumn: true}, mem)
	})
}

func softmaxRows(op *driver.Softmax, t tile, mem *arena) {
	compute := op.Src.Type.Compute()
	size, width := t.size()*compute.Size(), t.rows*compute.Size()
	x, scratch := mem.take(size), mem.take(size)
	// overRows reduces each row, into the first line of scratch.
	overRows := func(kind driver.Reduction, values []byte) []byte {
		return scratch[:copy(scratch, foldLines(kind, compute, scratch, values, width))]
	}
	// byRow combines each element of a with its row's value in the first line of scratch.
	byRow := func(opcode driver.Opcode, a []byte) {
		for done := width; done < size; {
			done += copy(scratch[done:], scratch[:done])
		}
		apply(opcode, compute, x, a, scratch)
	}

	// NaN or +Inf in a row, or only −Inf, leaves a NaN here, which the sum spreads.
	values := fetch(&op.Src, t, x)
	overRows(driver.Max, values)
	byRow(driver.Sub, values)
	if op.Log {
		apply(driver.Exp, compute, scratch, x, nil)
		sums := overRows(driver.Sum, scratch)
		apply(driver.Log, compute, sums, sums, nil)
		byRow(driver.Sub, x)
	} else {
		apply(driver.Exp, compute, x, x, nil)
		overRows(driver.Sum, x)
		byRow(driver.Div, x)
	}
	store(&op.Dst, t, x, t.rows)
}
