// For the kernels that eliminate: LU and the triangular solves.

// v − a·b.
fn minus_product(v: T, a: T, b: T) -> T {
  $if T.vector
  return fma(-a, b, v);
  $else
  return T_fma(T_neg(a), b, v);
  $end
}

// Element n % 4. A T4 need not be a vector, and so cannot be indexed.
fn element(four: T4, n: u32) -> T {
  return select(select(four.x, four.y, n % 2u == 1u), select(four.z, four.w, n % 2u == 1u), n % 4u >= 2u);
}
