package shaders

import "github.com/tilemat/tilemat/internal/driver"

// The cumulative sum. Each invocation walks one short run of a line. A first
// launch sums the runs, a scan of those sums gives what precedes each run, and a
// second launch walks the runs again and stores. Rounding errors thus grow with
// the logarithm of the length. T_prefix joins the runs, so that a sum of terms that
// are not negative never falls.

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

	totals, ends := p.blockSums(src.Type, lines, runs)
	if acrossFirst {
		totals.RowStride, totals.ColStride = 1, lines
		ends.RowStride, ends.ColStride = 1, lines
	}
	// walk stores every prefix in dst, or else the sum of each run in totals.
	walk := func(prefixes bool) {
		k := p.kernel("scan", src.Type)
		k.in("src", &src)
		k.out("dst", &dst)
		k.out("totals", &totals)
		k.in("ends", &ends)
		k.param("prefixes", flag(prefixes))
		k.param("run", run)
		k.param("lines", lines)
		k.param("length", length)
		k.param("runs", runs)
		k.param("cols", src.Cols)
		k.param("across_first", flag(acrossFirst))
		k.launch(ceilDiv(lines*runs, p.lanes()), p.lanes(), float64(lines*length)*elementWork, func(w *writer) { w.put(blockText + scanText) })
	}

	if runs > 1 {
		walk(false)
		p.planScan(&driver.Scan{Dst: ends, Src: totals, Axis: driver.PerRow})
	}
	walk(true)
}

// blockSums returns scratch for the sum of each block of each line, and for the
// cumulative sums of those.
func (p *Planner) blockSums(t driver.DType, lines, blocks int) (totals, ends driver.Operand) {
	if blocks == 1 {
		lines = 1 // They are bound but never used, and could outgrow a half-precision matrix.
	}
	return p.temp(t.Compute(), lines, blocks), p.temp(t.Compute(), lines, blocks)
}

// blockText serves both kernels. A block is a run here, and a tile in scan_tiles.go.
const blockText = `struct Block { start: T, total: T, end: T }

// Zeros leave every sum as it is, which is right for the first block of a line.
fn block_at(line: u32, nth: u32) -> Block {
  if (p.prefixes == 0u || nth == 0u) { return Block(); }
  return Block(ends_get(0u, line, nth - 1u), totals_get(0u, line, nth), ends_get(0u, line, nth));
}

fn prefix(block: Block, part: T) -> T { return T_prefix(block.start, part, block.total, block.end); }

`

// A line that covers the whole matrix wraps from each row to the next.
const scanText = `fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.lines * p.runs) { return; }
  let line = select(id / p.runs, id % p.lines, p.across_first != 0u);
  let nth = select(id % p.runs, id / p.lines, p.across_first != 0u);
  var i = line + nth * p.run / p.cols;
  var j = nth * p.run % p.cols;
  let block = block_at(line, nth);
  var sum = T();
  for (var left = min(p.run, p.length - nth * p.run); left > 0u; left--) {
    sum = T_fence(T_add(sum, src_get(0u, i, j)));
    if (p.prefixes != 0u) { dst_set(0u, i, j, prefix(block, sum)); }
    j++;
    if (j == p.cols) {
      i++;
      j = 0u;
    }
  }
  if (p.prefixes == 0u) { totals_set(0u, line, nth, sum); }
}`
