// Each invocation finishes one distance, from aa = |a|², bb = |b|² and a·b in dst. Few have to
// read their two rows. Long rows take several launches, which pass their sums on in partial.

fn run(member: u32, group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.count) { return; }
  let i = id / p.cols;
  let j = id % p.cols;
  let squares = T_add(aa_get(member, i, 0u), bb_get(member, j, 0u));
  var sum = T_fma(T_from(-2.0), dst_get(member, i, j), squares);
  if (!(T_is_finite(sum) & T_lt(T_mul(squares, cancellation_value()), sum))) {
    sum = T();
    for (var k = p.start; k < p.end; k++) {
      let difference = T_fence(T_sub(a_get(member, i, k), b_get(member, j, k)));
      sum = T_fma(difference, difference, sum);
    }
    if (p.start > 0u) { sum = T_add(partial_get(member, i, j), sum); }
    if (p.end < p.depth) { partial_set(member, i, j, sum); }
  }
  if (p.end < p.depth) { return; }
  if (p.root != 0u) { sum = T_sqrt(sum); }
  dst_set(member, i, j, sum);
}
