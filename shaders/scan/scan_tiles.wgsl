// The cumulative sum along long rows. A workgroup takes one tile of a row through its
// memory, so that its lanes load and store neighbouring elements, and yet each adds up
// a run of RUN consecutive ones. The runs are added in rows of 16, and then the rows.
//
// As with scan.wgsl, a first launch with p.prefixes at 0 stores the total of each tile,
// a scan of those gives ends, and a second launch stores every sum.
//
// A sum within a tile is formed as rows + (runs + terms), and each run and row starts
// from the very sum with which the one before ended. So a sum of non-negative terms
// never falls within a tile. Between tiles, confine sees to that.

$if confined
$include "confine.inc.wgsl"
$end

// The sum of a tile's own terms, and the cumulative sums of its line before and after it.
struct TileSums { total: T, start: T, end: T }

// The cumulative sum at a place where the tile's own terms have come to part.
fn prefix(tile_sums: TileSums, part: T) -> T {
  let sum = T_fence(T_add(tile_sums.start, part));
  $if confined
  return confine(sum, tile_sums.end, T_lt_numbers(tile_sums.total, part), T_lt_numbers(part, tile_sums.total));
  $else
  return sum;
  $end
}

// A gap after each run, and after each row of runs, spreads them over the banks.
var<workgroup> tile: array<T, LANES * (RUN + 1u)>;
var<workgroup> runs: array<T, LANES + LANES / 16u>;
var<workgroup> rows: array<T, LANES / 16u>;

fn run(member: u32, group: u32, lane: u32) {
  let line = group / p.tiles;
  let nth = group - line * p.tiles;
  let first = nth * LANES * RUN;
  // Zeros leave every sum as it is, which is right for a line's first tile.
  var tile_sums = TileSums();
  if (p.prefixes != 0u && nth > 0u) {
    tile_sums = TileSums(totals_get(member, line, nth), ends_get(member, line, nth - 1u), ends_get(member, line, nth));
  }

  // All loads come before the first use, so that they overlap. Past the line's end the tile holds zeros.
  $for n in 0..RUN
  let e${n} = lane + ${n}u * LANES;
  let v${n} = src_get(member, line, min(first + e${n}, p.length - 1u));
  $end
  $for n in 0..RUN
  tile[e${n} + e${n} / RUN] = select(T(), v${n}, first + e${n} < p.length);
  $end
  workgroupBarrier();

  // Each lane sums its own run.
  let own = lane * (RUN + 1u);
  let s0 = tile[own];
  $for n in 1..RUN
  let s${n} = T_fence(T_add(s${n - 1}, tile[own + ${n}u]));
  $end
  runs[lane + lane / 16u] = s${RUN - 1};
  workgroupBarrier();

  // One lane for each row replaces the total of each run by the sum of those before it.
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
  if (p.prefixes != 0u) {
    $for n in 0..RUN
    tile[own + ${n}u] = prefix(tile_sums, T_fence(T_add(row_start, T_fence(T_add(run_start, s${n})))));
    $end
  } else if (lane == LANES - 1u) {
    totals_set(member, line, nth, T_fence(T_add(row_start, T_fence(T_add(run_start, s${RUN - 1})))));
  }
  workgroupBarrier();

  if (p.prefixes == 0u) { return; }
  $for n in 0..RUN
  if (first + e${n} < p.length) { dst_set(member, line, first + e${n}, tile[e${n} + e${n} / RUN]); }
  $end
}
