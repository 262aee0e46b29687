// total returns, to every lane, the sum of all the lanes' values. All must call it together.

var<workgroup> tree: array<T, LANES>;

fn total(lane: u32, value: T) -> T {
  tree[lane] = value;
  workgroupBarrier();
  for (var gap = LANES / 2u; gap > 0u; gap /= 2u) {
    if (lane < gap) { tree[lane] = T_add(tree[lane], tree[lane + gap]); }
    workgroupBarrier();
  }
  let sum = tree[0];
  workgroupBarrier(); // before another call writes there
  return sum;
}
