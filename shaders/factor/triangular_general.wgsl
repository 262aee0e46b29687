// The general kernel for a triangular solve, and the only one for emulated types.

$include "triangular.inc.wgsl"

// A spare column in each array spreads its rows over the banks.
var<workgroup> panel: array<array<T, STEP + 1u>, ORDER>;
var<workgroup> x: array<array<T, WIDEST + 1u>, ORDER>;

// Substitutes column c of x through the diagonal block that starts at row first.
$if T.emulated
fn substitute(first: u32, c: u32) {
  for (var i = 0u; i < min(STEP, p.n - first); i++) {
    var v = x[first + i][c];
    for (var j = 0u; j < i; j++) { v = minus_product(v, panel[i][j], x[first + j][c]); }
    if (p.unit == 0u) { v = T_div(v, panel[i][i]); }
    x[first + i][c] = v;
  }
}
$else
// One loop makes both tries, as a division is long to compile. The right-hand sides take
// at most half of x's columns, and the other half keeps the block for a second try.
fn substitute(first: u32, c: u32) {
  var dividing = false;
  loop {
    var finite = true;
    #pragma unroll 1
    for (var i = 0u; i < min(STEP, p.n - first); i++) {
      var v = x[first + i][c + select(0u, WIDEST / 2u, dividing)];
      x[first + i][c + WIDEST / 2u] = v;
      #pragma unroll 1
      for (var j = 0u; j < i; j++) { v = minus_product(v, panel[i][j], x[first + j][c]); }
      let pivot = panel[i][i];
      let divided = T_div(select(T_one(), v, dividing), pivot);
      v = select(quotient(v, pivot, usable(divided, pivot)), select(divided, v, p.unit != 0u), dividing);
      finite = finite & T_is_finite(v);
      x[first + i][c] = v;
    }
    if (dividing | finite) { break; }
    dividing = true;
  }
}
$end

// Takes the unknowns of that block out of column c, from that row of the panel on.
fn eliminate(first: u32, row: u32, c: u32) {
  #pragma unroll 1
  for (var i = row; i < p.n - first; i += LANES >> p.shift) {
    var v = x[first + i][c];
    #pragma unroll 1
    for (var j = 0u; j < STEP; j++) { v = minus_product(v, panel[i][j], x[first + j][c]); }
    x[first + i][c] = v;
  }
}

fn run(member: u32, group: u32, lane: u32) {
  // Direct3D's FXC takes any value that a divergent loop has read for divergent,
  // so the loop around the barriers has a count of panels that nothing else reads.
  var remaining = (p.n + STEP - 1u) / STEP;
  // This group has width right-hand sides, from column left on.
  let left = group << p.shift;
  let width = 1u << p.shift;

  #pragma unroll 1
  for (var e = lane; e < ORDER * width; e += LANES) {
    let cell = cell_of(e, ORDER, p.shift, p.down_b);
    var v = T();
    if (is_in_b(cell.x, left + cell.y)) { v = b_get(member, place(cell.x), left + cell.y); }
    x[cell.x][cell.y] = v;
  }

  // A loop that surely runs once spares PoCL a second copy of what follows.
  var first = 0u;
  loop {
    #pragma unroll 1
    for (var e = lane; e < ORDER * STEP; e += LANES) {
      let cell = cell_of(e, ORDER, STEP_SHIFT, p.down_a);
      panel[cell.x][cell.y] = coefficient(member, first + cell.x, first + cell.y);
    }
    workgroupBarrier();
    if (lane < width) { substitute(first, lane); }
    workgroupBarrier();
    eliminate(first, STEP + (lane >> p.shift), lane & (width - 1u));
    workgroupBarrier();
    first += STEP;
    remaining--;
    if (remaining == 0u) { break; }
  }

  for (var e = lane; e < ORDER * width; e += LANES) {
    let cell = cell_of(e, ORDER, p.shift, p.down_b);
    if (is_in_b(cell.x, left + cell.y)) { b_set(member, place(cell.x), left + cell.y, x[cell.x][cell.y]); }
  }
}
