// Each invocation does one binary search.

$include "key.inc.wgsl"

fn run(member: u32, group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.count) { return; }
  let key = class_key(values_get(member, id / p.cols, id % p.cols), 0u);
  var low = 0u;
  var high = p.length;
  while (low < high) {
    let middle = (low + high) / 2u;
    let other = class_key(sorted_get(member, 0u, middle), 0u);
    let counts = u64_lt(other, key) | ((p.right != 0u) & all(other == key));
    low = select(low, middle + 1u, counts);
    high = select(middle, high, counts);
  }
  dst_set(member, id / p.cols, id % p.cols, i32(low));
}
