// One step of the reduction to tridiagonal form, in one pass over the matrix: it makes the
// update of the step before, and multiplies the result by the next reflector.
//
// A workgroup takes WIDTH columns after the first, and its lanes take the rows in turn. Each
// group brings the first column up to date and finds its reflector for itself. All groups sum
// in one order, and so agree on it to the bit. The matrix is Hermitian, so an element of its
// product with a vector is a sum down a column.

$include "reflector.inc.wgsl"
$include "sums.inc.wgsl"

// The last sum is the square of the first column's norm.
$let WIDTH = SUMS - 1

// Row 1, where the reflector starts.
var<workgroup> top_row: array<T, SUMS>;
// The first column in the rows that have the numbers of this group's columns. The group stores those of v.
var<workgroup> own_rows: array<T, ${WIDTH}>;

// The update subtracts v·wᴴ + w·vᴴ. This is an element of each.
struct Update { v: T, w: T }

fn update_at(member: u32, i: u32, minus_half: R) -> Update {
  var u = Update(T(), T());
  if (p.updates != 0u) { u = Update(lastv_get(member, i, 0u), lasty_get(member, i, 0u)); }
  u.w = T_add(u.w, T_scale(u.v, minus_half));
  return u;
}

fn updated(a: T, row: Update, column: Update) -> T {
  return T_fma(T_neg(row.w), T_conj(column.v), T_fma(T_neg(row.v), T_conj(column.w), a));
}

fn run(member: u32, group: u32, lane: u32) {
  var part = T();
  if (p.updates != 0u) {
    #pragma unroll 4
    for (var i = lane; i < p.rows; i += LANES) { part = T_fma(T_conj(lastv_get(member, i, 0u)), lasty_get(member, i, 0u), part); }
  }
  parts[0][lane] = part;
  add_parts(lane, 1u);
  let minus_half = R_mul(T_re(totals[0]), R_from(-0.5));

  // Past the edge, the last column stands in, and is never stored.
  let left = 1u + select(group, p.member_groups - 1u - group, p.backwards != 0u) * ${WIDTH}u;
  let origin = a_index(member, 0u, 0u);
  let first_column = update_at(member, 0u, minus_half);
  $for c in 0..WIDTH
  let j${c} = min(left + ${c}u, p.rows - 1u);
  let column${c} = update_at(member, j${c}, minus_half);
  var product${c} = T();
  $end
  var square = R();
  for (var i = lane; i < p.rows; i += LANES) {
    if ((i == 0u) & (left != 1u)) { continue; }
    let row = update_at(member, i, minus_half);
    $for c in 0..WIDTH
    var a${c} = a_load(origin + j${c} * p.a_col + i);
    $end
    let x = updated(a_load(origin + i), row, first_column);
    if (i == 0u) {
      a_store(origin, x);
      continue;
    }
    square = R_add(square, T_abs2(x));
    $for c in 0..WIDTH
    a${c} = updated(a${c}, row, column${c});
    if (left + ${c}u < p.rows) { a_store(origin + j${c} * p.a_col + i, a${c}); }
    product${c} = T_fma(T_conj(x), a${c}, product${c});
    $end
    if (i - left < ${WIDTH}u) { own_rows[i - left] = x; }
    if (i == 1u) {
      $for c in 0..WIDTH
      top_row[${c}] = a${c};
      $end
      top_row[${WIDTH}] = x;
    }
  }
  $for c in 0..WIDTH
  parts[${c}][lane] = product${c};
  $end
  parts[${WIDTH}][lane] = T_from_real(square);
  add_parts(lane, SUMS);

  let j = left + lane;
  if ((lane < ${WIDTH}u) & (j < p.rows)) {
    let h = reflector_of(top_row[${WIDTH}], select(T_re(totals[${WIDTH}]), R(), p.rows == 2u));
    v_set(member, j - 1u, 0u, vector_element(h, own_rows[lane], j == 1u));
    y_set(member, j - 1u, 0u, T_conj(vector_product(h, top_row[lane], totals[lane])));
    if (j == 1u) { beta_set(member, 0u, 0u, T_neg(h.shift)); }
  }
}
