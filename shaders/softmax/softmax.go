// Package softmax plans the Softmax primitive: one launch of softmax.wgsl if a row
// fits the registers of a workgroup, and otherwise two reductions and a map.
package softmax

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/elementwise"
	"github.com/tilemat/tilemat/shaders/kernel"
	"github.com/tilemat/tilemat/shaders/reduce"
)

//go:embed *.wgsl
var files embed.FS

var softmaxSource = kernel.NewSource(files, "softmax")

// The count of values that a lane holds in registers, for short rows and for long ones.
const (
	heldOfShortRow = 4
	heldOfLongRow  = 32
)

// Plan plans the launches that carry out op.
func Plan(p *kernel.Planner, op *driver.Softmax) {
	rows, cols, lanes := op.Src.Rows, op.Src.Cols, p.Lanes()
	if rows*cols == 0 {
		return
	}
	held := heldOfShortRow
	if cols > lanes*heldOfShortRow {
		held = heldOfLongRow
	}
	if cols > lanes*held || p.Emulated(op.Src.Type) {
		planInSteps(p, op)
		return
	}
	shift := kernel.CeilLog2(kernel.CeilDiv(cols, held)) // of the count of lanes that share a row

	k := p.Kernel(softmaxSource, op.Src.Type)
	k.In("src", &op.Src)
	k.Out("dst", &op.Dst)
	k.Int("HELD", held)
	k.Bool("logarithm", op.Log)
	k.Param("rows", rows)
	k.Param("cols", cols)
	k.Param("shift", shift)
	k.LaunchBatch(op.Dst.Members(), kernel.CeilDiv(rows, lanes>>shift), lanes, float64(rows*cols)*2*kernel.ElementWork)
}

// planInSteps finds the maximum of each row, then its sum of exponentials, and then the results.
func planInSteps(p *kernel.Planner, op *driver.Softmax) {
	members, rows, cols, t := op.Dst.Members(), op.Src.Rows, op.Src.Cols, op.Src.Type.Compute()
	peak := &driver.Reduce{Dst: p.TempBatch(t, members, rows, 1), Rows: rows, Cols: cols, Axis: driver.PerRow, Kind: driver.Max}
	peak.Expr.Load(op.Src)
	reduce.Plan(p, peak)
	shifted := func(e *driver.Expr) driver.Value {
		return e.Apply(driver.Sub, e.Load(op.Src), e.Load(peak.Dst.Broadcast(rows, cols)))
	}

	sum := &driver.Reduce{Dst: p.TempBatch(t, members, rows, 1), Rows: rows, Cols: cols, Axis: driver.PerRow, Kind: driver.Sum}
	sum.Expr.Apply(driver.Exp, shifted(&sum.Expr))
	reduce.Plan(p, sum)

	result := &driver.Map{Dst: op.Dst}
	e := &result.Expr
	if x, total := shifted(e), e.Load(sum.Dst.Broadcast(rows, cols)); op.Log {
		e.Apply(driver.Sub, x, e.Apply(driver.Log, total))
	} else {
		e.Apply(driver.Div, e.Apply(driver.Exp, x), total)
	}
	elementwise.Plan(p, result)
}
