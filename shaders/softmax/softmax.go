// Package softmax plans the Softmax primitive.
package softmax

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/elementwise"
	"github.com/tilemat/tilemat/shaders/kernel"
	"github.com/tilemat/tilemat/shaders/reduce"
)

// The softmax kernel. The lanes that share a row hold all of it in registers, so
// that it is read once and written once; two trees in workgroup memory find its
// maximum and its sum. A NaN may lose the maximum, but then spoils the sum.
// Rows too long for that take two reductions and a map.

// The values that a lane holds, for short rows and for long ones.
const (
	softmaxFew  = 4
	softmaxMany = 32
)

// Plan plans the launches that carry out op.
func Plan(p *kernel.Planner, op *driver.Softmax) {
	rows, cols, lanes := op.Src.Rows, op.Src.Cols, p.Lanes()
	if rows*cols == 0 {
		return
	}
	held := softmaxFew
	if cols > lanes*softmaxFew {
		held = softmaxMany
	}
	if cols > lanes*held || p.Emulated(op.Src.Type) {
		softmaxInSteps(p, op)
		return
	}
	shift := kernel.CeilLog2(kernel.CeilDiv(cols, held))

	k := p.NamedKernel("softmax", op.Src.Type)
	k.In("src", &op.Src)
	k.Out("dst", &op.Dst)
	k.Variant(held<<1 | kernel.Bit(op.Log))
	k.Param("rows", rows)
	k.Param("cols", cols)
	k.Param("shift", shift)
	k.LaunchText(kernel.CeilDiv(rows, lanes>>shift), lanes, float64(rows*cols)*2*kernel.ElementWork, func(w *kernel.Writer) { writeSoftmax(w, held, op.Log) })
}

func writeSoftmax(w *kernel.Writer, held int, log bool) {
	w.Put("var<workgroup> peaks: array<T, LANES>;\nvar<workgroup> sums: array<T, LANES>;\n")
	for _, tree := range [][2]string{{"peaks", "max"}, {"sums", "T_add"}} {
		w.Put(`fn share_$0(own: T, lane: u32, place: u32) -> T {
  $0[lane] = own;
  for (var gap = (1u << p.shift) / 2u; gap > 0u; gap /= 2u) {
    workgroupBarrier();
    if (place < gap) { $0[lane] = $1($0[lane], $0[lane + gap]); }
  }
  workgroupBarrier();
  return $0[lane - place];
}
`, tree[0], tree[1])
	}
	w.Put(`fn run(group: u32, lane: u32) {
  let row = group * (LANES >> p.shift) + (lane >> p.shift);
  let place = lane & ((1u << p.shift) - 1u);
  // Past an edge, a lane reads the last row or column again.
  let i = min(row, p.rows - 1u);`)
	w.Repeat(held, "  let j$0 = place + ($0u << p.shift);\n  let x$0 = src_get(0u, i, min(j$0, p.cols - 1u));")
	w.Put("  var peak = x0;")
	for n := 1; n < held; n++ {
		w.Put("  peak = max(peak, x$0);", n)
	}
	w.Put("  peak = share_peaks(peak, lane, place);\n  var sum = T();")
	w.Repeat(held, `  let shifted$0 = T_fence(x$0 - peak);
  let e$0 = select(T(), T_exp_of_difference(shifted$0), j$0 < p.cols);
  sum += e$0;`)
	w.Put("  sum = share_sums(sum, lane, place);\n  if (row >= p.rows) { return; }")
	factor, result := "T_div(T_one(), sum)", "e$0 * factor"
	if log {
		factor, result = "T_log(sum)", "shifted$0 - factor"
	}
	w.Put("  let factor = $0;", factor)
	w.Repeat(held, "  if (j$0 < p.cols) { dst_set(0u, i, j$0, "+result+"); }")
	w.Put("}")
}

func softmaxInSteps(p *kernel.Planner, op *driver.Softmax) {
	rows, cols, t := op.Src.Rows, op.Src.Cols, op.Src.Type.Compute()
	peak := &driver.Reduce{Dst: p.Temp(t, rows, 1), Rows: rows, Cols: cols, Axis: driver.PerRow, Kind: driver.Max}
	peak.Expr.Load(op.Src)
	reduce.Plan(p, peak)
	shifted := func(e *driver.Expr) driver.Value {
		return e.Apply(driver.Sub, e.Load(op.Src), e.Load(peak.Dst.Broadcast(rows, cols)))
	}

	sum := &driver.Reduce{Dst: p.Temp(t, rows, 1), Rows: rows, Cols: cols, Axis: driver.PerRow, Kind: driver.Sum}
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
