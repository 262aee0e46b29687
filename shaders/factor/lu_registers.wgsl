// The specialized kernel for a panel of LU. It does the work of lu_update.wgsl and then of
// lu_strip.wgsl in one launch, with the same bits, and keeps the columns in registers.
//
// The first p.done columns of a are the strip that was factored last, if any. Each workgroup
// takes WIDTH of the p.cols columns after those, and applies that strip's steps to them. The
// first group then factors its own. A lane has ROWS rows, LANES apart: xR_C is column C of row R.
// There are at least WIDTH² lanes.

$include "divide.inc.wgsl"
$include "eliminate.inc.wgsl"

$let FOURS = (WIDTH + 3) / 4

// The place of a row that has been a pivot's.
const GONE = 0xffffffffu;

// The row that each step of the last strip swapped with its own.
var<workgroup> swaps: array<u32, WIDTH>;
// The pivot's row in each step.
var<workgroup> upper: array<array<T4, ${FOURS}>, WIDTH>;
// Each step's search for its pivot: the high and the low word of the largest magnitude,
// and the complement of the first place that has it.
var<workgroup> search: array<array<atomic<u32>, 3>, WIDTH>;
// For each row of the strip's top square: where the row that ends there began, and where the one that began there ends.
var<workgroup> origins: array<u32, WIDTH>;
var<workgroup> destinations: array<u32, WIDTH>;

// Shows row r of this lane to the others, as the pivot's row of a step.
$macro publish(r, step)
  $let part(c) = c < WIDTH ? "x${r}_${c}" : "T()"
  $for q in 0..FOURS
      upper[${step}][${q}] = T4(${part(4 * q)}, ${part(4 * q + 1)}, ${part(4 * q + 2)}, ${part(4 * q + 3)});
  $end
$end

// A row that takes no part in the steps is all zeros, so that they need not test for it.
$macro clear(r)
  $for c in 0..WIDTH
      x${r}_${c} = T();
  $end
$end

$let u(c) = "u${c / 4}.${xyzw(c % 4)}"

