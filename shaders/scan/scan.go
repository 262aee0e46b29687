// Package scan plans cumulative sums.
package scan

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The cumulative sum. Each invocation walks one short run of a line. A first
// launch sums the runs, a scan of those sums gives where each run starts and ends,
// and a second launch walks the runs again and stores. Rounding errors thus grow
// with the logarithm of the length.
//
// The second launch reaches a run's end by other roundings than the scan of the sums
// did. So that a sum of non-negative terms still never falls, the first launch
// notes the signs of the terms, and the second confines its sums by them.

// Plan plans the launches that carry out op.
func Plan(p *kernel.Planner, op *driver.Scan) {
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
	acrossFirst := lines > 1 && kernel.ColumnMajor(&src)
	if op.Axis == driver.All && kernel.Flat(&src) && kernel.Flat(&dst) {
		dst, src = kernel.Flattened(dst), kernel.Flattened(src)
	}
	if _, tile := scanTile(p, src.Type); length >= tile/4 && !acrossFirst && src.Rows == lines && !p.Emulated(src.Type) {
		scanTiles(p, dst, src)
		return
	}
	run := 16 // The signs of a longer one would not fit a word.
	if !acrossFirst && length > run && lines*length >= 16*kernel.LargeWork {
		// Shorter runs take more launches, but keep a warp's accesses together.
		run = 4
	}
	runs := kernel.CeilDiv(length, run)

	perRun := func(t driver.DType) driver.Operand {
		// With one run to a line it is bound but never used, and could outgrow a half-precision matrix.
		if runs == 1 {
			return p.Temp(t, 1, 1)
		}
		o := p.Temp(t, lines, runs)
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
		k := p.NamedKernel("scan", src.Type)
		k.In("src", &src)
		k.Out("dst", &dst)
		k.Out("totals", &totals)
		k.In("ends", &ends)
		if confined {
			k.Out("signs", &signs)
		}
		k.Param("prefixes", kernel.Bit(prefixes))
		k.Param("run", run)
		k.Param("lines", lines)
		k.Param("length", length)
		k.Param("runs", runs)
		k.Param("cols", src.Cols)
		k.Param("across_first", kernel.Bit(acrossFirst))
		k.LaunchText(kernel.CeilDiv(lines*runs, p.Lanes()), p.Lanes(), float64(lines*length)*kernel.ElementWork, func(w *kernel.Writer) { writeScan(w, confined) })
	}

	if runs > 1 {
		walk(false)
		Plan(p, &driver.Scan{Dst: ends, Src: totals, Axis: driver.PerRow})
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

func writeScan(w *kernel.Writer, confined bool) {
	putIfConfined := func(text string) {
		if confined {
			w.Put(text)
		}
	}
	putIfConfined(confineText)
	w.Put(`fn run(group: u32, lane: u32) {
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
	w.Put(`  for (var left = min(p.run, p.length - nth * p.run); left > 0u; left--) {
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
	w.Put(`    if (p.prefixes != 0u) { dst_set(0u, i, j, result); }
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
	w.Put("}")
}
