// Copies row i of src to row places[i] of dst. Each invocation takes one element,
// and neighbours take neighbouring columns, so that both sides are accessed in order.

fn run(member: u32, group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.count) { return; }
  // As a u32, a negative index is past the end too.
  let row = u32(places_get(member, id / p.cols, 0u));
  if (row < p.rows) { dst_set(member, row, id % p.cols, src_get(member, id / p.cols, id % p.cols)); }
}
