// Prepares a merge pass. For each tile of its result, an invocation finds how many of the
// items before that tile come from the first range of the pair. Left to the pass itself,
// these long chains of loads would hold up every workgroup.

$include "item.inc.wgsl"
$expand read_stored()
$expand pair_bounds()

fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  let line = id / p.tiles;
  if (line >= p.lines) { return; }
  let nth = id - line * p.tiles;
  let pair = pair_bounds(nth);
  let count = nth * p.tile - pair.x;
  var low = count - min(count, pair.z - pair.y);
  var high = min(count, pair.y - pair.x);
  // This is merge_path's search, but in eight parts at a time, so that the loads overlap.
  while (low < high) {
    let part = (high - low + 7u) / 8u;
    var passed = 0u;
    $for n in 1..8
    let taken${n} = min(low + ${n}u * part, high) - 1u;
    let a${n} = stored_item(line, pair.x + taken${n});
    let b${n} = stored_item(line, pair.y + count - 1u - taken${n});
    $end
    $for n in 1..8
    passed += u32(in_order(a${n}, b${n}));
    $end
    low = min(low + passed * part, high);
    high = min(low + part - u32(passed < 7u), high);
  }
  splits_set(0u, line, nth, i32(low));
}
