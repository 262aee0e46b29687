// Adds up to SUMS values over all the lanes at once. Each lane puts its part of sum s
// in parts[s][lane], and after add_parts the total is in totals[s].

// A lane first adds every SUBTOTALS-th part of a sum, and then one adds those subtotals.
$let SUBTOTALS = LANES >= 512 ? 32 : 8
var<workgroup> parts: array<array<T, LANES>, SUMS>;
var<workgroup> totals: array<T, SUMS>;

// The sum of the parts at start, start + step, ... up to end.
fn sum_of_parts(s: u32, start: u32, step: u32, end: u32) -> T {
  // Where additions are short, several loads are in flight.
  $let together = T.vector && !software ? 8 : 1
  var sum = T();
  for (var at = start; at < end; at += ${together}u * step) {
    $for n in 0..together
    sum = T_add(sum, parts[s][at + ${n}u * step]);
    $end
  }
  return sum;
}

// Adds the first count sums.
fn add_parts(lane: u32, count: u32) {
  let s = lane / ${SUBTOTALS}u;
  let start = lane % ${SUBTOTALS}u;
  workgroupBarrier();
  if (s < count) { parts[s][start] = sum_of_parts(s, start, ${SUBTOTALS}u, LANES); }
  workgroupBarrier();
  if ((s < count) & (start == 0u)) { totals[s] = sum_of_parts(s, 0u, 1u, ${SUBTOTALS}u); }
  workgroupBarrier();
}
