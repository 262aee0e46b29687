// Exponentials and logarithms of the emulated float64.

fn T_exp(x: T) -> T {
  if (T_is_nan(x)) { return x; }
  return T_exp2(T_is_negative(x), wide_mul(T_unpack(x), wide_log2e()));
}

fn T_expm1(x: T) -> T {
  if (T_reaches(x, -1)) { return T_sub(T_exp(x), T_one()); }
  let size = T_unpack(x);
  return T_round(T_is_negative(x), wide_mul(size, factorial_series(wide_fraction(size), T_is_negative(x), 1u, 1u)));
}

fn T_log(x: T) -> T {
  if (T_is_zero(x)) { return T_neg(T_inf()); }
  if (T_is_negative(x)) { return T_nan(); }
  if (!T_is_finite(x)) { return x; }
  let logarithm = wide_log2(T_unpack(x));
  return T_round(logarithm.negative, wide_mul(logarithm.size, wide_ln2()));
}

// The quotient undoes the rounding of 1 + x.
fn T_log1p(x: T) -> T {
  let sum = T_add(T_one(), x);
  if (T_eq(sum, T_one()) || (T_is_inf(x) && !T_is_negative(x))) { return x; }
  return T_mul(T_log(sum), T_div(x, T_sub(sum, T_one())));
}
