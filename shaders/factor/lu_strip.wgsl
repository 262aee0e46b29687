// Factors a strip of up to STRIP columns as P·L·U, with partial pivoting. The search
// for each pivot needs a barrier over all the rows, so one workgroup takes the whole
// strip, and its lanes take the rows in turn.
//
// It works in Crout's order: a column is brought up to date only when its turn comes,
// so the columns before it are read many times but written once. Columns are contiguous.

$include "divide.inc.wgsl"

// Each lane's candidate for the pivot: its magnitude and its row.
var<workgroup> sizes: array<R, LANES>;
var<workgroup> places: array<u32, LANES>;
// The rows of U so far, negated so that eliminating is one fma.
var<workgroup> upper: array<T, STRIP * STRIP>;
var<workgroup> pivot_row: array<T, STRIP>;

struct Candidate { size: R, row: u32 }

// a < b, for magnitudes that are not NaN. Their bits are in their order.
fn is_less(a: R, b: R) -> bool { return u64_lt(R_words(a), R_words(b)); }

// The best of the candidates at start, start + step, ... up to end. The first row wins a tie.
fn best_of(start: u32, step: u32, end: u32) -> Candidate {
  var best = Candidate(sizes[start], places[start]);
  for (var at = start + step; at < end; at += step) {
    let size = sizes[at];
    let row = places[at];
    if (is_less(best.size, size) | (!is_less(size, best.size) & (row < best.row))) { best = Candidate(size, row); }
  }
  return best;
}

// Narrows the first end candidates down to so many survivors, with one barrier.
fn narrow(lane: u32, survivors: u32, end: u32) {
  workgroupBarrier();
  if (lane < survivors) {
    let best = best_of(lane, survivors, end);
    sizes[lane] = best.size;
    places[lane] = best.row;
  }
}

fn run(member: u32, group: u32, lane: u32) {
  let origin = a_index(member, 0u, 0u);
  // The pivot of the column before j.
  var pivot = T();
  var j = 0u;
  // Direct3D's FXC takes any value that a divergent loop has read for divergent,
  // so the loop around the barriers has a counter that nothing else reads.
  for (var remaining = p.cols; ; remaining--) {
    // One pass over the rows divides the column before by its pivot, brings column j up to
    // date, and looks for its largest element. The pass after the last column only divides.
    var best = Candidate(R(), j);
    let divisor = prepare_divisor(pivot);
    for (var i = j + lane; i < p.rows; i += LANES) {
      let at = origin + i;
      var v = a_load(at + min(j, p.cols - 1u) * p.a_col);
      let before = at + (j - 1u) * p.a_col;
      if (j > 0u) { a_store(before, divide(a_load(before), divisor)); }
      if (j == p.cols) { continue; }
      for (var k = 0u; k < j; k++) { v = T_fma(a_load(at + k * p.a_col), upper[k * STRIP + j], v); }
      a_store(at + j * p.a_col, v);
      let size = T_abs1(v);
      if (is_less(best.size, size) & !R_is_nan(size)) { best = Candidate(size, i); }
    }
    if (remaining == 0u) { break; }
    sizes[lane] = best.size;
    places[lane] = best.row;
    narrow(lane, 64u, LANES);
    narrow(lane, 8u, 64u);
    storageBarrier();
    workgroupBarrier();

    // A lane for each column takes the pivot's row out, and puts row j in its place.
    var v = T();
    if (lane < p.cols) {
      let row = best_of(0u, 1u, 8u).row;
      v = a_get(member, row, lane);
      a_set(member, row, lane, a_get(member, j, lane));
      pivot_row[lane] = v;
      if (lane == 0u) { pivots_set(member, j, 0u, i32(p.first + row)); }
    }
    workgroupBarrier();

    // The pivot's row becomes row j. Right of the diagonal, it is brought up to date as a row of U.
    pivot = pivot_row[j];
    if (lane < p.cols) {
      if (lane > j) {
        for (var k = 0u; k < j; k++) { v = T_fma(pivot_row[k], upper[k * STRIP + lane], v); }
        upper[j * STRIP + lane] = T_neg(v);
      }
      a_set(member, j, lane, v);
    }
    storageBarrier();
    workgroupBarrier();
    j++;
  }
}
