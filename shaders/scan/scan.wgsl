// The cumulative sum along lines of any layout. Each invocation walks one short run of
// a line, and needs no barrier.
//
// The kernel is launched twice. With p.prefixes at 0 it stores the total of each run.
// A scan of those totals then gives ends, the cumulative sum at the end of each run.
// With p.prefixes at 1 it walks each run again from the end of the one before, and
// stores every sum. Rounding errors thus grow with the logarithm of the length.
//
// The second walk reaches a run's end by other roundings than the scan of the totals
// did. So that a sum of non-negative terms still never falls, the first walk notes the
// signs of the terms, and the second confines its sums by them.

$if confined
$include "confine.inc.wgsl"
$end

fn run(member: u32, group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.lines * p.runs) { return; }
  // This invocation takes the nth run of a line. Neighbours take runs that are near in memory.
  let line = select(id / p.runs, id % p.lines, p.across_first != 0u);
  let nth = select(id % p.runs, id / p.lines, p.across_first != 0u);
  var i = line + nth * p.run / p.cols;
  var j = nth * p.run % p.cols;

  let continues = p.prefixes != 0u && nth > 0u;
  var sum = T();
  if (continues) { sum = ends_get(member, line, nth - 1u); }
  $if confined
  // Two bits for each term, the last term's lowest: 1 if it is positive, and 2 if negative.
  var signs = 0u;
  var end = T();
  if (continues) {
    signs = u32(signs_get(member, line, nth));
    end = ends_get(member, line, nth);
  }
  $end

  for (var left = min(p.run, p.length - nth * p.run); left > 0u; left--) {
    let term = src_get(member, i, j);
    sum = T_fence(T_add(sum, term));
    var result = sum;
    $if confined
    let place = 2u * (left - 1u);
    if (continues) {
      // The masks pick the bits of the negative terms that are to come, and of the positive.
      let later = signs & ((1u << place) - 1u);
      result = confine(sum, end, (later & 0xaaaaaaaau) != 0u, (later & 0x55555555u) != 0u);
    } else if (!T_is_zero(term)) {
      signs |= select(1u, 2u, T_is_negative(term)) << place;
    }
    $end
    if (p.prefixes != 0u) { dst_set(member, i, j, result); }
    // A line that covers the whole matrix wraps from each row to the next.
    j++;
    if (j == p.cols) {
      i++;
      j = 0u;
    }
  }

  if (p.prefixes != 0u) { return; }
  totals_set(member, line, nth, sum);
  $if confined
  signs_set(member, line, nth, i32(signs));
  $end
}
