package shaders

import "github.com/tilemat/tilemat/internal/driver"

// The softmax kernel. The lanes that share a row hold all of it in registers, so
// that it is read once and written once; two trees in workgroup memory find its
// maximum and its sum. A NaN may lose the maximum, but then spoils the sum.
// Rows too long for that take two reductions and a map.

// The values that a lane holds, for short rows and for long ones.
const (
	softmaxFew  = 4
	softmaxMany = 32
)

func (p *Planner) planSoftmax(op *driver.Softmax) {
	rows, cols, lanes := op.Src.Rows, op.Src.Cols, p.lanes()
	if rows*cols == 0 {
		return
	}
	held := softmaxFew
	if cols > lanes*softmaxFew {
		held = softmaxMany
	}
	if cols > lanes*held || p.emulated(op.Src.Type) {
		p.softmaxInSteps(op)
		return
	}
	shift := ceilLog2(ceilDiv(cols, held))

	k := p.kernel("softmax", op.Src.Type)
	k.in("src", &op.Src)
	k.out("dst", &op.Dst)
	k.variant(held<<1 | flag(op.Log))
	k.param("rows", rows)
	k.param("cols", cols)
	k.param("shift", shift)
	k.launch(ceilDiv(rows, lanes>>shift), lanes, float64(rows*cols)*2*elementWork, func(w *writer) { writeSoftmax(w, held, op.Log) })
}

func writeSoftmax(w *writer, held int, log bool) {
	w.put("var<workgroup> peaks: array<T, LANES>;\nvar<workgroup> sums: array<T, LANES>;\n")
	for _, tree := range [][2]string{{"peaks", "max"}, {"sums", "T_add"}} {
		w.put(`fn share_$0(own: T, lane: u32, place: u32) -> T {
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
	w.put(`fn run(group: u32, lane: u32) {
  let row = group * (LANES >> p.shift) + (lane >> p.shift);
  let place = lane & ((1u << p.shift) - 1u);
  // Past an edge, a lane reads the last row or column again.
  let i = min(row, p.rows - 1u);`)
	w.repeat(held, "  let j$0 = place + ($0u << p.shift);\n  let x$0 = src_get(0u, i, min(j$0, p.cols - 1u));")
	w.put("  var peak = x0;")
	for n := 1; n < held; n++ {
		w.put("  peak = max(peak, x$0);", n)
	}
	w.put("  peak = share_peaks(peak, lane, place);\n  var sum = T();")
	w.repeat(held, `  let shifted$0 = T_fence(x$0 - peak);
  let e$0 = select(T(), T_exp_of_difference(shifted$0), j$0 < p.cols);
  sum += e$0;`)
	w.put("  sum = share_sums(sum, lane, place);\n  if (row >= p.rows) { return; }")
	factor, result := "T_div(T_one(), sum)", "e$0 * factor"
	if log {
		factor, result = "T_log(sum)", "shifted$0 - factor"
	}
	w.put("  let factor = $0;", factor)
	w.repeat(held, "  if (j$0 < p.cols) { dst_set(0u, i, j$0, "+result+"); }")
	w.put("}")
}

func (p *Planner) softmaxInSteps(op *driver.Softmax) {
	rows, cols, t := op.Src.Rows, op.Src.Cols, op.Src.Type.Compute()
	peak := &driver.Reduce{Dst: p.temp(t, rows, 1), Rows: rows, Cols: cols, Axis: driver.PerRow, Kind: driver.Max}
	peak.Expr.Load(op.Src)
	p.planReduce(peak)
	shifted := func(e *driver.Expr) driver.Value {
		return e.Apply(driver.Sub, e.Load(op.Src), e.Load(peak.Dst.Broadcast(rows, cols)))
	}

	sum := &driver.Reduce{Dst: p.temp(t, rows, 1), Rows: rows, Cols: cols, Axis: driver.PerRow, Kind: driver.Sum}
	sum.Expr.Apply(driver.Exp, shifted(&sum.Expr))
	p.planReduce(sum)

	result := &driver.Map{Dst: op.Dst}
	e := &result.Expr
	if x, total := shifted(e), e.Load(sum.Dst.Broadcast(rows, cols)); op.Log {
		e.Apply(driver.Sub, x, e.Apply(driver.Log, total))
	} else {
		e.Apply(driver.Div, e.Apply(driver.Exp, x), total)
	}
	p.planMap(result)
}