fn run(member: u32, group: u32, lane: u32) {
  let width = min(WIDTH, p.cols - group * WIDTH);
  let origin = a_index(member, 0u, 0u);
  let corner = origin + (p.done + group * WIDTH) * p.a_col;
  // Direct3D's FXC takes any value that a divergent loop has read for divergent,
  // so the loops around the barriers have counters that nothing else reads.
  var steps_to_apply = p.done;
  var steps_to_take = width;

  if (lane < WIDTH) {
    swaps[lane] = lane;
    if (lane < p.done) { swaps[lane] = u32(pivots_get(member, lane, 0u)) - p.first; }
    $for n in 0..3
    atomicStore(&search[lane][${n}], 0u);
    $end
  }
  workgroupBarrier();

  // Each row is loaded from where it was before the last strip's swaps, which few lanes need
  // to follow. Past an edge, the last row or column stands in, and is never stored.
  $for r in 0..ROWS
  let row${r} = lane + ${r}u * LANES;
  var source${r} = min(row${r}, p.rows - 1u);
  $end
  var swapped = lane < WIDTH;
  $for k in 0..WIDTH
  swapped = swapped | (swaps[${k}] % LANES == lane);
  $end
  for (var k = select(0u, p.done, swapped); k > 0u; k--) {
    let other = swaps[k - 1u];
    $for r in 0..ROWS
    source${r} = select(select(source${r}, k - 1u, source${r} == other), other, source${r} == k - 1u);
    $end
  }
  $for c in 0..WIDTH
    $for r in 0..ROWS
  var x${r}_${c} = a_load(corner + min(${c}u, width - 1u) * p.a_col + source${r});
    $end
  $end

  // Eliminate the last strip. Its column k has the multipliers of step k. If the rows are few,
  // there are registers to fetch those a step ahead.
  $let multiplier(r, k) = "a_load(origin + ${k} * p.a_col + min(row${r}, p.rows - 1u))"
  $let PREFETCH = ROWS * T.size <= 16
  $if PREFETCH
    $for r in 0..ROWS
  var next${r} = T();
  if (p.done > 0u) { next${r} = ${multiplier(r, "0u")}; }
    $end
  $end
  for (var k = 0u; steps_to_apply > 0u; steps_to_apply--) {
    $for r in 0..ROWS
      $if PREFETCH
    let l${r} = next${r};
    next${r} = ${multiplier(r, "min(k + 1u, p.done - 1u)")};
      $else
    let l${r} = ${multiplier(r, "k")};
      $end
    $end
    if (lane == k) {
      $expand publish(0, "k")
    }
    workgroupBarrier();
    $for q in 0..FOURS
    let u${q} = upper[k][${q}];
    $end
    $for r in 0..ROWS
    if (${r > 0 ? "true" : "lane > k"}) {
      $for c in 0..WIDTH
      x${r}_${c} = minus_product(x${r}_${c}, l${r}, ${u(c)});
      $end
    }
    $end
    k++;
  }

  // All rows are read before any is written. The first group has finished only the rows of U.
  storageBarrier();
  $for r in 0..ROWS
  if (row${r} < select(p.rows, p.done, group == 0u)) {
    $for c in 0..WIDTH
    if (${c}u < width) { a_store(corner + ${c}u * p.a_col + row${r}, x${r}_${c}); }
    $end
  }
  if ((row${r} < p.done) | (row${r} >= p.rows)) {
    $expand clear(r)
  }
  $end
  if (group != 0u) { return; }

  // Factor the strip. Rows stay in their registers: a pivot's row is cleared, and the row that it is
  // swapped with, which is always a lane's first, only takes its place. Each step stores its column
  // of L by the rows as they began, and shifts the other columns left.
  var place = lane;
  for (var j = 0u; steps_to_take > 0u; steps_to_take--) {
    let top = p.done + j;
    var high = 0u;
    $for r in 0..ROWS
    let size${r} = R_words(T_abs1(x${r}_0));
    high = max(high, size${r}.y);
    $end
    atomicMax(&search[j][0], high);
    workgroupBarrier();
    let leads = high == atomicLoad(&search[j][0]);
    var low = 0u;
    $if T.double
    if (leads) {
      $for r in 0..ROWS
      low = max(low, select(0u, size${r}.x, size${r}.y == high));
      $end
      atomicMax(&search[j][1], low);
    }
    workgroupBarrier();
    $end
    var claim = p.rows;
    var slot = 0u;
    if (leads & ((high | low) != 0u)${T.double ? " & (low == atomicLoad(&search[j][1]))" : ""}) {
      $for r in 0..ROWS
      if ((size${r}.y == high) & (size${r}.x == low) & (${r > 0 ? "row${r}" : "place"} < claim)) {
        claim = ${r > 0 ? "row${r}" : "place"};
        slot = ${r}u;
      }
      $end
      atomicMax(&search[j][2], ~claim);
    }
    workgroupBarrier();
    // The pivot is at the top if no row claims it, as in a column of zeros, or if a cleared one does, as after an overflow.
    let winner = ~atomicLoad(&search[j][2]);
    let chosen = select(top, winner, (winner > top) & (winner < p.rows));
    if (select(claim == chosen, place == top, chosen == top)) {
      pivots_set(member, top, 0u, i32(p.first + chosen));
      slot = select(slot, 0u, chosen == top);
      origins[j] = lane + slot * LANES;
      $for r in 0..ROWS
      if (slot == ${r}u) {
        $expand publish(r, "j")
        $expand clear(r)
      }
      $end
      place = select(place, GONE, slot == 0u);
    }
    workgroupBarrier();
    place = select(place, chosen, place == top);

    $for q in 0..FOURS
    let u${q} = upper[j][${q}];
    $end
    let divisor = prepare_divisor(u0.x);
    $for r in 0..ROWS
    let l${r} = divide(x${r}_0, divisor);
    if (${r > 0 ? "" : "(lane >= p.done) & "}(row${r} < p.rows)) { a_store(corner + j * p.a_col + row${r}, l${r}); }
      $for c in 1..WIDTH
    x${r}_${c - 1} = minus_product(x${r}_${c}, l${r}, ${u(c)});
      $end
    $end
    j++;
  }

  // Now the swapped rows move. A lane for each element of the top square brings in the element of
  // L or U that belongs there, and takes the one that was there to its row's place further down.
  if (lane - p.done < width) { destinations[lane - p.done] = place; }
  storageBarrier();
  workgroupBarrier();
  let i = lane % WIDTH;
  let column = lane / WIDTH;
  let start = corner + column * p.a_col;
  let inside = max(i, column) < width;
  var arriving = T();
  var leaving = T();
  if (inside) {
    leaving = a_load(start + p.done + i);
    arriving = a_load(start + origins[i]);
    if (column >= i) { arriving = element(upper[i][(column - i) / 4u], column - i); }
  }
  storageBarrier();
  if (inside) {
    a_store(start + p.done + i, arriving);
    if (destinations[i] != GONE) { a_store(start + destinations[i], leaving); }
  }
}
