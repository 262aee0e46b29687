package shaders

import "github.com/tilemat/tilemat/internal/driver"

// The cumulative sum. Each invocation walks one short run of a line. A first
// launch sums the runs, a scan of those sums gives where each run starts and ends,
// and a second launch walks the runs again and stores. Rounding errors thus grow
// with the logarithm of the length.
//
// The second launch reaches a run's end by other roundings than the scan of the sums
// did. So that a sum of non-negative terms still never falls, the first launch
// notes the signs of the terms, and the second confines its sums by them.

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
	run := 16 // The signs of a longer one would not fit a word.
	if !acrossFirst && length > run && lines*length >= 16*largeWork {
		// Shorter runs take more launches, but keep a warp's accesses together.
		run = 4
	}
	runs := ceilDiv(length, run)

	perRun := func(t driver.DType) driver.Operand {
		// With one run to a line it is bound but never used, and could outgrow a half-precision matrix.
		if runs == 1 {
			return p.temp(t, 1, 1)
		}
		o := p.temp(t, lines, runs)
		if acrossFirst {
			o.RowStride, o.ColStride = 1, lines
		}
		return o
	}
	totals, ends := perRun(src.Type.Compute()), perRun(src.Type.Compute())
	confined := scanConfines(src.Type)
	var signs driver.Operand
	if confined {
		signs = perRun(driver.Int32)
	}
	// walk stores every prefix in dst, or else the total and the signs of each run.
	walk := func(prefixes bool) {
		k := p.kernel("scan", src.Type)
		k.in("src", &src)
		k.out("dst", &dst)
		k.out("totals", &totals)
		k.in("ends", &ends)
		if confined {
			k.out("signs", &signs)
		}
		k.param("prefixes", flag(prefixes))
		k.param("run", run)
		k.param("lines", lines)
		k.param("length", length)
		k.param("runs", runs)
		k.param("cols", src.Cols)
		k.param("across_first", flag(acrossFirst))
		k.launch(ceilDiv(lines*runs, p.lanes()), p.lanes(), float64(lines*length)*elementWork, func(w *writer) { writeScan(w, confined) })
	}

	if runs > 1 {
		walk(false)
		p.planScan(&driver.Scan{Dst: ends, Src: totals, Axis: driver.PerRow})
	}
	walk(true)
}

// scanConfines reports whether sums of type t need confineText: they round, and have an order.
func scanConfines(t driver.DType) bool { return t != driver.Int32 && !t.IsComplex() }

const confineText = `// The next run or tile starts from end. A sum may lie above that only if it is still to
// fall, and below only if it is still to rise; else it is there by rounding, and becomes end.
fn confine(sum: T, end: T, falls: bool, rises: bool) -> T {
  let strays = (!falls && T_lt_numbers(end, sum)) || (!rises && T_lt_numbers(sum, end));
  return select(sum, end, strays && T_is_finite(end));
}
`

func writeScan(w *writer, confined bool) {
	putIfConfined := func(text string) {
		if confined {
			w.put(text)
		}
	}
	putIfConfined(confineText)
	w.put(`fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.lines * p.runs) { return; }
  let line = select(id / p.runs, id % p.lines, p.across_first != 0u);
  let nth = select(id % p.runs, id / p.lines, p.across_first != 0u);
  var i = line + nth * p.run / p.cols;
  var j = nth * p.run % p.cols;
  let continues = p.prefixes != 0u && nth > 0u;
  var sum = T();
  if (continues) { sum = ends_get(0u, line, nth - 1u); }`)
	putIfConfined(`  // Two bits for each term, the last term's lowest: 1 if it is positive, and 2 if negative.
  var signs = 0u;
  var end = T();
  if (continues) {
    signs = u32(signs_get(0u, line, nth));
    end = ends_get(0u, line, nth);
  }`)
	w.put(`  for (var left = min(p.run, p.length - nth * p.run); left > 0u; left--) {
    let term = src_get(0u, i, j);
    sum = T_fence(T_add(sum, term));
    var result = sum;`)
	putIfConfined(`    let place = 2u * (left - 1u);
    if (continues) {
      let later = signs & ((1u << place) - 1u);
      result = confine(sum, end, (later & 0xaaaaaaaau) != 0u, (later & 0x55555555u) != 0u);
    } else if (!T_is_zero(term)) {
      signs |= select(1u, 2u, T_is_negative(term)) << place;
    }`)
	w.put(`    if (p.prefixes != 0u) { dst_set(0u, i, j, result); }
    // A line that covers the whole matrix wraps from each row to the next.
    j++;
    if (j == p.cols) {
      i++;
      j = 0u;
    }
  }
  if (p.prefixes != 0u) { return; }
  totals_set(0u, line, nth, sum);`)
	putIfConfined("  signs_set(0u, line, nth, i32(signs));")
	w.put("}")
}
