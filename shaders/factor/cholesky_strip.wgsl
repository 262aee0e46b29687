// Factors one strip of a Cholesky panel, for complex and emulated types. The strip is
// p.cols columns of a, at most WIDTH, and goes into l after the p.done that are finished.
//
// A workgroup takes HEIGHT rows: the strip's top square, and one more square from below
// it. Every group repeats the work on the top square, so that none waits for another and
// a strip is one launch. Each invocation keeps a run of one row in registers. It brings
// that up to date with the finished columns, and then eliminates one column at each barrier.

$let RUN = HEIGHT * WIDTH / LANES
const RUN = ${RUN}u;

// Repeats a statement for c from 0 to count − 1. Only unrolled code is sure to keep its
// arrays in registers, but it takes too long to compile for emulated types or a software GPU.
$macro for_each_c(count, statement)
  $if software || T.emulated
    for (var c = 0u; c < ${count}u; c++) { ${statement} }
  $else
    $for c in 0..count
    { let c = ${c}u; ${statement} }
    $end
  $end
$end

// This group's rows of DEPTH finished columns.
var<workgroup> tile: array<T, HEIGHT * DEPTH>;
// The column that is being eliminated, and the next. The two halves take turns.
var<workgroup> columns: array<T, 2u * HEIGHT>;
var<workgroup> pivots: array<R, WIDTH>;

// The element of L for the eliminated value v. A pivot that is not positive gives 0.
fn finished(v: T, row: u32, j: u32) -> T {
  if (!R_lt(R(), pivots[j])) { return T(); }
  let root = R_sqrt(pivots[j]);
  if (row == j) { return T_from_real(root); }
  return T_scale(v, R_div(R_one(), root));
}

fn run(member: u32, group: u32, lane: u32) {
  // This invocation has row i of the group, from column left on.
  let i = lane % HEIGHT;
  let part = lane / HEIGHT;
  let left = part * RUN;
  let top = i < WIDTH;
  let row = select(p.cols + group * WIDTH + i - WIDTH, i, top);
  let inside = row < select(p.rows, p.cols, top);
  // Past an edge or above the diagonal, it reads an element that is stored, and never uses the result.
  let source = min(row, p.rows - 1u);
  var x: array<T, RUN>;
  $expand for_each_c(RUN, "x[c] = a_get(member, source, min(left + c, min(source, p.cols - 1u)));")

  // Subtract the products of the finished columns, DEPTH of them at a time.
  for (var first = 0u; first < p.done; first += DEPTH) {
    $let fetch = "let k = part + c * (LANES / HEIGHT); tile[k * HEIGHT + i] = l_get(member, source, first + k);"
    $expand for_each_c(HEIGHT * DEPTH / LANES, fetch)
    workgroupBarrier();
    for (var k = 0u; k < DEPTH; k++) {
      let weight = T_neg(tile[k * HEIGHT + i]);
      $expand for_each_c(RUN, "x[c] = T_fma(weight, T_conj(tile[k * HEIGHT + left + c]), x[c]);")
    }
    workgroupBarrier();
  }

  // Eliminate the strip's own columns. Leaving the square roots to the end makes one
  // barrier enough for each: whoever holds column k + 1 shares it as soon as it is updated.
  if (part == 0u) { columns[i] = x[0]; }
  for (var k = 0u; k < p.cols; k++) {
    workgroupBarrier();
    let now = k % 2u * HEIGHT;
    let pivot = T_re(columns[now + k]);
    if (lane == 0u) { pivots[k] = pivot; }
    if (left + RUN > k + 1u) {
      let weight = T_scale(columns[now + i], R_div(R_neg(R_one()), pivot));
      var next = T();
      $let update = "if (left + c > k) { x[c] = T_fma(weight, T_conj(columns[now + left + c]), x[c]); }"
      $expand for_each_c(RUN, "${update} if (left + c == k + 1u) { next = x[c]; }")
      if (left <= k + 1u) { columns[HEIGHT - now + i] = next; }
    }
  }
  workgroupBarrier();

  // Only the first group stores the top square.
  if (inside && (group == 0u || !top)) {
    $let store = "if (j < p.cols && j <= row) { l_set(member, row, p.done + j, finished(x[c], row, j)); }"
    $expand for_each_c(RUN, "let j = left + c; ${store}")
  }
}
