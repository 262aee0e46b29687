// Applies p.steps steps of an LU factorization, from row p.first on, to other columns of a.
// Columns are contiguous.
//
// Every column gets the row swaps. Each row that they touch has an invocation, which
// follows them backward to find where its element comes from, so that all move at once.
//
// If p.eliminate is set, the steps are those of the strip that was just factored. Each workgroup
// takes one column to its right, and also eliminates the strip from it. Otherwise they are steps of
// the panel between columns p.panel and p.panel_end, and each workgroup takes a run of columns.

// The row that each step swaps with its own.
var<workgroup> swaps: array<u32, LANES / 2u>;
// The top square of the strip, by columns, which holds its unit triangle of L.
var<workgroup> lower: array<T, STRIP * STRIP>;
// This column's new elements of U, negated so that eliminating is one fma.
var<workgroup> solved: array<T, STRIP>;

// The columns from start up to end need the swaps of the rows from first_swap on.
struct Run { start: u32, end: u32, first_swap: u32 }

// Outside the panel, runs are p.run columns long. Within it they are p.inner long and lie in one
// strip, which has had the swaps up to its own end.
fn run_of(group: u32) -> Run {
  let before = (p.panel + p.run - 1u) / p.run;
  let through = before + (p.panel_end - p.panel + p.inner - 1u) / p.inner;
  // With several returns, FXC would take the result for divergent.
  var start = p.panel_end + (group - through) * p.run;
  var columns = Run(start, min(start + p.run, p.cols), 0u);
  if (group < before) {
    columns = Run(group * p.run, min((group + 1u) * p.run, p.panel), 0u);
  } else if (group < through) {
    start = (group - before) * p.inner;
    columns = Run(p.panel + start, min(p.panel + start + p.inner, p.panel_end), p.panel + (start / p.strip + 1u) * p.strip);
  }
  return columns;
}

fn run(member: u32, group: u32, lane: u32) {
  let origin = a_index(member, 0u, 0u);
  let eliminate = p.eliminate != 0u;
  // The first row below those of the steps.
  let rest = p.first + p.steps;
  var columns = Run(rest + group, rest + group + 1u, 0u);
  if (!eliminate) { columns = run_of(group); }
  let skipped = clamp(columns.first_swap, p.first, rest) - p.first;
  // Direct3D's FXC takes any value that a divergent loop has read for divergent,
  // so the bounds of the loops around barriers are read before any such loop.
  let eliminations = p.steps;
  var remaining = columns.end - columns.start;
  if (lane < p.steps) { swaps[lane] = u32(pivots_get(member, lane, 0u)); }
  if (eliminate) {
    for (var at = lane; at < p.steps * STRIP; at += LANES) {
      if (at % STRIP < p.steps) { lower[at] = a_get(member, p.first + at % STRIP, p.first + at / STRIP); }
    }
  }
  workgroupBarrier();

  // The first lanes take the rows of the steps, and as many more the rows below that are swapped with them.
  var row = p.first + lane;
  var moves = lane < p.steps;
  if (!moves & (lane < 2u * p.steps)) {
    row = swaps[lane - p.steps];
    moves = row >= rest;
  }
  var source = row;
  if (moves) {
    for (var k = p.steps; k > skipped; k--) {
      let top = p.first + k - 1u;
      let other = swaps[k - 1u];
      source = select(select(source, top, source == other), other, source == top);
    }
  }

  var column = columns.start;
  loop {
    var v = T();
    if (moves) { v = a_get(member, source, column); }
    // Forward substitution through the triangle turns the rows of the steps into U.
    if (eliminate) {
      for (var k = 0u; k < eliminations; k++) {
        if (lane == k) { solved[k] = T_neg(v); }
        workgroupBarrier();
        if ((lane > k) & (lane < p.steps)) { v = T_fma(lower[k * STRIP + lane], solved[k], v); }
      }
    }
    // All rows are read before any is written, and written before the rest is updated.
    storageBarrier();
    if (moves) { a_set(member, row, column, v); }
    remaining--;
    if (remaining == 0u) { break; }
    column++;
  }
  storageBarrier();

  if (eliminate) {
    for (var i = rest + lane; i < p.rows; i += LANES) {
      let at = origin + i;
      var sum = a_load(at + column * p.a_col);
      for (var k = 0u; k < p.steps; k++) { sum = T_fma(a_load(at + (p.first + k) * p.a_col), solved[k], sum); }
      a_store(at + column * p.a_col, sum);
    }
  }
}
