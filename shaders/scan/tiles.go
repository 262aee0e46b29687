package scan

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The cumulative sum along long rows. A workgroup takes a tile of one row through
// its memory, so that its lanes load and store neighbours and yet each adds up a
// run. As in scan.go, a first launch sums the tiles.
//
// A sum within a tile is formed as rows + (runs + terms), and each run and row starts
// from the very sum with which the one before ended. So a sum of non-negative terms
// never falls within a tile; between tiles, it is confined as in scan.go.

// scanTile returns the lanes of a workgroup and the elements of its tile, which
// with its sums takes under 16 KB.
func scanTile(p *kernel.Planner, t driver.DType) (lanes, tile int) {
	size := t.Compute().Size()
	lanes = min(p.Lanes(), 2048/size)
	return lanes, lanes * 32 / size
}

func scanTiles(p *kernel.Planner, dst, src driver.Operand) {
	lanes, tile := scanTile(p, src.Type)
	tiles := kernel.CeilDiv(src.Cols, tile)
	totals, ends := p.Temp(src.Type.Compute(), src.Rows, tiles), p.Temp(src.Type.Compute(), src.Rows, tiles)
	walk := func(prefixes bool) {
		k := p.NamedKernel("scan_tiles", src.Type)
		k.In("src", &src)
		k.Out("dst", &dst)
		k.Out("totals", &totals)
		k.In("ends", &ends)
		k.Param("prefixes", kernel.Bit(prefixes))
		k.Param("length", src.Cols)
		k.Param("tiles", tiles)
		k.Constant("RUN", tile/lanes)
		k.LaunchText(src.Rows*tiles, lanes, float64(src.Rows*src.Cols)*kernel.ElementWork, func(w *kernel.Writer) {
			writeScanTiles(w, tile/lanes, scanConfines(src.Type))
		})
	}
	if tiles > 1 {
		walk(false)
		Plan(p, &driver.Scan{Dst: ends, Src: totals, Axis: driver.PerRow})
	}
	walk(true)
}

func writeScanTiles(w *kernel.Writer, run int, confined bool) {
	result := "sum"
	if confined {
		w.Put(confineText)
		result = "confine(sum, tile_sums.end, T_lt_numbers(tile_sums.total, part), T_lt_numbers(part, tile_sums.total))"
	}
	w.Put(`// The sum of a tile's own terms, and those of its line before it and after.
struct TileSums { total: T, start: T, end: T }

// The cumulative sum at a place where the tile's own terms have come to part.
fn prefix(tile_sums: TileSums, part: T) -> T {
  let sum = T_fence(T_add(tile_sums.start, part));
  return $0;
}
`, result)
	w.Put(`// A gap after each run spreads the runs over the banks.
var<workgroup> tile: array<T, LANES * (RUN + 1u)>;
// Each holds the sums so far, within a row of 16 runs and over those rows.
var<workgroup> runs: array<T, LANES + LANES / 16u>;
var<workgroup> rows: array<T, LANES / 16u>;

fn run(group: u32, lane: u32) {
  let line = group / p.tiles;
  let nth = group - line * p.tiles;
  let first = nth * LANES * RUN;
  // Zeros leave every sum as it is, which is right for a line's first tile.
  var tile_sums = TileSums();
  if (p.prefixes != 0u && nth > 0u) {
    tile_sums = TileSums(totals_get(0u, line, nth), ends_get(0u, line, nth - 1u), ends_get(0u, line, nth));
  }`)
	w.Repeat(run, "  let e$0 = lane + $0u * LANES;\n  let v$0 = src_get(0u, line, min(first + e$0, p.length - 1u));")
	w.Repeat(run, "  tile[e$0 + e$0 / RUN] = select(T(), v$0, first + e$0 < p.length);")
	w.Put("  workgroupBarrier();\n  let own = lane * (RUN + 1u);\n  let s0 = tile[own];")
	for n := 1; n < run; n++ {
		w.Put("  let s$0 = T_fence(T_add(s$1, tile[own + $0u]));", n, n-1)
	}
	w.Put(`  runs[lane + lane / 16u] = s$0;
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
	w.Repeat(run, "    tile[own + $0u] = prefix(tile_sums, "+sumInTile+");")
	w.Put("  } else if (lane == LANES - 1u) {\n    totals_set(0u, line, nth, "+sumInTile+");\n  }", run-1)
	w.Put("  workgroupBarrier();\n  if (p.prefixes == 0u) { return; }")
	w.Repeat(run, "  if (first + e$0 < p.length) { dst_set(0u, line, first + e$0, tile[e$0 + e$0 / RUN]); }")
	w.Put("}")
}
