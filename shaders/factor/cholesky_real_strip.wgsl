// Factors one strip of a Cholesky panel, for the types that have vectors. The strip is
// p.cols columns of a, at most WIDTH, and goes into l after the p.done that are finished.
//
// As in cholesky_strip.wgsl, a workgroup takes HEIGHT rows: the strip's top square, which
// every group repeats, and some of the rows below it. But here an invocation keeps 4×4
// elements in registers, x0 to x3, and each step eliminates four columns. That lets a
// strip be twice as wide in less time, and in a browser the count of launches is most
// of a factorization's cost.

// The four rows of an invocation lie a QUARTER apart.
const QUARTER = HEIGHT / 4u;
// This group's rows of DEPTH finished columns. Each run of HEIGHT vectors holds four columns.
var<workgroup> tile: array<T4, HEIGHT * DEPTH / 4u>;
// The four columns that are next to be eliminated.
var<workgroup> pending: array<T4, HEIGHT>;
// The pivots, and at the end their square roots and the reciprocals of those.
var<workgroup> roots: array<T, WIDTH>;
var<workgroup> scales: array<T, WIDTH>;

// The row of the strip that is row i of a group.
fn row_of(group: u32, i: u32) -> u32 { return select(p.cols + group * (HEIGHT - WIDTH) + i - WIDTH, i, i < WIDTH); }

// An element of a. Past an edge or above the diagonal it is one that is stored, and is never used.
fn given(member: u32, row: u32, j: u32) -> T {
  let i = min(row, p.rows - 1u);
  return a_get(member, i, min(j, min(i, p.cols - 1u)));
}

// A cell of the tile that starts at the finished column first.
fn finished_cell(member: u32, group: u32, first: u32, cell: u32) -> T4 {
  let i = min(row_of(group, cell % HEIGHT), p.rows - 1u);
  let j = first + cell / HEIGHT * 4u;
  return T4(l_get(member, i, j), l_get(member, i, j + 1u), l_get(member, i, j + 2u), l_get(member, i, j + 3u));
}

// x, less the products of u with w0 to w3: one for each element.
fn subtract_products(x: T4, u: T4, w0: T4, w1: T4, w2: T4, w3: T4) -> T4 {
  var y = x;
  $for c in "x", "y", "z", "w"
  y = fma(T4(-u.${c}), T4(w0.${c}, w1.${c}, w2.${c}, w3.${c}), y);
  $end
  return y;
}

// Takes four columns out of x0 to x3. In the tile, those columns' elements for this
// invocation's rows start at rows, and the weights for the strip's columns at weights.
$macro subtract_four_columns(rows, weights)
  $for n in 0..4
      let w${n} = tile[${weights} + left + ${n}u];
  $end
  $for n in 0..4
      x${n} = subtract_products(x${n}, tile[${rows} + ${n}u * QUARTER], w0, w1, w2, w3);
  $end
$end

// Takes row i of the pending columns, d4, through their diagonal block, d0 to d3, which
// starts at row k. Each invocation factors that block for itself, to save barriers.
// The row is left in the tile, and HEIGHT places on, the row divided by the pivots.
fn eliminate(k: u32, i: u32) {
  var d4 = pending[i];
  $for n in 0..4
  var d${n} = pending[k + ${n}u];
  $end
  $for step in 0..4
  let r${step} = T_one() / d${step}.${xyzw(step)};
    $for j in step + 1..4
      $for row in j..5
  d${row}.${xyzw(j)} = fma(-d${row}.${xyzw(step)}, d${j}.${xyzw(step)} * r${step}, d${row}.${xyzw(j)});
      $end
    $end
  $end
  tile[i] = d4;
  tile[HEIGHT + i] = d4 * T4(r0, r1, r2, r3);
  if (i == 0u) {
    $for n in 0..4
    roots[k + ${n}u] = d${n}.${xyzw(n)};
    $end
  }
}

// Stores the element of L for the eliminated value v. Only the first group stores the top square.
fn finish(member: u32, group: u32, i: u32, j: u32, v: T) {
  let row = row_of(group, i);
  let inside = select(row < p.rows, group == 0u && row < p.cols, i < WIDTH);
  if (inside && j < p.cols && j <= row) { l_set(member, row, p.done + j, select(v * scales[j], roots[j], row == j)); }
}

fn run(member: u32, group: u32, lane: u32) {
  // This invocation has four rows of the group from i on, and four columns from left on.
  let i = lane % QUARTER;
  let left = lane / QUARTER * 4u;
  $for n in 0..4
  let row${n} = row_of(group, i + ${n}u * QUARTER);
  var x${n} = T4(
    given(member, row${n}, left), given(member, row${n}, left + 1u),
    given(member, row${n}, left + 2u), given(member, row${n}, left + 3u));
  $end

  // Subtract the products of the finished columns, DEPTH of them at a time. Each
  // invocation prefetches its cells of the next tile into registers meanwhile.
  $let CELLS = HEIGHT * DEPTH / 4 / LANES
  $for n in 0..CELLS
  var next${n} = T4();
  if (p.done > 0u) { next${n} = finished_cell(member, group, 0u, lane + ${n}u * LANES); }
  $end
  for (var first = 0u; first < p.done; first += DEPTH) {
    $for n in 0..CELLS
    tile[lane + ${n}u * LANES] = next${n};
    next${n} = finished_cell(member, group, min(first + DEPTH, p.done - DEPTH), lane + ${n}u * LANES);
    $end
    workgroupBarrier();
    for (var at = 0u; at < HEIGHT * DEPTH / 4u; at += HEIGHT) {
      $expand subtract_four_columns("at + i", "at")
    }
    workgroupBarrier();
  }

  // Eliminate the strip's own columns, four at a time. The square roots are left to
  // the end, where no step waits for them.
  for (var k = 0u; k < p.cols; k += 4u) {
    if (left == k) {
      $for n in 0..4
      pending[i + ${n}u * QUARTER] = x${n};
      $end
    }
    workgroupBarrier();
    if (lane < HEIGHT) { eliminate(k, lane); }
    workgroupBarrier();
    if (left > k) {
      $expand subtract_four_columns("i", "HEIGHT")
    } else if (left == k) {
      $for n in 0..4
      x${n} = tile[i + ${n}u * QUARTER];
      $end
    }
  }

  // A pivot that is not positive gets a root of 0.
  if (lane < p.cols) {
    let root = select(T(), T_sqrt(roots[lane]), T_lt(T(), roots[lane]));
    roots[lane] = root;
    scales[lane] = T_div(T_one(), root);
  }
  workgroupBarrier();
  $for c in 0..4
    $for n in 0..4
  finish(member, group, i + ${n}u * QUARTER, left + ${c}u, x${n}.${xyzw(c)});
    $end
  $end
}
