// A pass of short transforms by their definition, for a radix that has no butterfly and for
// emulated float64. Each invocation sums one output. A workgroup takes the same output of
// neighbouring transforms, and the next workgroups find those points in the cache.

$include "points.inc.wgsl"

fn run(group: u32, lane: u32) {
  let id = group / p.radix * LANES + lane;
  let k = group % p.radix;
  if (id >= p.transforms) { return; }
  let t = locate(id);
  var sum = T();
  for (var r = 0u; r < p.radix; r++) {
    var term = conjugate_point(load_point(t, r));
    if (p.half_spectrum != 0u) { term = halve_end(t, r, term); }
    if (r * k != 0u) { term = T_mul(term, roots_raw_load(k * p.radix + r)); }
    sum = T_add(sum, term);
  }
  if (p.factor_run != 0u) { sum = T_mul(sum, factor_of(t, k)); }
  store_point(t, k, sum);
}
