// Finds the column of the item that sorts first in each group of a line. A group consists
// of every p.groups-th column, so that neighbouring invocations read neighbouring elements.

$include "item.inc.wgsl"
$expand read_source()

fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.lines * p.groups) { return; }
  // Where the lines run down columns, neighbours take neighbouring lines instead.
  let line = select(id / p.groups, id % p.lines, p.across_first != 0u);
  let first = select(id % p.groups, id / p.lines, p.across_first != 0u);
  var best = padding();
  for (var column = first; column < p.cols; column += 4u * p.groups) {
    // Four loads overlap. Past the line's end, they repeat the first.
    $for n in 0..4
    let column${n} = column + ${n}u * p.groups;
    let item${n} = source_item(line, select(column, column${n}, column${n} < p.cols));
    $end
    $for n in 0..4
    best = select(item${n}, best, in_order(best, item${n}));
    $end
  }
  dst_set(0u, line, first, i32(best.z));
}
