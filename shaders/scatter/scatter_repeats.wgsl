// Scatters rows whose indices may repeat. The rows have been sorted by index, so those of
// one index form a segment. An invocation takes one column of one sorted row, and acts only
// if that row ends its segment. So each element of dst has one writer.
//
// A segment may hold all the rows. To add it up in few steps and in a fixed order, earlier
// launches, with p.building set, make a tree in sums. Level 0 is the sorted rows themselves, and
// row i of each higher level is the sum of FAN rows of the one below, from FAN·i on. A segment
// uses only the rows of the tree that lie wholly inside it.

// The row of src at a place in the sorted order, and its index.
fn row_at(member: u32, at: u32) -> u32 { return min(u32(order_get(member, 0u, at)), p.count - 1u); }
fn index_at(member: u32, at: u32) -> i32 { return places_get(member, row_at(member, at), 0u); }

// The levels lie one after another, as if sums began with level 0, which it leaves out. This
// adds up the rows from first to end of the level that starts at base.
fn add_rows(member: u32, base: u32, first: u32, end: u32, col: u32) -> T {
  var sum = T();
  for (var at = first; at < end; at++) {
    var term = T();
    if (base == 0u) { term = src_get(member, row_at(member, at), col); } else { term = sums_get(member, base - p.count + at, col); }
    sum = T_add(sum, term);
  }
  return sum;
}

// Returns where the segment starts that ends with last.
fn segment_start(member: u32, last: u32, index: i32) -> u32 {
  // Most segments are short, so the search first goes back in steps that double.
  var low = last;
  var high = last;
  for (var step = 1u; low > 0u; step *= 2u) {
    if (index_at(member, low - 1u) != index) { break; }
    high = low - 1u;
    low -= min(step, low);
  }
  while (low < high) {
    let middle = (low + high) / 2u;
    if (index_at(member, middle) == index) { high = middle; } else { low = middle + 1u; }
  }
  return low;
}

fn add_segment(member: u32, start: u32, stop: u32, col: u32) -> T {
  var sum = T();
  var first = start;
  var end = stop;
  var base = 0u;
  for (var length = p.count; first < end; length /= FAN) {
    // The ends are added at this level, and the whole blocks between them at the next.
    let inner_first = min((first + FAN - 1u) / FAN * FAN, end);
    let inner_end = max(end / FAN * FAN, inner_first);
    for (var side = 0u; side < 2u; side++) {
      sum = T_add(sum, add_rows(member, base, select(inner_end, first, side == 0u), select(end, inner_first, side == 0u), col));
    }
    first = inner_first / FAN;
    end = inner_end / FAN;
    base += length;
  }
  return sum;
}

fn run(member: u32, group: u32, lane: u32) {
  let id = group * LANES + lane;
  let at = id / p.cols;
  let col = id - at * p.cols;
  if (at >= p.length) { return; }
  if (p.building != 0u) {
    sums_set(member, p.base - p.count + at, col, add_rows(member, p.base_below, at * FAN, (at + 1u) * FAN, col));
    return;
  }
  let index = index_at(member, at);
  if ((u32(index) >= p.rows) | ((at + 1u < p.count) & (index_at(member, min(at + 1u, p.count - 1u)) == index))) { return; }
  var result = src_get(member, row_at(member, at), col);
  if (p.adds != 0u) {
    result = T_add(dst_get(member, u32(index), col), add_segment(member, segment_start(member, at, index), at + 1u, col));
  }
  dst_set(member, u32(index), col, result);
}
