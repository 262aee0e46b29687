// Prepares a merge pass. For each tile of its result, an invocation finds how many of the
// items before that tile come from the first range of the pair. Left to the pass itself,
// these long chains of loads would hold up every workgroup.

$include "item.inc.wgsl"
$expand read_stored()
$expand merge_path("stored_item")
$expand pair_bounds()

fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  let line = id / p.tiles;
  if (line >= p.lines) { return; }
  let nth = id - line * p.tiles;
  let pair = pair_bounds(nth);
  splits_set(0u, line, nth, i32(merge_path(line, pair.x, pair.y, pair.z, nth * p.tile - pair.x)));
}
