// Adds up the pieces of the long rows of a sparse product. A workgroup takes one column of one row.

$include "total.inc.wgsl"

fn run(member: u32, group: u32, lane: u32) {
  let at = p.long_rows + 2u * (group / p.cols);
  let col = group % p.cols;
  let end = u32(tables_load(at + 3u));
  var sum = T();
  for (var piece = u32(tables_load(at + 1u)) + lane; piece < end; piece += LANES) {
    sum = T_add(sum, pieces_get(member, piece, col));
  }
  sum = total(lane, sum);
  if (lane == 0u) { dst_set(member, u32(tables_load(at)), col, sum); }
}
