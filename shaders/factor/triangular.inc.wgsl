// What triangular.wgsl and triangular_general.wgsl share. Both solve a·x = b in place, by
// substitution, for a triangle of order p.n, at most ORDER.
//
// A workgroup keeps 2^p.shift right-hand sides in its memory, and walks along a in panels
// of STEP columns, each from its diagonal block down. For each panel, one invocation for each
// right-hand side substitutes through that block, which needs no barrier. Then all invocations
// take the new unknowns out of the rows below.

$include "eliminate.inc.wgsl"

// An upper triangle is a lower one read from the far corner.
fn place(i: u32) -> u32 { return select(i, p.n - 1u - i, p.upper != 0u); }

// An element of the lower triangle. Past its edge, it continues as the identity.
// An a without a Storage has been turned into a lower triangle already.
fn coefficient(member: u32, i: u32, j: u32) -> T {
  var v = select(T(), T_one(), i == j);
  $if a.structured
  if ((i < p.n) & (j <= i) & a_stored(place(i), place(j))) { v = a_load(a_index(member, place(i), place(j))); }
  $else
  if ((i < p.n) & (j + p.unit <= i)) { v = a_get(member, i, j); }
  $end
  return v;
}

fn is_in_b(i: u32, j: u32) -> bool { return (i < p.n) & (j < p.cols); }

// The row and column of element e of a grid with so many rows, and 2^shift columns. It is counted
// down the columns or along the rows, so that neighbouring invocations access neighbouring memory.
fn cell_of(e: u32, rows: u32, shift: u32, down: u32) -> vec2u {
  return select(vec2u(e >> shift, e & ((1u << shift) - 1u)), vec2u(e % rows, e / rows), down != 0u);
}

$if !T.emulated
// In a native type, a division would be most of the wait for each unknown. So it
// multiplies by a reciprocal, and corrects the quotient by its remainder. Where that
// leaves the type's range, the block is done again by dividing.
fn quotient(v: T, pivot: T, reciprocal: T) -> T {
  let estimate = T_fence(${T.vector ? "v * reciprocal" : "T_fma(v, reciprocal, T())"});
  return T_fma(minus_product(v, estimate, pivot), reciprocal, estimate);
}

// Past a certain exponent a pivot's reciprocal loses digits, so NaN is taken in its place.
fn usable(reciprocal: T, pivot: T) -> T {
  return select(reciprocal, T_from_real(R_nan()), T_exponent(pivot) > ${T.double ? 1000 : 120});
}
$end
