package shaders

import "github.com/tilemat/tilemat/internal/driver"

// The cumulative sum. Each invocation walks one short run of a line. A first
// launch sums the runs, a scan of those sums gives what precedes each run, and a
// second launch walks the runs again and stores. Rounding errors thus grow with
// the logarithm of the length.

func (p *Planner) planScan(op *driver.Scan) {
	dst, src := op.Dst, op.Src
	if src.Rows*src.Cols == 0 {
		return
	}
	if op.Axis == driver.PerColumn {
		dst, src = dst.T(), src.T()
	}
	lines, length := src.Rows, src.Cols
	if op.Axis == driver.All {
		lines, length = 1, lines*length
	}
	acrossFirst := lines > 1 && columnMajor(&src)
	if op.Axis == driver.All && flat(&src) && flat(&dst) {
		dst, src = flattened(dst), flattened(src)
	}
	if _, tile := p.scanTile(src.Type); length >= tile/4 && !acrossFirst && src.Rows == lines && !p.emulated(src.Type) {
		p.scanTiles(dst, src)
		return
	}
	run := 16
	if !acrossFirst && length > run && lines*length >= 16*largeWork {
		// Shorter runs take more launches, but keep a warp's accesses together.
		run = 4
	}
	runs := ceilDiv(length, run)

	// With one run to a line it is bound but never read, and could outgrow a half-precision matrix.
	before := p.temp(src.Type.Compute(), max(lines*flag(runs > 1), 1), runs)
	// walk stores every prefix in out, or else only the sum of each run.
	walk := func(out *driver.Operand, prefixes bool) {
		k := p.kernel("scan", src.Type)
		k.in("src", &src)
		k.out("dst", out)
		k.in("before", &before)
		k.param("prefixes", flag(prefixes))
		k.param("run", run)
		k.param("lines", lines)
		k.param("length", length)
		k.param("runs", runs)
		k.param("cols", src.Cols)
		k.param("across_first", flag(acrossFirst))
		k.launch(ceilDiv(lines*runs, p.lanes()), p.lanes(), float64(lines*length)*elementWork, func(w *writer) { w.put(scanText) })
	}

	if runs > 1 {
		sums := p.temp(before.Type, lines, runs)
		if acrossFirst {
			sums.RowStride, sums.ColStride = 1, lines
			before.RowStride, before.ColStride = 1, lines
		}
		walk(&sums, false)
		p.planScan(&driver.Scan{Dst: before, Src: sums, Axis: driver.PerRow})
	}
	walk(&dst, true)
}

// A line that covers the whole matrix wraps from each row to the next.
const scanText = `fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.lines * p.runs) { return; }
  let line = select(id / p.runs, id % p.lines, p.across_first != 0u);
  let nth = select(id % p.runs, id / p.lines, p.across_first != 0u);
  var i = line + nth * p.run / p.cols;
  var j = nth * p.run % p.cols;
  var sum = T();
  if (p.prefixes != 0u && nth > 0u) { sum = before_get(0u, line, nth - 1u); }
  for (var left = min(p.run, p.length - nth * p.run); left > 0u; left--) {
    sum = T_add(sum, src_get(0u, i, j));
    if (p.prefixes != 0u) { dst_set(0u, i, j, sum); }
    j++;
    if (j == p.cols) {
      i++;
      j = 0u;
    }
  }
  if (p.prefixes == 0u) { dst_set(0u, line, nth, sum); }
}`
