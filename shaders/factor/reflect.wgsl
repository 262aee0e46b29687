// Finds the Householder reflector of the column x, and applies it to the columns of a.
//
// A workgroup takes p.across columns, and its lanes take their rows in turn. Each group
// finds the reflector for itself, in the same pass as the products of x with its columns,
// so that a step is one launch. All groups sum in one order, and so agree on it to the bit.

$include "reflector.inc.wgsl"

// Each lane's part of ‖x‖², and of xᴴ times its column.
var<workgroup> squares: array<R, LANES>;
var<workgroup> products: array<T, LANES>;

fn run(member: u32, group: u32, lane: u32) {
  let slot = lane % p.across;
  let column = group * p.across + slot;
  let inside = column < p.cols;
  let start = lane / p.across;
  let step = LANES / p.across;

  var square = R();
  var product = T();
  var top = T();
  if (inside) { top = a_get(member, 0u, column); }
  // A lane sums its rows in runs of 64. The error of one long running sum of like
  // terms would pass for an independent part of a column.
  let stride = 64u * step;
  for (var begin = start; begin < p.rows; begin += stride) {
    let end = min(begin + stride, p.rows);
    var run_square = R();
    var run_product = T();
    for (var i = begin; i < end; i += step) {
      let x = x_get(member, i, 0u);
      run_square = R_add(run_square, T_abs2(x));
      if (inside) { run_product = T_fma(T_conj(x), a_get(member, i, column), run_product); }
    }
    square = R_add(square, run_square);
    product = T_add(product, run_product);
  }

  // A tree adds the lanes of each column, and leaves its sums at its slot.
  squares[lane] = square;
  products[lane] = product;
  for (var half = LANES / 2u; half >= p.across; half /= 2u) {
    workgroupBarrier();
    if (lane < half) {
      squares[lane] = R_add(squares[lane], squares[lane + half]);
      products[lane] = T_add(products[lane], products[lane + half]);
    }
  }
  // Every lane has read top before one overwrites it.
  storageBarrier();
  workgroupBarrier();

  let h = reflector_of(x_get(member, 0u, 0u), squares[slot]);
  let weight = T_neg(vector_product(h, top, products[slot]));
  for (var i = start; i < p.rows; i += step) {
    let v = vector_element(h, x_get(member, i, 0u), i == 0u);
    if (inside) { a_set(member, i, column, T_fma(v, weight, a_get(member, i, column))); }
    if (column == 0u) { v_set(member, i, 0u, v); }
  }
  if (group == 0u && lane == 0u) { beta_set(member, 0u, 0u, T_neg(h.shift)); }
}
