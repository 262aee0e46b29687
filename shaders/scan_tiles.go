package shaders

import "github.com/tilemat/tilemat/internal/driver"

// The cumulative sum along long rows. A workgroup takes a tile of one row through
// its memory, so that its lanes load and store neighbours and yet each adds up a
// run. As in scan.go, a first launch sums the tiles.
//
// A sum within a tile is formed as rows + (runs + terms), and each run and row starts
// from the very sum with which the one before ended. So no step goes against its term.

// scanTile returns the lanes of a workgroup and the elements of its tile, which
// with its sums takes under 16 KB.
func (p *Planner) scanTile(t driver.DType) (lanes, tile int) {
	size := t.Compute().Size()
	lanes = min(p.lanes(), 2048/size)
	return lanes, lanes * 32 / size
}

func (p *Planner) scanTiles(dst, src driver.Operand) {
	lanes, tile := p.scanTile(src.Type)
	tiles := ceilDiv(src.Cols, tile)
	totals, ends := p.blockSums(src.Type, src.Rows, tiles)
	walk := func(prefixes bool) {
		k := p.kernel("scan_tiles", src.Type)
		k.in("src", &src)
		k.out("dst", &dst)
		k.out("totals", &totals)
		k.in("ends", &ends)
		k.param("prefixes", flag(prefixes))
		k.param("length", src.Cols)
		k.param("tiles", tiles)
		k.constant("RUN", tile/lanes)
		k.launch(src.Rows*tiles, lanes, float64(src.Rows*src.Cols)*elementWork, func(w *writer) { writeScanTiles(w, tile/lanes) })
	}
	if tiles > 1 {
		walk(false)
		p.planScan(&driver.Scan{Dst: ends, Src: totals, Axis: driver.PerRow})
	}
	walk(true)
}

func writeScanTiles(w *writer, run int) {
	w.put(blockText + `// A gap after each run spreads the runs over the banks.
var<workgroup> tile: array<T, LANES * (RUN + 1u)>;
// Each holds the sums so far, within a row of 16 runs and over those rows.
var<workgroup> runs: array<T, LANES + LANES / 16u>;
var<workgroup> rows: array<T, LANES / 16u>;

fn run(group: u32, lane: u32) {
  let line = group / p.tiles;
  let nth = group - line * p.tiles;
  let first = nth * LANES * RUN;
  let block = block_at(line, nth);`)
	w.repeat(run, "  let e$0 = lane + $0u * LANES;\n  let v$0 = src_get(0u, line, min(first + e$0, p.length - 1u));")
	w.repeat(run, "  tile[e$0 + e$0 / RUN] = select(T(), v$0, first + e$0 < p.length);")
	w.put("  workgroupBarrier();\n  let own = lane * (RUN + 1u);\n  let s0 = tile[own];")
	for n := 1; n < run; n++ {
		w.put("  let s$0 = T_fence(T_add(s$1, tile[own + $0u]));", n, n-1)
	}
	w.put(`  runs[lane + lane / 16u] = s$0;
  workgroupBarrier();
  if (lane < LANES / 16u) {
    var sum = T();
    for (var at = lane * 17u; at < lane * 17u + 16u; at++) {
      let next = runs[at];
      runs[at] = sum;
      sum = T_fence(T_add(sum, next));
    }
    rows[lane] = sum;
  }
  workgroupBarrier();
  let run_start = runs[lane + lane / 16u];
  var row_start = T();
  for (var r = 0u; r < lane / 16u; r++) { row_start = T_fence(T_add(row_start, rows[r])); }
  if (p.prefixes != 0u) {`, run-1)
	const sumInTile = "T_fence(T_add(row_start, T_fence(T_add(run_start, s$0))))"
	w.repeat(run, "    tile[own + $0u] = prefix(block, "+sumInTile+");")
	w.put("  } else if (lane == LANES - 1u) {\n    totals_set(0u, line, nth, "+sumInTile+");\n  }", run-1)
	w.put("  workgroupBarrier();\n  if (p.prefixes == 0u) { return; }")
	w.repeat(run, "  if (first + e$0 < p.length) { dst_set(0u, line, first + e$0, tile[e$0 + e$0 / RUN]); }")
	w.put("}")
}
