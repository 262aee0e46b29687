// The specialized kernel for a triangular solve. Factorizations wait on it at every step, so
// it is built for latency: it prefetches the next panel into registers, unrolls the loops over
// a panel's columns, and moves four elements at a time through workgroup memory.

$include "triangular.inc.wgsl"

$let FOURS = STEP / 4
// How many fours of a panel each invocation fetches.
$let SHARE = (ORDER * FOURS + LANES - 1) / LANES

// panel[q][n][r] has columns 4q to 4q + 3 of row 4r + n, and x[r][c] has rows 4r to 4r + 3 of
// column c. Each line has a spare element, which spreads the lines over the banks.
var<workgroup> panel: array<array<array<T4, ORDER / 4u + 1u>, 4>, ${FOURS}>;
var<workgroup> x: array<array<T4, WIDEST + 1u>, ORDER / 4u>;
var<workgroup> reciprocals: array<array<T, STEP>, ORDER / STEP>;

// Four columns of a row of the panel that starts at row first.
fn fetch(member: u32, first: u32, cell: vec2u) -> T4 {
  let i = first + cell.x;
  let j = first + 4u * cell.y;
  return T4(coefficient(member, i, j), coefficient(member, i, j + 1u), coefficient(member, i, j + 2u), coefficient(member, i, j + 3u));
}

// Substitutes column c of x through the diagonal block, which has the fours from top on.
fn substitute_dividing(top: u32, c: u32) {
  for (var i = 0u; i < min(STEP, p.n - 4u * top); i++) {
    var four = x[top + i / 4u][c];
    var v = element(four, i);
    for (var j = 0u; j < i; j++) { v = minus_product(v, element(panel[j / 4u][i % 4u][i / 4u], j), element(x[top + j / 4u][c], j)); }
    if (p.unit == 0u) { v = T_div(v, element(panel[i / 4u][i % 4u][i / 4u], i)); }
    $for n in 0..4
    if (i % 4u == ${n}u) { four.${xyzw(n)} = v; }
    $end
    x[top + i / 4u][c] = four;
  }
}

$let unknown(i) = "x${i / 4}.${xyzw(i % 4)}"

// Does the same with the unknowns in registers.
fn substitute(top: u32, c: u32) {
  $for q in 0..FOURS
  var x${q} = x[top + ${q}u][c];
  $end
  $for q in 0..FOURS
    $for i in 4 * q..STEP
  let a${i}_${q} = panel[${q}][${i % 4}][${i / 4}];
    $end
    $for j in 4 * q..4 * q + 4
  ${unknown(j)} = quotient(${unknown(j)}, a${j}_${q}.${xyzw(j % 4)}, reciprocals[top / ${FOURS}u][${j}]);
      $for i in j + 1..STEP
  ${unknown(i)} = minus_product(${unknown(i)}, a${i}_${q}.${xyzw(j % 4)}, ${unknown(j)});
      $end
    $end
  $end
  // Each unknown enters the last one, which is therefore finite only if all are.
  if (!T_is_finite(${unknown(STEP - 1)})) {
    substitute_dividing(top, c);
    return;
  }
  $for q in 0..FOURS
  x[top + ${q}u][c] = x${q};
  $end
}

// Takes the unknowns of that block out of column c, from the panel's four of rows at start on.
fn eliminate(top: u32, start: u32, c: u32) {
  for (var four = start; 4u * (top + four) < p.n; four += LANES >> p.shift) {
    var v = x[top + four][c];
    $for q in 0..FOURS
    let x${q} = x[top + ${q}u][c];
      $for n in 0..4
    let a${n}_${q} = panel[${q}][${n}][four];
        $for j in 4 * q..4 * q + 4
    v.${xyzw(n)} = minus_product(v.${xyzw(n)}, a${n}_${q}.${xyzw(j % 4)}, ${unknown(j)});
        $end
      $end
    $end
    x[top + four][c] = v;
  }
}

fn run(member: u32, group: u32, lane: u32) {
  // Direct3D's FXC takes any value that a divergent loop has read for divergent,
  // so the loop around the barriers has a count of panels that nothing else reads.
  var remaining = (p.n + STEP - 1u) / STEP;
  // This group has width right-hand sides, from column left on.
  let left = group << p.shift;
  let width = 1u << p.shift;

  $for s in 0..SHARE
  let cell${s} = cell_of((lane + ${s}u * LANES) % (ORDER * ${FOURS}u), ORDER, STEP_SHIFT - 2u, p.down_a);
  var next${s} = fetch(member, 0u, cell${s});
  $end
  for (var e = lane; e < ORDER / 4u * width; e += LANES) {
    let cell = cell_of(e, ORDER / 4u, p.shift, p.down_b);
    var v = T4();
    $for n in 0..4
    if (is_in_b(4u * cell.x + ${n}u, left + cell.y)) { v.${xyzw(n)} = b_get(member, place(4u * cell.x + ${n}u), left + cell.y); }
    $end
    x[cell.x][cell.y] = v;
  }
  // The last lanes take these, while the first are busy with x.
  for (var i = LANES - 1u - lane; i < ORDER; i += LANES) {
    let pivot = coefficient(member, i, i);
    reciprocals[i / STEP][i % STEP] = usable(T_div(T_one(), pivot), pivot);
  }

  // A loop that surely runs once spares PoCL a second copy of what follows.
  var top = 0u;
  loop {
    $for s in 0..SHARE
    if (lane < ORDER * ${FOURS}u) { panel[cell${s}.y][cell${s}.x % 4u][cell${s}.x / 4u] = next${s}; }
    next${s} = fetch(member, 4u * top + STEP, cell${s});
    $end
    workgroupBarrier();
    if (lane < width) { substitute(top, lane); }
    workgroupBarrier();
    eliminate(top, ${FOURS}u + (lane >> p.shift), lane & (width - 1u));
    workgroupBarrier();
    top += ${FOURS}u;
    remaining--;
    if (remaining == 0u) { break; }
  }

  for (var e = lane; e < ORDER / 4u * width; e += LANES) {
    let cell = cell_of(e, ORDER / 4u, p.shift, p.down_b);
    let v = x[cell.x][cell.y];
    $for n in 0..4
    if (is_in_b(4u * cell.x + ${n}u, left + cell.y)) { b_set(member, place(4u * cell.x + ${n}u), left + cell.y, v.${xyzw(n)}); }
    $end
  }
}
