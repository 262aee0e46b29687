// A merge pass, which joins sorted ranges of a line in pairs. Each workgroup makes one
// tile of the result, from the parts of the two ranges that sort_split.wgsl has found.

$include "tile.inc.wgsl"
$expand read_stored()
$expand pair_bounds()

fn run(group: u32, lane: u32) {
  let line = group / p.tiles;
  let nth = group - line * p.tiles;
  let pair = pair_bounds(nth);
  let start = nth * TILE;
  let count = min(TILE, pair.z - start);

  // The tile takes count_a items of the first range, after taken, and the rest from the second.
  let taken = u32(splits_get(0u, line, nth));
  var count_a = pair.y - pair.x - taken;
  if (start + count < pair.z) { count_a = u32(splits_get(0u, line, nth + 1u)) - taken; }
  // This bound and that on the loads change nothing, but keep the accesses in range whatever splits holds.
  count_a = min(count_a, count);
  let shift_a = pair.x + taken;
  let shift_b = pair.y + (start - pair.x - taken) - count_a;

  // All loads come before the first use, so that they overlap.
  $for n in 0..RUN
  let at${n} = min(lane + ${n}u * LANES, count - 1u);
  let item${n} = stored_item(line, min(at${n} + select(shift_b, shift_a, at${n} < count_a), p.length - 1u));
  $end
  $for n in 0..RUN
  put(lane + ${n}u * LANES, select(padding(), item${n}, lane + ${n}u * LANES < count));
  $end
  workgroupBarrier();

  merge(lane, 0u, count_a, TILE);
  for (var at = lane; at < count; at += LANES) { store_item(line, start + at, tile_item(at)); }
}
